package page

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

func (a *Attachment) command(method string, params any) wire.NativeCall {
	if params == nil {
		params = struct{}{}
	}
	return wire.NativeCall{Method: "debugger.sendCommand", Args: []any{debuggee{Tab: a.tab}, method, params}}
}

func (a *Attachment) send(method string, params any) *wire.Pending {
	return a.conn.Ask(wire.ExtCall, a.command(method, params))
}

// awaitAttached waits until the debugger is on the tab.
func (a *Attachment) awaitAttached(ctx context.Context) error {
	select {
	case <-a.attached:
		return explainFailure(ctx, a.conn, a.tab, a.refusal)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// query sends a command that any live page answers at once.
func (a *Attachment) query(ctx context.Context, method string, params, result any) error {
	reply, err := runner.Wait(ctx, a.send(method, params), AnswerTime)
	if err != nil {
		return explainFailure(ctx, a.conn, a.tab, err)
	}
	return wire.Unmarshal(reply.Body, result)
}

// Ping makes sure that the page answers, and returns the id of its top frame.
func (a *Attachment) Ping(ctx context.Context) (string, error) {
	if err := a.awaitAttached(ctx); err != nil {
		return "", err
	}
	var frameTree json.RawMessage
	err := a.query(ctx, "Page.getFrameTree", nil, &frameTree)
	return a.noteTopFrame(frameTree), err
}

// Run sends a command that a client asked for, which may take its time. Timeout is
// the client's, or zero.
func (a *Attachment) Run(ctx context.Context, timeout time.Duration, method string, params, result any) error {
	reply, err := native.Forward(ctx, a.conn, a.command(method, params), timeout)
	switch {
	case err == nil:
		return wire.Unmarshal(reply, result)
	case closedDuring(ctx, a.conn, a.tab, err):
		return tabClosed(a.tab)
	}
	return chromeerr.Unwrap(err)
}

// RunAll sends commands that are all of one method without waiting in between.
func (a *Attachment) RunAll(ctx context.Context, method string, params []map[string]any) (err error) {
	var sent []*wire.Pending
	for _, p := range params {
		sent = append(sent, a.send(method, p))
	}
	for _, pending := range sent {
		if err == nil {
			_, err = runner.Wait(ctx, pending, wire.CallTimeout)
		}
		pending.Abandon()
	}
	return err
}
