// Package drive does actions in pages: it outlines them, sends them real input and waits for what comes of it.
//
// What reads a page or aims at an element runs in one document, named by its id, and only if that
// is allowed. Input goes through the debugger, to whatever is there by then; the extension's
// guard.js has every other document swallow it.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	// targetTime is how long a target has to get ready, and pageTime how long a page or a wait has.
	targetTime = 5 * time.Second
	pageTime   = 30 * time.Second
	// longestTime bounds what a client may ask for instead.
	longestTime = 10 * time.Minute
	// pollTime is the pause between two looks at a page.
	pollTime = 40 * time.Millisecond
)

// Allowed reports whether the page at an address may be read and sent input. Nil allows all.
type Allowed func(address string) bool

// Service does the actions.
type Service struct {
	registry *browsers.Registry
	pages    *page.Service
	// busy has one action at a time change each tab.
	busy browsers.NameLocks
	// refs holds the number of each tab's next ref.
	refs browsers.Guarded[map[tabOf]int]
}

type tabOf struct {
	browser *browsers.Browser
	id      model.TabID
}

// New returns the service.
func New(registry *browsers.Registry, pages *page.Service) *Service {
	return &Service{registry: registry, pages: pages, refs: browsers.Guard(map[tabOf]int{})}
}

// Observer forgets the refs of tabs that close.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{After: func(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
		if e.Name == model.TabRemoved {
			delete(*s.refs.In(tx), tabOf{c.Browser, e.TabID})
		}
	}}
}

// run is one action while it is done.
type run struct {
	wire.Drive
	*Service
	conn       *browsers.Conn
	attachment *page.Attachment
	allowed    Allowed
	activity   browsers.Guarded[activity]
	// sent says that the action has had its effect, whatever comes of looking afterwards.
	sent bool
	out  wire.Driven
}

var actions = map[wire.PageAction]func(*run, context.Context) error{
	wire.Snapshot:     (*run).snapshot,
	wire.Click:        (*run).click,
	wire.Fill:         (*run).fill,
	wire.Press:        (*run).press,
	wire.Navigate:     (*run).navigate,
	wire.Wait:         (*run).wait,
	wire.AnswerDialog: (*run).answerDialog,
	wire.Screenshot:   (*run).screenshot,
}

// Do does an action in one of c's tabs.
func (s *Service) Do(ctx context.Context, c *browsers.Conn, action wire.Drive, allowed Allowed) (wire.Driven, error) {
	do := actions[action.Action]
	if do == nil {
		return wire.Driven{}, model.Errorf(model.Usage, "%.40q is not something to do in a page", action.Action)
	}
	r := &run{Drive: action, Service: s, conn: c, allowed: allowed, out: wire.Driven{Tab: action.Tab}}
	// A wait may be for what another action brings.
	if action.Action != wire.Wait {
		unlock, err := s.busy.Lock(ctx, s.registry, fmt.Sprint(c.Browser.ID, action.Tab))
		if err != nil {
			return r.out, err
		}
		defer unlock()
	}
	detach, err := r.attach(ctx)
	if err != nil {
		return r.out, err
	}
	defer detach()
	if action.Action == wire.AnswerDialog {
		err = r.sendAnswer(ctx)
	}
	if err == nil {
		working, stop := r.attachment.UntilDialog(ctx)
		err = r.start(working)
		if err == nil {
			err = do(r, working)
		}
		if cause := context.Cause(working); err != nil && errors.Is(cause, page.ErrDialog) {
			err = cause
		}
		stop()
	}
	return r.out, r.conclude(ctx, err)
}

// attach puts the debugger on the tab, once its first page has arrived.
func (r *run) attach(ctx context.Context) (detach func(), err error) {
	// If none arrives, attaching says so.
	_ = r.conn.AwaitWithin(ctx, r.timeout(targetTime), func(m *model.Browser) bool { return m.Tab(r.Tab) == nil || m.Tab(r.Tab).URL != "" })
	subscriber := &page.Subscriber{Event: r.follow, Detached: func(*browsers.Tx, string) {}}
	r.registry.Do(func(tx *browsers.Tx) {
		if r.attachment, err = r.pages.Attach(tx, r.conn, r.Tab); err == nil {
			r.attachment.Subscribe(tx, subscriber)
		}
	})
	return func() {
		r.registry.Do(func(tx *browsers.Tx) {
			r.attachment.Unsubscribe(tx, subscriber)
			r.attachment.Release(tx)
		})
	}, err
}

func (r *run) start(ctx context.Context) error {
	if err := cmp.Or(context.Cause(ctx), r.attachment.Foreground(ctx), r.attachment.FollowNetwork(ctx)); err != nil {
		return err
	}
	topFrame, err := r.attachment.Ping(ctx)
	r.registry.Do(func(tx *browsers.Tx) { r.activity.In(tx).topFrame = topFrame })
	if r.Action == wire.Navigate && model.CodeOf(err) == model.NotReadable {
		return nil // It is the way out of a hung page.
	}
	return err
}

// conclude tells of a dialog or a closed tab instead of the failure that either caused.
func (r *run) conclude(ctx context.Context, err error) error {
	if err != nil && r.sent && model.CodeOf(r.attachment.Explain(ctx, err)) == model.TabClosed {
		err = nil
	}
	var dialog *wire.Dialog
	r.registry.Do(func(tx *browsers.Tx) {
		dialog = r.attachment.Dialog(tx)
		r.out.Closed = r.conn.Mirror(tx).Tab(r.Tab) == nil
	})
	switch {
	case r.out.Closed && r.sent:
		return nil
	case dialog == nil || ctx.Err() != nil:
		return err
	case errors.Is(err, page.ErrDialog) && !r.sent && r.Action != wire.Snapshot && r.Action != wire.Wait:
		return model.Unreadable(fmt.Sprintf("tab %d", r.Tab), "it shows a dialog ("+dialog.Type+") that must be answered first")
	}
	r.out.Dialog = &wire.Dialog{Type: dialog.Type}
	if r.allows(dialog.URL) {
		r.out.Dialog.Message, r.out.Dialog.Default = dialog.Message, dialog.Default
	}
	if errors.Is(err, page.ErrDialog) {
		return nil
	}
	return err
}

func (r *run) allows(address string) bool { return r.allowed == nil || r.allowed(address) }

// timeout returns the client's time limit, or else the usual one.
func (r *run) timeout(usual time.Duration) time.Duration {
	if r.TimeoutMS <= 0 {
		return usual
	}
	return time.Duration(min(r.TimeoutMS, int(longestTime.Milliseconds()))) * time.Millisecond
}

// poll calls try until it says that there is no need to try again, or the time is up. It returns the last error.
func poll(ctx context.Context, timeout time.Duration, try func() (again bool, err error)) error {
	for deadline := time.Now().Add(timeout); ; {
		if again, err := try(); !again || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(pollTime):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
