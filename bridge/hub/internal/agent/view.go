package agent

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// fillView adds the agent's tabs to a view, and with others all the rest that it may list.
func (a *Agent) fillView(tx *browsers.Tx, m *model.Browser, view *wire.AgentView, others bool) {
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
	if !others {
		return
	}
	for t := range m.Tabs() {
		if !own.Holds(m, state.session, t.ID) && a.access(tx, m, subjectOf(t)) >= listed {
			view.Others = append(view.Others, a.row(tx, m, t))
		}
	}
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
