package browsers

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// windowTypes are the windows whose tabs Chrome reports events for.
var windowTypes = []string{"normal", "popup", "app"}

// optionalEvents are those that the mirror can do without, as it must with an
// extension that has not been reloaded since an upgrade.
var optionalEvents = []string{model.WindowBoundsChanged, model.ExtrasChanged, model.PageVisited, model.TabNavigated}

// receive takes one event from the extension.
func (c *Conn) receive(native wire.NativeEvent) {
	if !slices.Contains(model.MirrorEvents, native.Key) && !slices.Contains(optionalEvents, native.Key) {
		c.registry.Do(func(tx *Tx) {
			if listener := c.listeners[native.Key]; listener != nil {
				listener(tx, native)
			}
		})
		return
	}
	e := model.Event{Name: native.Key, Args: native.Args, Time: native.Time}
	if e.Name == model.TabNavigated {
		// It only explains an update, which the mirror and the observers have had.
		c.registry.Do(func(tx *Tx) {
			if c.Live(tx) {
				tx.Publish(c.Browser, e)
			}
		})
		return
	}
	decoded, err := model.DecodeEvent(e)
	c.registry.Do(func(tx *Tx) {
		if c.reading != nil && err == nil {
			*c.reading = append(*c.reading, decoded)
		}
		if !c.Live(tx) {
			return
		}
		if err == nil {
			err = c.apply(tx, &Event{Decoded: decoded})
		}
		if err != nil {
			tx.log(slog.LevelInfo, "reading the browser again", "because", err)
			c.resync.Trigger()
		}
	})
}

// apply passes an event to the observers, the mirror and the clients. An error means
// that it contradicts the mirror.
func (c *Conn) apply(tx *Tx, e *Event) error {
	for _, o := range c.registry.observers {
		if o.Before != nil {
			o.Before(tx, c, e)
		}
	}
	err := c.Mirror(tx).ApplyDecoded(&e.Decoded)
	tx.Publish(c.Browser, e.Event)
	for _, o := range c.registry.observers {
		if o.After != nil {
			o.After(tx, c, e)
		}
	}
	return err
}

// snapshot is the answers of one reading of a browser.
type snapshot struct {
	focused model.Window
	groups  []*model.Group
	extras  wire.Extras
	windows []*model.Window
}

// read replaces the mirror with a fresh reading.
func (c *Conn) read() error {
	r := c.registry
	r.Do(func(*Tx) { c.reading = new([]model.Decoded) })

	var s snapshot
	_ = c.Call(r.ctx, &s.focused, "windows.getLastFocused") // With no window there is none, which is no fault.
	// With no normal window, Chrome fails where it means that there are no groups.
	if err := c.Call(r.ctx, &s.groups, "tabGroups.query", struct{}{}); err != nil && !chromeerr.Is(err, chromeerr.NoWindow) {
		return err
	}
	if c.Can.Extras {
		if err := c.readExtras(&s.extras); err != nil {
			return err
		}
	}
	// The answer is handled on the goroutine that reads the socket, so that exactly
	// the events after it apply to the new mirror.
	done := make(chan error, 1)
	options := map[string]any{"populate": true, "windowTypes": windowTypes}
	call := wire.NativeCall{Method: "windows.getAll", Args: []any{options}}
	_, err := c.peer.Start(wire.ExtCall, call, func(header wire.Header, body []byte) {
		err := wire.Reply{Header: header}.Err()
		if err == nil {
			err = wire.Unmarshal(body, &s.windows)
		}
		if err == nil {
			r.Do(func(tx *Tx) { c.replaceMirror(tx, s) })
		}
		done <- err
	})
	if err != nil {
		return err
	}
	return <-done
}

// readExtras asks for the extras. An extension that has been reloaded has lost them,
// and first gets back what the mirror has.
func (c *Conn) readExtras(extras *wire.Extras) error {
	ctx := c.registry.ctx
	if err := c.Request(ctx, wire.ExtExtras, nil, extras); err != nil || !extras.Fresh {
		return err
	}
	known := map[model.TabID]model.Extras{}
	c.View(func(m *model.Browser) {
		for t := range m.Tabs() {
			known[t.ID] = t.Extras()
		}
	})
	if len(known) == 0 {
		return nil
	}
	if err := c.Request(ctx, wire.ExtInherit, known, nil); err != nil {
		return err
	}
	return c.Request(ctx, wire.ExtExtras, nil, extras)
}

func (c *Conn) replaceMirror(tx *Tx, s snapshot) {
	b, meanwhile := c.Browser, *c.reading
	fresh := &model.Browser{ID: b.ID, Run: b.Run, Name: b.mirror.Name, LastFocused: s.focused.ID}
	fresh.SeesTyping = c.Can.ReadPages && c.Can.Extras
	fresh.SetWindows(s.windows)
	for _, g := range s.groups {
		fresh.SetGroup(g)
	}
	for _, e := range meanwhile {
		// The groups and the focus were read earlier than the windows.
		if strings.HasPrefix(e.Name, "tabGroups.") || e.Name == model.WindowFocused || e.Name == model.TabReplaced {
			_ = fresh.ApplyDecoded(&e) // One that does not fit is covered by the resync below.
		}
		// An answer can overtake the events of what it already shows, so read again
		// until no tab moves meanwhile.
		if movesTabs(e.Name) {
			c.resync.Trigger()
		}
	}
	fresh.Inherit(b.mirror)
	for id, extras := range s.extras.Tabs {
		fresh.SetExtras(id, extras)
	}
	for _, e := range meanwhile {
		if e.Name == model.ExtrasChanged {
			fresh.SetExtras(e.TabID, e.Extras)
		}
	}
	c.reportMissed(tx, fresh)
	b.mirror = fresh
	c.reading = nil
	c.receipts = s.extras.Receipts
	tx.join(c)
}

// reportMissed tells the observers of the tabs that have closed with no event.
func (c *Conn) reportMissed(tx *Tx, fresh *model.Browser) {
	for t := range c.Mirror(tx).Tabs() {
		if fresh.Tab(t.ID) != nil || c.Mirror(tx).Window(t.WindowID) == nil {
			continue
		}
		for _, o := range c.registry.observers {
			if o.Missed != nil {
				o.Missed(tx, c, t)
			}
		}
	}
}

func movesTabs(event string) bool {
	switch event {
	case model.TabUpdated, model.TabReplaced, model.WindowFocused:
		return false
	}
	return !slices.Contains(optionalEvents, event)
}
