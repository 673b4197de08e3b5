package bridge

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// Find searches the open, saved, closed, bookmarked and visited pages. It needs no browser.
func (c *Client) Find(ctx context.Context, search wire.Search) (wire.Found, error) {
	return ask(ctx, c, wire.OpFind, wire.FindRequest{Target: c.target, Search: search})
}

// Reopen shows the first of some results of Find, and opens where they were those that are not open.
func (c *Client) Reopen(ctx context.Context, refs []string, dryRun bool, progress func(intent.Progress)) (intent.Outcome, error) {
	return askReporting(ctx, c, wire.OpReopen, wire.ReopenRequest{Target: c.target, Refs: refs, DryRun: dryRun}, progress)
}

// SearchText answers a query's text: terms for the open tabs, or with saved not nil for the
// tabs of that layout.Layout.Browser. Again is as in wire.Search.
func (c *Client) SearchText(ctx context.Context, q query.Query, saved *model.Browser, again bool) (query.Hits, error) {
	request := wire.SearchRequest{Target: c.target, Phrases: q.Phrases(), Again: again}
	if len(request.Phrases) == 0 {
		return query.Hits{}, nil
	}
	if saved != nil {
		request.Pages = map[model.TabID]string{}
		for t := range saved.Tabs() {
			request.Pages[t.ID] = t.URL
		}
	}
	return ask(ctx, c, wire.OpSearchText, request)
}

// KnownText returns a page's text as it was last read, which may be before its tab went to sleep.
func (c *Client) KnownText(ctx context.Context, tab model.TabID) (wire.KnownText, error) {
	return ask(ctx, c, wire.OpKnownText, wire.PageRequest{Target: c.target, Tab: tab})
}

// Index loads the sleeping tabs that might match a query and whose text is not known, a few at
// a time, and puts them back to sleep.
func (c *Client) Index(ctx context.Context, query string, dryRun bool, progress func(intent.Progress)) (intent.Outcome, error) {
	return askReporting(ctx, c, wire.OpIndex, wire.TabsRequest{Target: c.target, Query: query, DryRun: dryRun}, progress)
}

// Forget removes pages from all that tabtiller has recorded by itself.
func (c *Client) Forget(ctx context.Context, what wire.Forget) (wire.Forgotten, error) {
	return ask(ctx, c, wire.OpForget, what)
}

// OnUnsearched returns a client of the same connection whose listings call report, before they
// return, when a text: term met tabs whose text is not known. Report must not wait for the client.
func (c *Client) OnUnsearched(report func(wire.Unsearched)) *Client {
	reporting := *c
	reporting.unsearched = report
	return &reporting
}
