package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Peek answers an agent's wire.OpPeek.
func (a *Agent) Peek(r rpc.Request, req wire.PageRequest) (wire.Page, error) {
	return readPage(r, a, &req, func() (wire.Page, error) { return a.service.pages.Peek(r, req) })
}

// Eval answers an agent's wire.OpEval.
func (a *Agent) Eval(r rpc.Request, req wire.EvalRequest) (wire.Evaluation, error) {
	return readPage(r, a, &req.PageRequest, func() (wire.Evaluation, error) { return a.service.sessions.Eval(r, req) })
}

// readPage holds a request to the agent's limits, and then calls read. The tab is
// checked before and after, and the page itself confirms its origin, so no navigation
// in between can slip by.
func readPage[Reply any](ctx context.Context, a *Agent, req *wire.PageRequest, read func() (Reply, error)) (none Reply, err error) {
	b, target, err := a.enter(ctx)
	if err != nil {
		return none, err
	}
	req.Target = target
	if a.Level == wire.All {
		return read()
	}
	registry := a.service.registry
	registry.Do(func(tx *browsers.Tx) { req.Origin, err = a.readableOrigin(tx, b.Mirror(tx), req.Tab) })
	if err != nil {
		return none, err
	}
	reply, err := read()
	if err != nil {
		return none, a.redactFailure(b, req.Tab, err)
	}
	registry.Do(func(tx *browsers.Tx) {
		if m := b.Mirror(tx); m.Tab(req.Tab) != nil {
			_, err = a.heldTab(tx, m, req.Tab)
		}
	})
	if err != nil {
		return none, err
	}
	return reply, nil
}

// redactFailure returns the failure of a read without what it says of a page that the
// tab has gone to since.
func (a *Agent) redactFailure(b *browsers.Browser, id model.TabID, err error) error {
	var refusal error
	a.service.registry.Do(func(tx *browsers.Tx) {
		if m := b.Mirror(tx); m.Tab(id) != nil {
			_, refusal = a.readableOrigin(tx, m, id)
		}
	})
	if model.CodeOf(err) == model.NotReadable {
		err = model.Unreadable(fmt.Sprintf("tab %d", id), model.Reason(err))
	}
	return cmp.Or(refusal, err)
}

// The three methods below are for an agent that is allowed everything.

// Call answers an agent's wire.OpCall.
func (a *Agent) Call(r rpc.Request, req wire.CallRequest) (result json.RawMessage, err error) {
	_, req.Target, err = a.enter(r)
	if err != nil {
		return nil, err
	}
	return a.service.sessions.Call(r, req)
}

// CDP answers an agent's wire.OpCDP.
func (a *Agent) CDP(r rpc.Request, req wire.CDPRequest) (result json.RawMessage, err error) {
	_, req.Target, err = a.enter(r)
	if err != nil {
		return nil, err
	}
	return a.service.sessions.CDP(r, req)
}

// Presence answers an agent's wire.OpPresence.
func (a *Agent) Presence(r rpc.Request, req wire.PresenceRequest) (result []wire.Presence, err error) {
	_, req.Target, err = a.enter(r)
	if err != nil {
		return nil, err
	}
	return a.service.calls.Presence(r, req)
}
