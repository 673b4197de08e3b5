package bridge

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Selection names tabs by id or by a query.
type Selection struct {
	Tabs  []model.TabID
	Query string
	// DryRun only says which tabs it would be.
	DryRun bool
}

func (c *Client) selecting(s Selection) wire.TabsRequest {
	return wire.TabsRequest{Target: c.target, Tabs: s.Tabs, Query: s.Query, DryRun: s.DryRun}
}

// Adopt lends tabs to the client's session where they stand, and returns those
// that it adopted. Each must answer a read-only probe.
func (c *Client) Adopt(ctx context.Context, tabs Selection) ([]model.TabID, error) {
	return ask(ctx, c, wire.OpAdopt, c.selecting(tabs))
}

// Release gives tabs back to the person, and returns those that it released.
func (c *Client) Release(ctx context.Context, tabs Selection) ([]model.TabID, error) {
	return ask(ctx, c, wire.OpRelease, c.selecting(tabs))
}
