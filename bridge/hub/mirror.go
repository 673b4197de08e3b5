package hub

import (
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// windowTypes are the windows whose tabs Chrome reports events for.
var windowTypes = []string{"normal", "popup", "app"}

// extraEvents are those that the mirror can do without, as it must with an
// extension that has not been reloaded since an upgrade.
var extraEvents = []string{model.WindowBoundsChanged, model.ExtrasChanged}

// receive takes one event from the extension. The caller holds mu.
func (b *browser) receive(native wire.NativeEvent) {
	if listener := b.listeners[native.Key]; listener != nil {
		listener(native)
		return
	}
	if !slices.Contains(model.MirrorEvents, native.Key) && !slices.Contains(extraEvents, native.Key) {
		return
	}
	e := model.Event{Name: native.Key, Args: native.Args, Time: native.Time}
	if b.reading != nil {
		*b.reading = append(*b.reading, e)
	}
	if !b.live {
		return
	}
	b.cause = nil
	for t := range b.acting {
		if t.caused(e) {
			b.cause, e.By = t, string(t.kind)
		}
	}
	for _, hook := range b.hub.hooks.before {
		hook(b, e)
	}
	if err := b.mirror.Apply(e); err != nil {
		b.hub.Log.Info("reading the browser again", "because", err)
		b.mistrust()
	}
	b.publish(e)
	for _, hook := range b.hub.hooks.after {
		hook(b, e)
	}
}

func (b *browser) mistrust() {
	rouse(b.doubt)
}

// noWindowError is how Chrome says that there are no groups when it has no normal window.
const noWindowError = "No current window"

// read replaces the mirror with a fresh reading. The swap happens on the reading
// goroutine, so that exactly the events after the windows' answer apply to it.
func (b *browser) read() error {
	h := b.hub
	var meanwhile []model.Event
	h.locked(func() { b.reading = &meanwhile })
	var focused model.Window
	var groups []*model.Group
	// With no window open there is no last focused one, which is no fault.
	if reply, err := b.call(h.ctx, "windows.getLastFocused"); err == nil {
		_ = json.Unmarshal(reply.Body, &focused)
	}
	reply, err := b.call(h.ctx, "tabGroups.query", struct{}{})
	if err == nil {
		err = json.Unmarshal(reply.Body, &groups)
	} else if err.Error() == noWindowError {
		err = nil
	}
	var extras wire.Extras
	if err == nil && b.about.KeepsExtras {
		err = b.request(wire.ExtExtras, nil, &extras)
	}
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	everything := wire.NativeCall{Method: "windows.getAll", Args: []any{map[string]any{"populate": true, "windowTypes": windowTypes}}}
	_, err = b.peer.Start(wire.ExtCall, everything, func(header wire.Header, body []byte) {
		var windows []*model.Window
		err := wire.Reply{Header: header}.Err()
		if err == nil {
			err = json.Unmarshal(body, &windows)
		}
		if err == nil {
			h.locked(func() { b.swap(focused.ID, groups, windows, extras) })
		}
		done <- err
	})
	if err != nil {
		return err
	}
	return <-done
}

// swap puts a reading in place. The caller holds mu.
func (b *browser) swap(focused model.WindowID, groups []*model.Group, windows []*model.Window, extras wire.Extras) {
	earlier, fresh := b.mirror, &model.Browser{ID: b.mirror.ID, Run: b.mirror.Run, Name: b.mirror.Name, LastFocused: focused}
	fresh.SeesTyping = b.about.Pages && b.about.KeepsExtras
	fresh.SetWindows(windows)
	for _, g := range groups {
		fresh.SetGroup(g)
	}
	for _, e := range *b.reading {
		// The groups and the focus were read earlier than the windows.
		if strings.HasPrefix(e.Name, "tabGroups.") || e.Name == model.WindowFocused || e.Name == model.TabReplaced {
			_ = fresh.Apply(e) // One that does not fit is covered by the doubt below.
		}
		// An answer can overtake the events of what it already shows, so read
		// again until no tab moves meanwhile.
		if e.Name != model.TabUpdated && e.Name != model.TabReplaced && e.Name != model.WindowFocused && !slices.Contains(extraEvents, e.Name) {
			b.mistrust()
		}
	}
	fresh.Inherit(earlier)
	for id, known := range extras.Tabs {
		fresh.SetExtras(id, known)
	}
	for _, e := range *b.reading {
		if e.Name == model.ExtrasChanged {
			_ = fresh.Apply(e) // The extension's own events can be read.
		}
	}
	b.mirror, b.reading, b.receipts = fresh, nil, extras.Receipts
	b.hub.join(b)
}
