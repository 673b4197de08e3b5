package watch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// subscription is what a watch holds in one browser.
type subscription struct {
	// listening says that the browser has agreed to it.
	listening bool
	// mirrorEvents are those that it shares with the mirror, at no cost to the browser.
	mirrorEvents []string
	// keys are those of its own listeners.
	keys       []string
	attachment *page.Attachment
	subscriber *page.Subscriber
}

// wants reports whether the watch should listen to a browser and does not yet.
func (w *watch) wants(tx *browsers.Tx, c *browsers.Conn) bool {
	state := w.state.In(tx)
	return !state.buffer.Closed() && state.subscriptions[c] == nil && (w.Browser == "" || w.Browser == c.Browser.ID)
}

// subscribe begins to listen to a browser. The function returned, which must be
// called outside the transaction, waits until the browser has agreed.
func (w *watch) subscribe(tx *browsers.Tx, c *browsers.Conn) func(context.Context) error {
	sub := &subscription{}
	w.state.In(tx).subscriptions[c] = sub
	begin := w.subscribeToEvents
	if w.Tab != 0 {
		begin = w.subscribeToTab
	}
	wait := begin(tx, c, sub)
	return func(ctx context.Context) error {
		err := wait(ctx)
		w.service.registry.Do(func(*browsers.Tx) { sub.listening = err == nil })
		return err
	}
}

func (w *watch) subscribeToEvents(tx *browsers.Tx, c *browsers.Conn, sub *subscription) func(context.Context) error {
	events := w.Events
	if w.Source == wire.SourceLogs {
		events = []string{wire.ExtLog}
	}
	asked := map[string]*wire.Pending{}
	for _, event := range events {
		if len(w.Args) == 0 && slices.Contains(model.MirrorEvents, event) {
			sub.mirrorEvents = append(sub.mirrorEvents, event)
			continue
		}
		listener := wire.NativeWatch{Key: w.ID + " " + event, Event: event, Args: native.Args(w.Args)}
		sub.keys = append(sub.keys, listener.Key)
		asked[event] = c.Listen(tx, listener, func(tx *browsers.Tx, e wire.NativeEvent) { w.add(tx, c, entry(event, e)) })
	}
	return func(ctx context.Context) (failure error) {
		for _, event := range events {
			if pending := asked[event]; pending != nil {
				_, err := runner.Wait(ctx, pending, wire.CallTimeout)
				failure = cmp.Or(failure, native.ExplainMissing(c, event, err))
			}
		}
		return failure
	}
}

func entry(event string, e wire.NativeEvent) wire.Entry {
	if event != wire.ExtLog {
		return wire.Entry{Event: event, Args: e.Args, Time: e.Time}
	}
	line := wire.Entry{Event: event}
	_ = model.Event{Args: e.Args}.Decode(&line.Level, &line.Text, &line.Time) // The extension sends these three.
	return line
}

func (w *watch) subscribeToTab(tx *browsers.Tx, c *browsers.Conn, sub *subscription) func(context.Context) error {
	var a *page.Attachment
	err := model.Errorf(model.TabClosed, "tab %d closed with its browser", w.Tab)
	if c.Browser.Run == w.Run {
		a, err = w.service.pages.Attach(tx, c, w.Tab)
	}
	if err != nil {
		return func(context.Context) error { return err }
	}
	sub.attachment = a
	sub.subscriber = w.subscriber(c)
	a.Subscribe(tx, sub.subscriber)
	return func(ctx context.Context) error {
		if w.Source == wire.SourceNetwork {
			_ = a.FollowNetwork(ctx) // Ping says what is wrong.
		}
		_, err := a.Ping(ctx)
		for _, event := range w.Events {
			if domain := domainOf(event); err == nil && devtools.Enable(domain) {
				err = a.Run(ctx, 0, domain+".enable", nil, &struct{}{})
			}
		}
		return err
	}
}

func (w *watch) subscriber(c *browsers.Conn) *page.Subscriber {
	add := func(tx *browsers.Tx, e wire.Entry) { w.add(tx, c, e) }
	s := &page.Subscriber{Detached: w.end}
	switch w.Source {
	case wire.SourceConsole:
		s.Console = add
	case wire.SourceNetwork:
		s.Request = add
	default:
		s.Event = func(tx *browsers.Tx, e wire.Entry) {
			if len(w.Events) == 0 || slices.Contains(w.Events, e.Event) || slices.Contains(w.Events, domainOf(e.Event)) {
				add(tx, e)
			}
		}
	}
	if w.filter != nil {
		s.Navigated = add // Where a filter will hold all back, it says so.
	}
	return s
}

func domainOf(event string) string {
	domain, _, _ := strings.Cut(event, ".")
	return domain
}

// unsubscribe takes the watch's listeners out of a browser, and reports whether it had any.
func (w *watch) unsubscribe(tx *browsers.Tx, c *browsers.Conn) bool {
	subscriptions := w.state.In(tx).subscriptions
	sub := subscriptions[c]
	if sub == nil {
		return false
	}
	delete(subscriptions, c)
	for _, key := range sub.keys {
		c.Unlisten(tx, key)
	}
	if sub.attachment != nil {
		sub.attachment.Unsubscribe(tx, sub.subscriber)
		sub.attachment.Release(tx)
	}
	return true
}

// resume sets the watch up in a browser that has come, or come back.
func (w *watch) resume(tx *browsers.Tx, c *browsers.Conn) {
	registry, name := w.service.registry, c.Mirror(tx).Name
	wait := w.subscribe(tx, c)
	registry.Go(func() {
		err := wait(registry.Context())
		registry.Do(func(tx *browsers.Tx) {
			switch {
			case err == nil:
				// Whoever reads the state afresh at this reset misses nothing after it.
				w.reset(tx, name+" has connected, and the watch is set up again")
			case c.Closed():
			case w.Browser != "" || len(w.state.In(tx).subscriptions) == 1:
				w.end(tx, err.Error())
			default:
				w.unsubscribe(tx, c)
				w.reset(tx, name+" has connected, but cannot be watched: "+err.Error())
			}
		})
	})
}
