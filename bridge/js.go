package bridge

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// IsAgent reports whether the hub holds the client to an agent's limits.
func (c *Client) IsAgent() bool { return c.agent != nil }

// Session is the name that As, or the agent, gave the client.
func (c *Client) Session() string {
	if c.IsAgent() {
		return c.agent.Session
	}
	return c.target.Session
}

// JS runs code in the JavaScript that the hub keeps for the client's session, for the
// usual time if timeout is zero. Log is given each line that console.log writes. It may
// be nil, and must not wait for the client.
func (c *Client) JS(ctx context.Context, code string, timeout time.Duration, log func(string)) (wire.JSResult, error) {
	return askReporting(ctx, c, wire.OpJS, wire.JSRequest{Target: c.target, Code: code, Timeout: timeout}, log)
}

// ResetJS drops the bindings and watches of that JavaScript, and waits for the calls that
// it has sent. If ctx ends first, the reset goes on in the hub.
func (c *Client) ResetJS(ctx context.Context) (wire.JSReset, error) {
	return ask(ctx, c, wire.OpJSReset, c.target)
}

// ReportJS tells the hub how the reset of JavaScript that uses this client stands.
func (c *Client) ReportJS(ctx context.Context, draining, failures []string) error {
	_, err := ask(ctx, c, wire.OpJSReport, wire.JSCleanup{Session: c.Session(), Draining: draining, Failures: failures})
	return err
}

// JSStatus lists the JavaScript sessions, and the resets that are not over.
func (c *Client) JSStatus(ctx context.Context) (wire.JSStatus, error) {
	return ask(ctx, c, wire.OpJSStatus, wire.None{})
}
