package rpc

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// maxRequests is how many requests one client may have waiting, far above real use.
const maxRequests = 1024

// Server is what all clients share.
type Server struct {
	Routes Table
	Log    *slog.Logger
	// LogPath is where to send someone whose request has panicked.
	LogPath string
	// Seq returns the count of published changes that each reply carries.
	Seq func() int64
}

// Client is one connection from a UI, a command or an agent.
type Client struct {
	server *Server
	peer   *wire.Peer
	// restricted, once it is set, replaces the server's routes.
	restricted atomic.Pointer[Table]
	// agent is the id of the agent that it has declared itself to be.
	agent atomic.Pointer[string]

	// mu guards cancels, and nothing else is done while it is held.
	mu      sync.Mutex
	cancels map[int64]context.CancelFunc
}

// NewClient returns the client at the other end of a connection.
func (s *Server) NewClient(peer *wire.Peer) *Client {
	return &Client{server: s, peer: peer, cancels: map[int64]context.CancelFunc{}}
}

// Restrict leaves the client only these routes, for good.
func (c *Client) Restrict(routes Table) { c.restricted.Store(&routes) }

// SetAgent notes the id of the agent that the client is.
func (c *Client) SetAgent(id string) { c.agent.Store(&id) }

// Agent returns what SetAgent was given, if it was called.
func (c *Client) Agent() (id string, ok bool) {
	if id := c.agent.Load(); id != nil {
		return *id, true
	}
	return "", false
}

// Refuse answers a connection's requests with an error, and soon ends it.
func Refuse(peer *wire.Peer, refusal error) {
	_ = peer.Serve(time.Second, func(header wire.Header, _ []byte) { // However it ends, the client has left.
		_ = peer.Send(wire.Header{ID: header.ID, Error: model.AsError(refusal)}, nil)
	})
}

// Serve answers the client until it leaves, and returns when its handlers have. Hub
// is the hub's own context.
func (c *Client) Serve(hub context.Context) {
	ctx, leave := context.WithCancel(hub)
	var handlers sync.WaitGroup
	defer handlers.Wait()
	defer leave()
	_ = c.peer.Serve(0, func(header wire.Header, body []byte) { // However it ends, the client has left.
		r, err := c.admit(ctx, header)
		if err != nil {
			c.reply(hub, header.ID, nil, err)
		} else if r.Client != nil {
			handlers.Go(func() {
				result, err := c.answer(r, header.Op, body)
				c.reply(hub, r.id, result, err)
			})
		}
	})
}

// admit registers a request. It returns a zero one for a message that needs no answer.
func (c *Client) admit(ctx context.Context, header wire.Header) (Request, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cancel, known := c.cancels[header.ID]
	switch {
	case known && header.Op == wire.OpCancel:
		cancel()
	case known || header.ID == 0 || header.Op == wire.OpCancel:
	case len(c.cancels) >= maxRequests:
		return Request{}, model.Errorf(model.LimitExceeded, "this client has %d requests waiting, which is the limit", maxRequests)
	default:
		ctx, c.cancels[header.ID] = context.WithCancel(ctx)
		return Request{ctx, c, header.ID}, nil
	}
	return Request{}, nil
}

func (c *Client) answer(r Request, op string, body []byte) (result any, err error) {
	defer func() {
		// One request's fault must not end everyone's watches and backups.
		if fault := recover(); fault != nil {
			c.server.Log.Error("a request panicked", "op", op, "stack", string(debug.Stack()))
			result = nil
			err = fmt.Errorf("the hub failed at this request (%v): see %s", fault, c.server.LogPath)
		}
	}()
	found, err := c.route(op)
	if err != nil {
		return nil, err
	}
	return found.handle(r, body)
}

func (c *Client) route(op string) (Route, error) {
	if restricted := c.restricted.Load(); restricted != nil {
		found, ok := (*restricted)[op]
		if !ok {
			return found, model.Errorf(model.NotOwned, "this agent has not been allowed to use %.40q", op)
		}
		return found, nil
	}
	found, ok := c.server.Routes[op]
	if !ok {
		const advice = "`tabtiller bridge stop` makes way for a newer one"
		return found, model.Errorf(model.Usage, "this hub (%s) does not know %.40q: %s", wire.Version(), op, advice)
	}
	return found, nil
}

func (c *Client) reply(hub context.Context, id int64, result any, err error) {
	c.mu.Lock()
	if cancel := c.cancels[id]; cancel != nil {
		cancel()
		delete(c.cancels, id)
	}
	c.mu.Unlock()
	if hub.Err() != nil {
		// The hub is leaving, and its going is the answer: the outcome is unknown.
		return
	}
	header := wire.Header{ID: id, Error: model.AsError(err), Seq: c.server.Seq()}
	if err := c.peer.Send(header, result); err != nil {
		header.Error = model.AsError(err)
		_ = c.peer.Send(header, nil) // If this fails too, the client has gone.
	}
}
