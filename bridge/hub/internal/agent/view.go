package agent

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/query"
)

// fillView adds the agent's tabs to a view.
func (a *Agent) fillView(tx *browsers.Tx, m *model.Browser, view *wire.AgentView) {
	state := a.state.In(tx)
	view.Session = state.session
	view.Tabs = []wire.AgentTab{}
	for _, t := range own.Held(m, state.session) {
		view.Tabs = append(view.Tabs, a.row(tx, m, t))
		state.known[t.ID] = true
	}
	if current := own.Current(m, state.session); current != 0 {
		view.Current = &current
	}
}

// list returns the agent's tabs and all the others that it may list, or those that match a query.
func (a *Agent) list(ctx context.Context, b *browsers.Browser, text string) (view wire.AgentView, err error) {
	q, err := query.Parse(text)
	if err != nil {
		return view, err
	}
	c, err := a.connFor(ctx, b, q)
	if err != nil {
		return view, err
	}
	a.service.registry.Do(func(tx *browsers.Tx) {
		m := c.Mirror(tx)
		a.fillView(tx, m, &view)
		visible := a.listedTabs(tx, c)
		matches := q.Matcher(visible, time.Now())
		for t := range visible.Tabs() {
			if !own.Holds(m, view.Session, t.ID) && matches(t) {
				view.Others = append(view.Others, a.row(tx, m, t))
			}
		}
		// A tab whose title is hidden matches no query, so that a guess says nothing.
		view.Tabs = slices.DeleteFunc(view.Tabs, func(row wire.AgentTab) bool {
			t := visible.Tab(row.ID)
			return text != "" && (t == nil || !matches(t))
		})
	})
	return view, nil
}

// connFor returns a browser's connection, once the text that a query needs has been read.
func (a *Agent) connFor(ctx context.Context, b *browsers.Browser, q query.Query) (*browsers.Conn, error) {
	c, err := a.service.registry.FindOne(ctx, b.ID)
	if err == nil && len(q.Phrases()) > 0 {
		a.service.texts.Refresh(ctx, []*browsers.Conn{c})
	}
	return c, err
}

func (a *Agent) row(tx *browsers.Tx, m *model.Browser, t *model.Tab) wire.AgentTab {
	row := wire.AgentTab{
		ID:          t.ID,
		Status:      t.Status,
		Muted:       t.MutedInfo.Muted,
		Adopted:     m.Notes.Claims[t.ID].Adopted,
		SiteAllowed: a.siteAllowed(tx, m, t.Address()),
	}
	switch {
	case a.access(tx, m, subjectOf(t)) >= listed:
		row.Title = t.Text().Title
		row.URL = t.Text().URL
	case t.Address() == "":
		row.Status = "loading"
	case t.Address() == "about:blank":
		row.URL = t.Address()
	default:
		// A redirect can leave a name in the title, or a token in the URL.
		row.URL = own.Origin(t.Address())
	}
	if a.Level != wire.OwnTabs {
		row.Window = t.WindowID
		row.Pinned = t.Pinned
		if g := m.Groups[t.GroupID]; g != nil {
			row.Group = g.ID
			row.GroupTitle = model.Clean(g.Title)
		}
	}
	return row
}
