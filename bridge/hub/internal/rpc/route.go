// Package rpc serves one client's requests: it finds each op's handler, runs it on a
// goroutine of its own, and lets the client cancel it. It knows nothing of tabs.
package rpc

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Request is one thing that a client has asked. Its context ends when the client
// cancels it or goes away.
type Request struct {
	context.Context
	// Client is nil for work that the hub does by itself.
	Client *Client
	id     int64
}

// Internal returns a request for work that no client has asked for.
func Internal(ctx context.Context) Request { return Request{Context: ctx} }

// Progress tells the client how its request is going. It never blocks.
func (r Request) Progress(report any) {
	if r.Client != nil {
		_ = r.Client.peer.Send(wire.Header{ID: r.id, Op: wire.OpProgress}, report) // One that has gone needs no news.
	}
}

// Route is an op with its handler.
type Route struct {
	op     string
	handle func(Request, []byte) (any, error)
}

// Handle routes an op to a handler of its types.
func Handle[In, Out any](op wire.Op[In, Out], handler func(Request, In) (Out, error)) Route {
	return route(string(op), handler)
}

// HandleEncoded is Handle for a reply that refers to the mirror, and so has to be
// encoded before the lock is released.
func HandleEncoded[In, Out any](op wire.Op[In, Out], handler func(Request, In) (wire.Verbatim, error)) Route {
	return route(string(op), handler)
}

func route[In, Out any](op string, handler func(Request, In) (Out, error)) Route {
	return Route{op, func(r Request, body []byte) (any, error) {
		var in In
		if err := wire.Unmarshal(body, &in); err != nil {
			return nil, model.Errorf(model.Usage, "a %s request cannot be read: %v", op, err)
		}
		return handler(r, in)
	}}
}

// Table is the routes that a client can reach.
type Table map[string]Route

// NewTable returns a table of routes. Two for one op are a programming error.
func NewTable(routes ...Route) Table {
	table := Table{}
	for _, r := range routes {
		if _, taken := table[r.op]; taken {
			panic("two routes for " + r.op)
		}
		table[r.op] = r
	}
	return table
}
