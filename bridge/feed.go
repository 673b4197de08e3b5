package bridge

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// Update is a new snapshot, or the events since the update before.
type Update = wire.Update

// Next waits for the next update of every browser's state. Give its events, in
// order, to the Apply of the latest snapshot. The first update is a snapshot,
// and so is the one after a break, after falling behind, after a browser comes
// or goes, or when fresh is set. One goroutine of a connection may call Next.
//
// After an error the state is stale: call Next again shortly to reconnect.
func (c *Client) Next(ctx context.Context, fresh bool) (Update, error) {
	return ask(ctx, c, wire.OpFollow, wire.FollowRequest{Fresh: fresh})
}
