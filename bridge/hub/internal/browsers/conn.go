package browsers

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Capabilities say what a connection's browser and extension can do. Features go by
// these, and never by the brand.
type Capabilities struct {
	// ReadPages is running the extension's fixed functions in a page, and Debug
	// attaching the debugger to one.
	ReadPages, Debug bool
	// Extras is keeping what Chrome does not say about tabs, and its own backups.
	Extras bool
	// ReadText is reading all of a page's text, and NoteClosed keeping the tabs that close
	// while no hub runs.
	ReadText, NoteClosed bool
}

// Conn is one connection of a browser's extension. A job holds a Conn and not a
// Browser, so that it stops when it may have missed events or answers.
type Conn struct {
	// These are set during the greeting, and do not change after it.
	Browser *Browser
	About   wire.About
	Can     Capabilities

	registry *Registry
	peer     *wire.Peer
	resync   debounce.Debouncer

	// The rest is guarded by the hub's lock.

	// reading collects the events that arrive during a fresh reading; nil outside one.
	reading *[]model.Decoded
	// listeners take the events of watches other than the mirror's own, by key.
	listeners map[string]func(*Tx, wire.NativeEvent)
	receipts  []wire.Receipt
}

// Mirror returns the mirror of the connection's browser.
func (c *Conn) Mirror(tx *Tx) *model.Browser { return c.Browser.Mirror(tx) }

// Live reports whether this is the connection that keeps its browser's mirror true.
func (c *Conn) Live(*Tx) bool { return c.Browser != nil && c.Browser.connected && c.Browser.conn == c }

// Receipts say what the calls of earlier connections made, oldest first.
func (c *Conn) Receipts(*Tx) []wire.Receipt { return c.receipts }

// Closed reports whether the socket has ended.
func (c *Conn) Closed() bool {
	select {
	case <-c.peer.Done():
		return true
	default:
		return false
	}
}

// Ask starts a request of the extension. It never blocks, and requests arrive in order.
func (c *Conn) Ask(op string, body any) *wire.Pending { return c.peer.Ask(op, body, nil) }

// Send is Ask for a native call.
func (c *Conn) Send(method string, args ...any) *wire.Pending {
	return c.Ask(wire.ExtCall, wire.NativeCall{Method: method, Args: args})
}

// SendInOrder starts a native call whose answer is handled in order with the events,
// before any later one. It reports a connection that has ended to nobody.
func (c *Conn) SendInOrder(call wire.NativeCall, handle func(body []byte)) {
	_, _ = c.peer.Start(wire.ExtCall, call, func(_ wire.Header, body []byte) { handle(body) })
}

// Request makes a request of the extension, and reads its answer into result unless that is nil.
func (c *Conn) Request(ctx context.Context, op string, body, result any) error {
	reply, err := runner.Wait(ctx, c.Ask(op, body), wire.CallTimeout)
	if err != nil || result == nil {
		return err
	}
	return wire.Unmarshal(reply.Body, result)
}

// Call is Request for a native call.
func (c *Conn) Call(ctx context.Context, result any, method string, args ...any) error {
	return c.Request(ctx, wire.ExtCall, wire.NativeCall{Method: method, Args: args}, result)
}

// CatchUp waits for the events of the calls that have been answered, even after ctx has ended.
func (c *Conn) CatchUp(ctx context.Context) {
	_ = runner.CatchUp(context.WithoutCancel(ctx), c) // A browser that has gone sends none.
}

// Listen adds a listener in the browser. The lock keeps it in order with Unlisten.
func (c *Conn) Listen(_ *Tx, watch wire.NativeWatch, listener func(*Tx, wire.NativeEvent)) *wire.Pending {
	c.listeners[watch.Key] = listener
	return c.Ask(wire.ExtWatch, watch)
}

// Listens reports whether there is a listener with a key.
func (c *Conn) Listens(_ *Tx, key string) bool { return c.listeners[key] != nil }

// Unlisten removes a listener from the browser.
func (c *Conn) Unlisten(_ *Tx, key string) {
	delete(c.listeners, key)
	c.Ask(wire.ExtUnwatch, wire.NativeWatch{Key: key}).Abandon()
}

// View reads the mirror in a transaction of its own.
func (c *Conn) View(read func(*model.Browser)) {
	c.registry.Do(func(tx *Tx) { read(c.Mirror(tx)) })
}

// Await returns once the mirror passes a test, with runner.ErrGone once the
// connection has ended, or with ctx's error.
func (c *Conn) Await(ctx context.Context, test func(*model.Browser) bool) error {
	closed := false
	err := c.registry.Await(ctx, func(tx *Tx) bool {
		closed = c.Closed()
		return closed || test(c.Mirror(tx))
	})
	if closed {
		return runner.ErrGone
	}
	return err
}

// AwaitWithin is Await that also ends after a timeout.
func (c *Conn) AwaitWithin(ctx context.Context, timeout time.Duration, test func(*model.Browser) bool) error {
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	return c.Await(ctx, test)
}

// settleTime is how long the events of one change may take to arrive.
const settleTime = 250 * time.Millisecond

// Settle gives a change that is under way a moment to complete.
func (c *Conn) Settle(ctx context.Context) {
	_ = c.AwaitWithin(ctx, settleTime, (*model.Browser).Settled) // During a drag it stays as it is.
}

// NameWindow gives a window a name for the rest of the browser's run.
func (c *Conn) NameWindow(id model.WindowID, name string) error {
	return c.Browser.EditNotes(func(_ *Tx, m *model.Browser) { m.Notes.NameWindow(id, name) })
}
