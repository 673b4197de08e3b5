package browsers

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	pingTime = 2 * time.Second
	// SilenceTime without a pong, or anything else, is a dead socket.
	SilenceTime = 8 * time.Second
	// resyncDelay lets a burst of events pass before the browser is read again.
	resyncDelay = 100 * time.Millisecond
	// Chrome may never report the end of a load that began before the extension did.
	// While such a tab seems to be loading, the browser is read again at doubling pauses.
	firstRecheck, lastRecheck = time.Second, time.Minute
)

// Serve runs an extension's connection to its end.
func (r *Registry) Serve(peer *wire.Peer) {
	c := &Conn{registry: r, peer: peer, resync: debounce.New(), listeners: map[string]func(*Tx, wire.NativeEvent){}}
	var tasks sync.WaitGroup
	defer tasks.Wait()
	tasks.Go(c.ping)
	tasks.Go(func() {
		if err := c.keepMirror(&tasks); err != nil {
			c.backOff(err)
			peer.Close()
		}
	})
	err := peer.Serve(SilenceTime, func(header wire.Header, body []byte) {
		var native wire.NativeEvent
		if header.Op == wire.ExtEvent && wire.Unmarshal(body, &native) == nil {
			c.receive(native)
		}
	})
	r.Do(func(tx *Tx) {
		if c.Live(tx) {
			tx.log(slog.LevelInfo, "browser left", "name", c.Mirror(tx).Name, "cause", err)
			tx.leave(c)
		}
		tx.Notify()
	})
}

func (c *Conn) ping() {
	tick := time.NewTicker(pingTime)
	defer tick.Stop()
	for {
		select {
		case <-c.peer.Done():
			return
		case <-tick.C:
			c.Ask(wire.ExtPing, nil).Abandon()
		}
	}
}

// keepMirror reads the browser once, and again only when the mirror is in doubt.
// Tasks takes the goroutine that it starts.
func (c *Conn) keepMirror(tasks *sync.WaitGroup) error {
	if err := c.greet(); err != nil || c.Browser == nil {
		return err
	}
	tasks.Go(c.recheckLoads)
	for c.resync.Wait(c.peer.Done(), 0, resyncDelay) {
		if err := c.read(); err != nil {
			return err
		}
	}
	return nil
}

// recheckLoads has the browser read again while a tab that was loading at first still seems to be.
func (c *Conn) recheckLoads() {
	loading := c.loadingAmong(nil)
	for pause := firstRecheck; len(loading) > 0 && pause <= lastRecheck; pause *= 2 {
		select {
		case <-c.peer.Done():
			return
		case <-time.After(pause):
		}
		loading = c.loadingAmong(loading)
		if len(loading) > 0 {
			c.resync.Trigger()
		}
	}
}

// loadingAmong returns those of some tabs, or with nil of all, that the mirror has as loading.
func (c *Conn) loadingAmong(ids []model.TabID) (loading []model.TabID) {
	c.View(func(m *model.Browser) {
		for t := range m.Tabs() {
			if t.Loading() && (ids == nil || slices.Contains(ids, t.ID)) {
				loading = append(loading, t.ID)
			}
		}
	})
	return loading
}
