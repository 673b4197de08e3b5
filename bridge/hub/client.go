package hub

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Limits on clients, far above real use.
const (
	maxClients  = 256
	maxRequests = 1024 // at once, for each client
)

// client is one connection from a UI, a command or an agent.
type client struct {
	peer *wire.Peer
	// ctx ends with the connection.
	ctx      context.Context
	requests map[int64]context.CancelFunc
	feed     feed
	// agent is set once the client has declared itself one. Only its routes can be reached from then on.
	agent *agent
}

// request is one thing that a client has asked. Its context ends when the
// client cancels it or goes away.
type request struct {
	context.Context
	client *client
	id     int64
}

// progress tells the client how its request is going.
func (r request) progress(report any) {
	if r.client != nil {
		_ = r.client.peer.Send(wire.Header{ID: r.id, Op: wire.OpProgress}, report) // One that has gone needs no news.
	}
}

type route func(r request, body []byte) (any, error)

// handle routes an op to its handler, which runs on a goroutine of its own.
func handle[Request, Reply any](h *Hub, op wire.Op[Request, Reply], handler func(request, Request) (Reply, error)) {
	handleEncoded(h, op, handler)
}

// handleEncoded is handle for a reply that refers to the mirror, and so has to
// be encoded while mu is held.
func handleEncoded[Request, Reply, Encoded any](h *Hub, op wire.Op[Request, Reply], handler func(request, Request) (Encoded, error)) {
	h.routes[string(op)] = decoding(op, handler)
}

func decoding[Request, Reply, Encoded any](op wire.Op[Request, Reply], handler func(request, Request) (Encoded, error)) route {
	return func(r request, body []byte) (any, error) {
		var decoded Request
		if err := json.Unmarshal(body, &decoded); err != nil {
			return nil, model.Errorf(model.Usage, "a %s request cannot be read: %v", op, err)
		}
		return handler(r, decoded)
	}
}

// handler returns the handler that an op has now, for another to call.
func handler[Request, Reply any](h *Hub, op wire.Op[Request, Reply]) func(request, Request) (Reply, error) {
	inner := h.routes[string(op)]
	return func(r request, req Request) (reply Reply, err error) {
		body, err := json.Marshal(req)
		if err != nil {
			return reply, err
		}
		result, err := inner(r, body)
		reply, _ = result.(Reply)
		return reply, err
	}
}

// wrap puts a handler around the one that an op has.
func wrap[Request, Reply any](h *Hub, op wire.Op[Request, Reply], around func(request, Request, func(Request) (Reply, error)) (Reply, error)) {
	inner := handler(h, op)
	handle(h, op, func(r request, req Request) (Reply, error) {
		return around(r, req, func(req Request) (Reply, error) { return inner(r, req) })
	})
}

func (h *Hub) serveClient(peer *wire.Peer) {
	ctx, leave := context.WithCancel(h.ctx)
	c := &client{peer: peer, ctx: ctx, requests: map[int64]context.CancelFunc{}}
	var refusal error
	h.locked(func() {
		if len(h.clients) < maxClients {
			h.clients[c] = true
		} else {
			refusal = model.Errorf(model.LimitExceeded, "the hub has %d clients, which is its limit: close some", maxClients)
		}
	})
	var patience time.Duration
	if refusal != nil {
		patience = time.Second
	}
	var handlers sync.WaitGroup
	_ = peer.Serve(patience, func(header wire.Header, body []byte) { // However it ends, the client has left.
		r, err := h.admit(c, header)
		if refusal != nil {
			err = refusal
		}
		if err != nil {
			h.reply(c, header.ID, nil, err)
		} else if r.Context != nil {
			handlers.Go(func() { h.answer(r, header.Op, body) })
		}
	})
	leave()
	handlers.Wait()
	h.locked(func() {
		delete(h.clients, c)
		h.lastLeft = time.Now()
		for _, hook := range h.hooks.clientLeft {
			hook(c)
		}
	})
}

// admit registers a request. It returns none for a message that needs no answer.
func (h *Hub) admit(c *client, header wire.Header) (request, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	cancel, known := c.requests[header.ID]
	switch {
	case known && header.Op == wire.OpCancel:
		cancel()
	case known || header.ID == 0 || header.Op == wire.OpCancel:
	case c.agent != nil && c.agent.routes[header.Op] == nil:
		return request{}, model.Errorf(model.NotOwned, "this agent has not been allowed to use %.40q", header.Op)
	case c.agent == nil && h.routes[header.Op] == nil:
		return request{}, model.Errorf(model.Usage, "this hub (%s) does not know %.40q: `tabtiller bridge stop` makes way for a newer one", wire.Version(), header.Op)
	case len(c.requests) >= maxRequests:
		return request{}, model.Errorf(model.LimitExceeded, "this client has %d requests waiting, which is the limit", maxRequests)
	default:
		ctx, cancel := context.WithCancel(c.ctx)
		c.requests[header.ID] = cancel
		return request{ctx, c, header.ID}, nil
	}
	return request{}, nil
}

func (h *Hub) answer(r request, op string, body []byte) {
	defer func() {
		// One request's fault must not end everyone's watches and backups.
		if fault := recover(); fault != nil {
			h.Log.Error("a request panicked", "op", op, "stack", string(debug.Stack()))
			h.reply(r.client, r.id, nil, fmt.Errorf("the hub failed at this request (%v): see %s", fault, h.Paths.Log()))
		}
	}()
	routes := h.routes
	h.locked(func() {
		if r.client.agent != nil {
			routes = r.client.agent.routes
		}
	})
	var result any
	err := model.Errorf(model.NotOwned, "this connection has become an agent's")
	if serve := routes[op]; serve != nil {
		result, err = serve(r, body)
	}
	h.reply(r.client, r.id, result, err)
}

func (h *Hub) reply(c *client, id int64, result any, err error) {
	header := wire.Header{ID: id, Error: model.AsError(err)}
	h.locked(func() {
		header.Seq = h.seq
		if cancel := c.requests[id]; cancel != nil {
			cancel()
			delete(c.requests, id)
		}
	})
	if h.ctx.Err() != nil {
		// The hub is leaving, and its going is the answer: the outcome is unknown.
		return
	}
	if err := c.peer.Send(header, result); err != nil {
		header.Error = model.AsError(err)
		_ = c.peer.Send(header, nil) // If this fails too, the client has gone.
	}
}
