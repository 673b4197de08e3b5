package bridge

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Suggest proposes groups by topic, for each browser. It changes nothing; Suggestion.Intent makes them.
func (c *Client) Suggest(ctx context.Context, what wire.Suggest) ([]wire.Suggestion, error) {
	return ask(ctx, c, wire.OpSuggest, wire.SuggestRequest{Target: c.target, Suggest: what})
}

// Switch goes to a group, a named window or a stash, or with "-" to the project before.
func (c *Client) Switch(ctx context.Context, to wire.SwitchRequest, progress func(intent.Progress)) (intent.Outcome, error) {
	to.Target = c.target
	return askReporting(ctx, c, wire.OpSwitch, to, progress)
}

// Stashes returns the stashes that are put away. Those who follow the browsers learn of them too.
func (c *Client) Stashes(ctx context.Context) ([]model.Stash, error) {
	return ask(ctx, c, wire.OpStashes, wire.None{})
}
