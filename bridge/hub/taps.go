package hub

import (
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// tap is what a watch holds in one browser.
type tap struct {
	listening bool
	// mirrored are the events that it shares with the mirror, at no cost to the
	// browser, and keys its own listeners.
	mirrored, keys []string
	attachment     *attachment
}

func (h *Hub) installTaps() {
	// A removed tab or window is told of while the mirror still knows whose it was.
	h.hooks.before = append(h.hooks.before, func(b *browser, e model.Event) {
		if e.Name == model.TabRemoved || e.Name == model.WindowRemoved {
			b.share(e)
		}
	})
	h.hooks.after = append(h.hooks.after, func(b *browser, e model.Event) {
		if e.Name != model.TabRemoved && e.Name != model.WindowRemoved {
			b.share(e)
		}
	})
	h.hooks.synced = append(h.hooks.synced, func(b *browser) {
		for _, w := range h.watching.watches {
			if w.wants(b) {
				w.resume(b)
			}
		}
	})
	h.hooks.left = append(h.hooks.left, func(b *browser) {
		for _, w := range h.watching.watches {
			if w.taps[b] != nil {
				w.untap(b)
				w.reset(b.mirror.Name + " has disconnected; the watch goes on when it is back")
			}
		}
	})
}

func (b *browser) share(e model.Event) {
	var entry wire.Entry
	for _, w := range b.hub.watching.watches {
		if t := w.taps[b]; t != nil && slices.Contains(t.mirrored, e.Name) {
			if entry.Event == "" {
				entry = wire.Entry{Event: e.Name, Args: e.Args, Time: e.Time, Tab: e.Tab()}
			}
			w.record(b, entry)
		}
	}
}

// wants reports whether the watch should listen to a browser and does not yet.
func (w *watch) wants(b *browser) bool {
	return !w.ring.Closed() && w.taps[b] == nil && (w.Browser == "" || w.Browser == b.mirror.ID)
}

func (w *watch) listening() (browsers int) {
	for _, t := range w.taps {
		if t.listening {
			browsers++
		}
	}
	return browsers
}

// resume sets the watch up in a browser that has come, or come back. The caller holds mu.
func (w *watch) resume(b *browser) {
	h, name := b.hub, b.mirror.Name
	start := w.tap(b)
	h.tasks.Go(func() {
		err := start(h.ctx)
		h.mu.Lock()
		defer h.mu.Unlock()
		switch {
		case err == nil:
			// Whoever reads the state afresh at this reset misses nothing after it.
			w.reset(name + " has connected, and the watch is set up again")
		case !b.holds():
		case w.Browser != "" || len(w.taps) == 1:
			w.end(err.Error())
		default:
			w.untap(b)
			w.reset(name + " has connected, but cannot be watched: " + err.Error())
		}
	})
}

// holds reports whether the browser's connection is still open.
func (b *browser) holds() bool {
	select {
	case <-b.peer.Done():
		return false
	default:
		return true
	}
}

// tap begins to listen to a browser. The caller holds mu, and without it calls
// the function returned, which waits until the browser has agreed.
func (w *watch) tap(b *browser) func(context.Context) error {
	t := &tap{}
	w.taps[b] = t
	begin := w.tapEvents
	if w.Tab != 0 {
		begin = w.tapTab
	}
	wait := begin(b, t)
	return func(ctx context.Context) error {
		err := wait(ctx)
		b.hub.locked(func() { t.listening = err == nil })
		return err
	}
}
