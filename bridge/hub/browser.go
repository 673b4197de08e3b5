package hub

import (
	"context"
	"errors"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// browser is one connection of an extension, and its mirror. A browser that
// connects again is a new one, so a job never outlives the ids that it holds.
type browser struct {
	hub   *Hub
	peer  *wire.Peer
	about wire.About

	// All below is guarded by the hub's mu.
	mirror *model.Browser
	// live says that the mirror is true: it has been read and the connection holds.
	live   bool
	leftAt time.Time
	// reading collects the events that arrive during a fresh reading; nil outside one.
	reading *[]model.Event
	doubt   chan struct{}
	// listeners take the events of watches other than the mirror's own, by key.
	listeners map[string]func(wire.NativeEvent)
	// acting holds the actions that are changing this browser, and cause is the one
	// that the event being applied comes of, or nil.
	acting map[*turn]bool
	cause  *turn
	// sessionCalls counts the native calls that sessions are making.
	sessionCalls int
	// receipts say what the calls of earlier connections made.
	receipts []wire.Receipt
}

// Send starts a native call.
func (b *browser) Send(method string, args ...any) *wire.Pending {
	return b.peer.Ask(wire.ExtCall, wire.NativeCall{Method: method, Args: args}, nil)
}

// Ask starts any request of the extension.
func (b *browser) Ask(op string, body any) *wire.Pending { return b.peer.Ask(op, body, nil) }

// request makes a request of the extension and reads its answer into result.
func (b *browser) request(op string, body, result any) error {
	reply, err := runner.Wait(b.hub.ctx, b.Ask(op, body), runner.CallTime)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(reply.Body, result)
}

// call makes a native call and waits for its answer.
func (b *browser) call(ctx context.Context, method string, args ...any) (wire.Reply, error) {
	return runner.Wait(ctx, b.Send(method, args...), runner.CallTime)
}

// View calls read with the mirror.
func (b *browser) View(read func(*model.Browser)) { b.hub.locked(func() { read(b.mirror) }) }

// Await returns once the mirror passes the test.
func (b *browser) Await(ctx context.Context, test func(*model.Browser) bool) error {
	gone := false
	err := b.hub.await(ctx, func() bool {
		select {
		case <-b.peer.Done():
			gone = true
		default:
		}
		return gone || test(b.mirror)
	})
	if gone {
		return runner.ErrGone
	}
	return err
}

// NameWindow gives a window a name for the rest of the browser's run.
func (b *browser) NameWindow(id model.WindowID, name string) error {
	return b.editNotes(func(m *model.Browser) {
		m.Notes.NameWindow(id, name)
		for _, hook := range b.hub.hooks.named {
			hook(b)
		}
	})
}

// settle gives a change that is under way a moment to complete.
func (b *browser) settle(ctx context.Context) {
	brief, stop := context.WithTimeout(ctx, 250*time.Millisecond)
	defer stop()
	_ = b.Await(brief, (*model.Browser).Settled) // During a drag it stays as it is.
}

// awaitLoad waits until the tabs' pages have loaded.
func (b *browser) awaitLoad(ctx context.Context, tabs []model.TabID, patience time.Duration) error {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	var closed error
	err := b.Await(ctx, func(m *model.Browser) bool {
		for ; len(tabs) > 0; tabs = tabs[1:] {
			if t := m.Tab(tabs[0]); t == nil {
				closed = model.Errorf(model.TabClosed, "tab %d closed before its page had loaded", tabs[0])
			} else if t.Loading() || t.URL == "" {
				return false
			}
		}
		return true
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return model.Errorf(model.BrowserError, "tab %d is open, but its page has not loaded in %v", tabs[0], patience)
	}
	return errors.Join(err, closed)
}
