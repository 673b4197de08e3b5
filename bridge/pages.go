package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Peek reads a tab's page without showing it, waking it or attaching the debugger.
func (c *Client) Peek(ctx context.Context, tab model.TabID) (wire.Page, error) {
	return c.PeekAt(ctx, tab, "")
}

// PeekAt is Peek, but SITE_NOT_ALLOWED unless the document has this origin.
func (c *Client) PeekAt(ctx context.Context, tab model.TabID, origin string) (wire.Page, error) {
	return ask(ctx, c, wire.OpPeek, wire.PageRequest{Target: c.target, Tab: tab, Origin: origin})
}

// Eval runs JavaScript in a page's main world, as its console would, and awaits
// the result. An exception is a BROWSER_ERROR. Deadlines work as for Call.
func (c *Client) Eval(ctx context.Context, tab model.TabID, expression string) (wire.Evaluation, error) {
	return c.EvalAt(ctx, tab, "", expression)
}

// EvalAt is Eval, but runs only in a document of this origin, however the tab
// navigates meanwhile. Anywhere else it is SITE_NOT_ALLOWED.
func (c *Client) EvalAt(ctx context.Context, tab model.TabID, origin, expression string) (wire.Evaluation, error) {
	page := wire.PageRequest{Target: c.target, Tab: tab, Origin: origin}
	return ask(ctx, c, wire.OpEval, wire.EvalRequest{PageRequest: page, Expression: expression, Timeout: timeLeft(ctx)})
}

// Drive does one action in a page: it takes a snapshot or a screenshot, clicks, fills, presses
// a key, navigates, waits or answers a dialog. It does not show the tab.
func (c *Client) Drive(ctx context.Context, action wire.Drive) (wire.Driven, error) {
	return ask(ctx, c, wire.OpDrive, wire.DriveRequest{Target: c.target, Drive: action})
}

// CDP sends one DevTools protocol command to a tab. Params may be nil.
// Deadlines work as for Call.
func (c *Client) CDP(ctx context.Context, tab model.TabID, method string, params any) (json.RawMessage, error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, fmt.Errorf("the parameters of %s: %w", method, err)
	}
	return ask(ctx, c, wire.OpCDP, wire.CDPRequest{Target: c.target, Tab: tab, Method: method, Params: encoded, Timeout: timeLeft(ctx)})
}

// Presence says whether each browser has a method or an event, and with which permissions.
func (c *Client) Presence(ctx context.Context, name string) ([]wire.Presence, error) {
	return ask(ctx, c, wire.OpPresence, wire.PresenceRequest{Target: c.target, Name: name})
}

// Activity lists every client's watches, and the debugger's attachments.
func (c *Client) Activity(ctx context.Context) (wire.Activity, error) {
	return ask(ctx, c, wire.OpActivity, c.target)
}

// timeLeft is the time until ctx's deadline, or zero if it has none.
func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(time.Until(deadline), 1)
	}
	return 0
}
