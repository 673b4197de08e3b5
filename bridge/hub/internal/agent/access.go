package agent

import (
	"fmt"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// access is how much an agent may know of something. Each level includes those before it.
type access int

const (
	// hidden is nothing, not even that it exists.
	hidden access = iota
	// originOnly is that the tab exists, and the origin of its page.
	originOnly
	// listed is its title, its address, where it stands, and its events.
	listed
	// readable is its page too.
	readable
)

// subject is what an agent might be shown: a tab at an address, or with no tab a window.
type subject struct {
	tab       model.TabID
	address   string
	incognito bool
}

func subjectOf(t *model.Tab) subject { return subject{t.ID, t.Address(), t.Incognito} }

// access is the one function that says how much of a tab or a window an agent may see.
func (a *Agent) access(tx *browsers.Tx, m *model.Browser, of subject) access {
	held := own.Holds(m, a.state.In(tx).session, of.tab)
	switch {
	case a.Level == wire.All, held && a.siteAllowed(tx, m, of.address):
		return readable
	case a.Level == wire.Organize && (held || !of.incognito):
		return listed
	case held:
		return originOnly
	}
	return hidden
}

// siteAllowed reports whether the person lets the agent use the page at an address.
func (a *Agent) siteAllowed(tx *browsers.Tx, m *model.Browser, address string) bool {
	return a.Level == wire.All || own.Allowed(m, a.state.In(tx).session, a.sites, address)
}

// heldTab returns a tab of the agent's session. Of any other it does not even say
// whether it exists.
func (a *Agent) heldTab(tx *browsers.Tx, m *model.Browser, id model.TabID) (*model.Tab, error) {
	t, state := m.Tab(id), a.state.In(tx)
	switch {
	case t != nil && own.Holds(m, state.session, id):
		return t, nil
	case t == nil && state.known[id]:
		return nil, model.NoTab(id)
	}
	const advice = "request_tab asks the person for one of theirs"
	return nil, model.Errorf(model.NotOwned, "this session does not hold tab %d: %s", id, advice)
}

// readableOrigin returns the origin at which the agent may read one of its tabs now.
func (a *Agent) readableOrigin(tx *browsers.Tx, m *model.Browser, id model.TabID) (string, error) {
	t, err := a.heldTab(tx, m, id)
	if err != nil {
		return "", err
	}
	if t.Address() == "" {
		return "", model.Unreadable(fmt.Sprintf("tab %d", id), "it is still loading")
	}
	origin := own.Origin(t.Address())
	if a.access(tx, m, subjectOf(t)) < readable {
		if err := a.refusal(tx, m, t.Address()); err != nil {
			return "", err
		}
		const advice = "request_site asks them for an http(s) site"
		return "", model.Errorf(model.SiteNotAllowed,
			"tab %d is at %s, which the person has not allowed this session: %s", id, origin, advice)
	}
	return origin, nil
}
