package bridge

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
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

// Sessions lists the sessions. A follower gets the same from own.Summaries.
func (c *Client) Sessions(ctx context.Context) ([]own.Summary, error) {
	return ask(ctx, c, wire.OpSessions, c.target)
}

// RenameSession gives the client's session, and its group, another name.
func (c *Client) RenameSession(ctx context.Context, name string, dryRun bool) error {
	_, err := ask(ctx, c, wire.OpRename, wire.RenameRequest{Target: c.target, Name: name, DryRun: dryRun})
	return err
}

// SetSite allows the client's session a site, or takes it away however it was given. It
// also answers a question about that site.
func (c *Client) SetSite(ctx context.Context, site string, allow bool) error {
	_, err := ask(ctx, c, wire.OpSetSite, wire.SiteRequest{Target: c.target, Site: site, Allow: allow})
	return err
}

// Finish ends the client's session: it closes the session's own tabs but those
// kept, and releases the adopted ones. Beside an error, the report says how far it got.
func (c *Client) Finish(ctx context.Context, how wire.Finish) (own.Report, error) {
	return ask(ctx, c, wire.OpFinish, wire.FinishRequest{Target: c.target, Finish: how})
}

// Borrow is Do with an Open intent for the client's session, without a step in
// the undo history: it is for tabs that are soon closed again.
func (c *Client) Borrow(ctx context.Context, open intent.Intent) (intent.Outcome, error) {
	return ask(ctx, c, wire.OpBorrow, wire.DoRequest{Target: c.target, Intent: open})
}

// Guide runs a guided adoption for the client's session, and returns the tab
// that the person lends. It waits as long as that takes; ending ctx cancels it.
// Progress may be nil, and must not wait for the client. Followers see the same
// in Notes.Adoptions.
func (c *Client) Guide(ctx context.Context, reason string, progress func(model.Adoption)) (model.TabID, error) {
	return askReporting(ctx, c, wire.OpGuide, wire.GuideRequest{Target: c.target, Reason: reason}, progress)
}

// Pick lends a tab, where it stands, to anyone's guided adoption. If the tab
// cannot be adopted, the error says why and it stays the candidate.
func (c *Client) Pick(ctx context.Context, adoption string, tab model.TabID) error {
	return c.steer(ctx, wire.SteerRequest{ID: adoption, Pick: tab})
}

// Wake wakes a guided adoption's sleeping candidate.
func (c *Client) Wake(ctx context.Context, adoption string) error {
	return c.steer(ctx, wire.SteerRequest{ID: adoption, Wake: true})
}

// CancelAdoption cancels anyone's guided adoption.
func (c *Client) CancelAdoption(ctx context.Context, adoption string) error {
	return c.steer(ctx, wire.SteerRequest{ID: adoption, Cancel: true})
}

func (c *Client) steer(ctx context.Context, request wire.SteerRequest) error {
	_, err := ask(ctx, c, wire.OpSteer, request)
	return err
}

// Answer answers one of Notes.Prompts.
func (c *Client) Answer(ctx context.Context, prompt string, allow bool) error {
	_, err := ask(ctx, c, wire.OpAnswer, wire.AnswerRequest{ID: prompt, Allow: allow})
	return err
}
