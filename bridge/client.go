// Package bridge is the Go client of tabtiller's hub: it reads the mirror, carries
// out intents and makes native calls, and starts the hub when there is none.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Options says how to reach the hub. The zero value suits most programs.
type Options struct {
	// Paths defaults to the user's own.
	Paths settings.Paths
	// Binary is the tabtiller to run as the hub. By default it is the one on
	// PATH, and then an older hub is left running.
	Binary string
	// NoStart only connects to a hub that is already running.
	NoStart bool
}

// Client talks to the hub. It connects when first used and again after any
// break, but never sends a request twice. It is safe for concurrent use.
type Client struct {
	*connection
	target     wire.Target
	unsearched func(wire.Unsearched)
	order      string
}

type connection struct {
	options Options
	// agent, if set, is declared on every new connection.
	agent   *wire.Agent
	seen    atomic.Int64
	serving sync.WaitGroup

	mu     sync.Mutex
	peer   *wire.Peer
	closed bool
}

// New returns a client.
func New(options Options) *Client {
	if options.Paths == (settings.Paths{}) {
		options.Paths = settings.Default()
	}
	return &Client{connection: &connection{options: options}}
}

// On returns a client of the same connection for one browser, by id or name.
func (c *Client) On(browser string) *Client {
	other := *c
	other.target.Browser = browser
	return &other
}

// As returns a client of the same connection that acts for a session.
func (c *Client) As(session string) *Client {
	other := *c
	other.target.Session = session
	return &other
}

// Seen is the hub's count of changes at its latest reply. An Update that has
// reached it shows the effect of every request that has returned.
func (c *Client) Seen() int64 { return c.seen.Load() }

// Close ends the connection, and with it the client's watches.
func (c *Client) Close() {
	c.mu.Lock()
	c.closed = true
	if c.peer != nil {
		c.peer.Close()
	}
	c.mu.Unlock()
	c.serving.Wait()
}

// cancelGrace is how long a cancelled request may take to say how far it got.
const cancelGrace = 8 * time.Second

// ask makes one request. The reply may be meaningful beside an error.
func ask[Request, Reply any](ctx context.Context, c *Client, op wire.Op[Request, Reply], request Request) (Reply, error) {
	return askReporting[Request, Reply, wire.None](ctx, c, op, request, nil)
}

// askReporting is ask with progress reports. They come on the connection's own
// goroutine, so report must not wait for the client.
func askReporting[Request, Reply, Report any](ctx context.Context, c *Client, op wire.Op[Request, Reply], request Request, report func(Report)) (Reply, error) {
	peer, err := c.connect(ctx)
	if err != nil {
		var none Reply
		return none, err
	}
	return exchange(ctx, c, peer, op, request, report)
}

// exchange makes a request on one particular connection.
func exchange[Request, Reply, Report any](ctx context.Context, c *Client, peer *wire.Peer, op wire.Op[Request, Reply], request Request, report func(Report)) (result Reply, err error) {
	pending := peer.Ask(string(op), request, func(body []byte) {
		var r Report
		if report != nil && wire.Unmarshal(body, &r) == nil {
			report(r)
		}
	})
	defer pending.Abandon()
	reply, err := pending.Wait(ctx)
	if err != nil && reply.ID == 0 && ctx.Err() != nil {
		pending.Cancel()
		grace, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelGrace)
		defer stop()
		reply, err = pending.Wait(grace)
		if reply.ID == 0 {
			return result, ctx.Err()
		}
	}
	if errors.Is(err, wire.ErrClosed) {
		return result, model.Errorf(model.NoBrowser, "the hub went away, and nothing was sent: try again")
	}
	for seen := c.seen.Load(); reply.Seq > seen && !c.seen.CompareAndSwap(seen, reply.Seq); {
		seen = c.seen.Load()
	}
	switch raw := any(&result).(type) {
	case *json.RawMessage:
		*raw = reply.Body
	case *wire.Verbatim:
		*raw = wire.Verbatim(reply.Body)
	default:
		if broken := wire.Unmarshal(reply.Body, &result); broken != nil && len(reply.Body) > 0 {
			return result, fmt.Errorf("reading the hub's answer to %s: %w", op, broken)
		}
	}
	return result, err
}
