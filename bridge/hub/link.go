package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	pingTime = 2 * time.Second
	// silenceTime without a pong, or anything else, is a dead socket.
	silenceTime = 8 * time.Second
	// calmTime lets a burst of events pass before the browser is read again.
	calmTime = 100 * time.Millisecond
	// Chrome may never report the end of a load that began before the extension did.
	// While such a tab seems to be loading, the browser is read again at doubling pauses.
	firstRecheck, lastRecheck = time.Second, time.Minute
	// After a failed greeting the browser is kept waiting, twice as long each time.
	firstBackoff = 250 * time.Millisecond
	maxDoublings = 6
)

// serveBrowser runs an extension's connection to its end.
func (h *Hub) serveBrowser(peer *wire.Peer) {
	b := &browser{hub: h, peer: peer, doubt: make(chan struct{}, 1), listeners: map[string]func(wire.NativeEvent){}, acting: map[*turn]bool{}}
	var tasks sync.WaitGroup
	defer tasks.Wait()
	tasks.Go(b.ping)
	tasks.Go(func() {
		if err := b.keepMirror(); err != nil {
			b.backOff(err)
			peer.Close()
		}
	})
	err := peer.Serve(silenceTime, func(header wire.Header, body []byte) {
		var native wire.NativeEvent
		if _, err := json.Parse(body, &native, json.DontCopyRawMessage); header.Op == wire.ExtEvent && err == nil {
			h.locked(func() { b.receive(native) })
		}
	})
	h.locked(func() {
		if b.live {
			h.Log.Info("browser left", "name", b.mirror.Name, "cause", err)
			h.leave(b)
		}
		h.signal()
	})
}

// backOff reports that a browser could not be read, and waits before it may dial again.
func (b *browser) backOff(cause error) {
	h := b.hub
	if !b.holds() || h.ctx.Err() != nil {
		return // The connection broke, which is no fault of the greeting.
	}
	var pause time.Duration
	h.locked(func() {
		h.report("greeting", fmt.Errorf("%.40s is connected, but cannot be read: %w", cmp.Or(b.about.Brand, "a browser"), cause))
		pause = firstBackoff << min(h.greetingFailures, maxDoublings)
		h.greetingFailures++
		if b.live {
			h.leave(b)
		}
	})
	select {
	case <-time.After(pause):
	case <-b.peer.Done():
	}
}

func (b *browser) ping() {
	tick := time.NewTicker(pingTime)
	defer tick.Stop()
	for {
		select {
		case <-b.peer.Done():
			return
		case <-tick.C:
			b.peer.Ask(wire.ExtPing, nil, nil).Abandon()
		}
	}
}

// keepMirror reads the browser once, and again only when the mirror is in doubt.
func (b *browser) keepMirror() error {
	if err := b.greet(); err != nil {
		return err
	}
	early, pause := b.loadingAmong(nil), firstRecheck
	for {
		var recheck <-chan time.Time
		if len(early) > 0 && pause <= lastRecheck {
			recheck = time.After(pause)
		}
		select {
		case <-b.peer.Done():
			return nil
		case <-b.doubt:
		case <-recheck:
			pause *= 2
			if early = b.loadingAmong(early); len(early) == 0 {
				continue
			}
		}
		select {
		case <-b.peer.Done():
			return nil
		case <-time.After(calmTime):
		}
		if err := b.read(); err != nil {
			return err
		}
	}
}

// loadingAmong returns those of some tabs, or with nil of all, that the mirror has as loading.
func (b *browser) loadingAmong(ids []model.TabID) (loading []model.TabID) {
	b.View(func(m *model.Browser) {
		for t := range m.Tabs() {
			if t.Loading() && (ids == nil || slices.Contains(ids, t.ID)) {
				loading = append(loading, t.ID)
			}
		}
	})
	return loading
}

func (b *browser) greet() error {
	h := b.hub
	h.locked(func() { h.greeting, h.lastGreeted = h.greeting+1, time.Now() })
	defer h.locked(func() { h.greeting--; h.signal() })
	if err := b.request(wire.ExtAbout, nil, &b.about); err != nil {
		return err
	}
	if b.about.Protocol != wire.Protocol {
		// It stays connected, and unused, so that it does not dial again and again.
		h.locked(func() { h.report("protocol", mismatch(b.about)) })
		return nil
	}
	if err := b.identify(); err != nil {
		return err
	}
	h.backups.collect(b)
	for _, event := range extraEvents {
		b.Ask(wire.ExtWatch, wire.NativeWatch{Key: event, Event: event}).Abandon()
	}
	var watches []*wire.Pending
	for _, event := range model.MirrorEvents {
		watch := wire.NativeWatch{Key: event, Event: event}
		if strings.HasPrefix(event, "windows.") {
			watch.Args = []any{map[string]any{"windowTypes": windowTypes}}
		}
		watches = append(watches, b.peer.Ask(wire.ExtWatch, watch, nil))
	}
	for _, watch := range watches {
		if _, err := runner.Wait(h.ctx, watch, runner.CallTime); err != nil {
			return err
		}
	}
	if err := b.read(); err != nil {
		return err
	}
	h.backups.takeOver(b)
	return nil
}

func mismatch(about wire.About) error {
	if about.Protocol > wire.Protocol {
		return fmt.Errorf("the extension in %.40s is newer than this tabtiller: upgrade tabtiller", about.Brand)
	}
	return fmt.Errorf("the extension in %.40s is too old: run `tabtiller setup`, then reload it at chrome://extensions", about.Brand)
}
