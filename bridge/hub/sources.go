package hub

import (
	"context"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (w *watch) tapEvents(b *browser, t *tap) func(context.Context) error {
	events, asked := w.Events, map[string]*wire.Pending{}
	if w.Source == wire.SourceLogs {
		events = []string{wire.ExtLog}
	}
	for _, event := range events {
		if len(w.Args) == 0 && slices.Contains(model.MirrorEvents, event) {
			t.mirrored = append(t.mirrored, event)
			continue
		}
		key := w.ID + " " + event
		t.keys = append(t.keys, key)
		asked[event] = b.listen(wire.NativeWatch{Key: key, Event: event, Args: anys(w.Args)}, func(native wire.NativeEvent) {
			entry := wire.Entry{Event: event, Args: native.Args, Time: native.Time}
			if event == wire.ExtLog {
				entry.Args = nil
				_ = model.Event{Args: native.Args}.Decode(&entry.Level, &entry.Text, &entry.Time) // The extension sends these three.
			}
			w.record(b, entry)
		})
	}
	return func(ctx context.Context) (failure error) {
		for _, event := range events {
			if pending := asked[event]; pending != nil {
				if _, err := runner.Wait(ctx, pending, runner.CallTime); failure == nil {
					failure = b.explainMissing(event, err)
				}
			}
		}
		return failure
	}
}

func (w *watch) tapTab(b *browser, t *tap) func(context.Context) error {
	var err error
	if b.mirror.Run != w.Run {
		err = model.Errorf(model.TabClosed, "tab %d closed with its browser", w.Tab)
	} else if t.attachment, err = b.attach(w.Tab); err == nil {
		t.attachment.watches[w] = true
		if w.Source == wire.SourceConsole {
			for _, e := range t.attachment.console.Entries() {
				w.record(b, e)
			}
		}
	}
	return func(ctx context.Context) error {
		if err == nil {
			_, err = t.attachment.ping(ctx)
		}
		for _, event := range w.Events {
			if domain, _, _ := strings.Cut(event, "."); err == nil && devtools.Enable(domain) {
				err = t.attachment.run(ctx, 0, domain+".enable", nil, &struct{}{})
			}
		}
		return err
	}
}

// untap takes the watch's listeners out of a browser. The caller holds mu.
func (w *watch) untap(b *browser) {
	t := w.taps[b]
	delete(w.taps, b)
	for _, key := range t.keys {
		b.unlisten(key)
	}
	if t.attachment != nil {
		delete(t.attachment.watches, w)
		t.attachment.release()
	}
}

// listen adds a listener in the browser. The caller holds mu, which keeps it in
// order with unlisten.
func (b *browser) listen(native wire.NativeWatch, listener func(wire.NativeEvent)) *wire.Pending {
	b.listeners[native.Key] = listener
	return b.peer.Ask(wire.ExtWatch, native, nil)
}

func (b *browser) unlisten(key string) {
	delete(b.listeners, key)
	b.peer.Ask(wire.ExtUnwatch, wire.NativeWatch{Key: key}, nil).Abandon()
}

func anys(args []json.RawMessage) []any {
	list := make([]any, len(args))
	for i, arg := range args {
		list[i] = arg
	}
	return list
}
