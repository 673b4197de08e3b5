package js

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// The hub has other ops for an agent's tabs and session than for the person's.

// loadTime is how long an opened tab may take to load.
const loadTime = 30 * time.Second

func agentTabs(ctx context.Context, c *bridge.Client) ([]wire.AgentTab, error) {
	view, err := c.Act(ctx, wire.Act{Verb: wire.ListTabs})
	return append(append([]wire.AgentTab{}, view.Tabs...), view.Others...), err
}

func (a *api) list(ctx context.Context, p params) (any, error) {
	c := a.client()
	switch {
	case !c.IsAgent():
		return c.List(ctx, "tabs", p.Query)
	case p.Query != "":
		return nil, model.Errorf(model.Usage, "an agent's browser.tabs.list takes no query: filter its result")
	}
	return agentTabs(ctx, c)
}

func (a *api) get(ctx context.Context, p params) (any, error) {
	c := a.client()
	if c.IsAgent() {
		tabs, err := agentTabs(ctx, c)
		if i := slices.IndexFunc(tabs, func(t wire.AgentTab) bool { return t.ID == p.Tab }); i >= 0 {
			return tabs[i], nil
		}
		return nil, cmp.Or(err, model.Errorf(model.NotOwned, "the session does not hold a tab %d", p.Tab))
	}
	tabs, err := c.Tabs(ctx, "")
	if i := slices.IndexFunc(tabs, func(t wire.TabRow) bool { return t.ID == p.Tab }); i >= 0 {
		return &tabs[i], nil
	}
	return nil, cmp.Or(err, model.NoTab(p.Tab))
}

func (a *api) open(ctx context.Context, p params) (any, error) {
	c := a.client()
	if c.IsAgent() {
		view, err := c.Act(ctx, wire.Act{Verb: wire.OpenTab, URL: p.URL, Activate: p.Activate, Wait: loadTime})
		return view.Tab, err
	}
	urls := []string{cmp.Or(p.URL, "about:blank")}
	outcome, err := c.Do(ctx, intent.Intent{Kind: intent.Open, URLs: urls, Background: !p.Activate, WaitLoad: loadTime}, nil)
	if err != nil || len(outcome.Tabs) == 0 {
		return nil, cmp.Or(err, model.Errorf(model.Failed, "no tab was opened for %.200q", p.URL))
	}
	return outcome.Tabs[0], nil
}

func (a *api) release(ctx context.Context, p params) (any, error) {
	c := a.client()
	if c.IsAgent() {
		return c.Act(ctx, wire.Act{Verb: wire.ReleaseTab, Tab: p.Tab})
	}
	return c.Release(ctx, bridge.Selection{Tabs: []model.TabID{p.Tab}})
}

func (a *api) name(ctx context.Context, p params) (any, error) {
	c := a.client()
	if c.IsAgent() {
		return c.Act(ctx, wire.Act{Verb: wire.NameSession, Text: p.Name})
	}
	return nil, c.RenameSession(ctx, p.Name, false)
}

func (a *api) finish(ctx context.Context, p params) (any, error) {
	c := a.client()
	if c.IsAgent() {
		view, err := c.Act(ctx, wire.Act{Verb: wire.FinishWork, Keep: p.Keep})
		return view.Report, err
	}
	sessions, err := c.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	if len(p.Keep) > 0 || slices.ContainsFunc(sessions, func(s own.Summary) bool { return s.Name == c.Session() }) {
		return c.Finish(ctx, wire.Finish{Keep: p.Keep})
	}
	// The session holds no tab, so its watches are all that it has.
	var failures error
	for _, id := range a.watches.ids() {
		failures = errors.Join(failures, a.watches.close(ctx, id))
	}
	return own.NewReport(), failures
}
