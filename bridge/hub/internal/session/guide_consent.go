package session

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/model"
)

// observeGuide takes an event about tabs or windows, and ignores each tab that comes
// into the guide's group by anything but the person's own act on that tab.
func (s *Service) observeGuide(tx *browsers.Tx, g *guide, e *browsers.Event) {
	m := g.browser.Mirror(tx)
	state := g.state.In(tx)
	group := g.adoption(tx).Group
	t, change := m.Tab(e.TabID), e.Change
	inGroup := t != nil && t.GroupID == group
	if e.Name != model.TabUpdated || change.GroupID != nil || change.Pinned != nil || inGroup || t == m.Tab(state.picked) {
		g.changed.Trigger()
	}
	switch {
	case e.Name == model.TabCreated && inGroup:
		// A link, a duplicate or a reopened tab that starts in the group was not put there.
		state.ignored[e.TabID] = true
	case change.GroupID == nil:
	case *change.GroupID != group:
		delete(state.ignored, e.TabID)
	case !s.deliberate(tx, g.browser, e):
		state.ignored[e.TabID] = true
	case e.TabID != m.Follow(state.picked):
		state.picked = 0
	}
}

// deliberate reports whether an event is the person's own act on its tab: by hand in
// the browser, or by a move that names it.
func (s *Service) deliberate(tx *browsers.Tx, b *browsers.Browser, e *browsers.Event) bool {
	if e.By != "" {
		return e.Targeted
	}
	return s.state.In(tx).nativeCalls[b] == 0
}

// ignoreInGroup keeps a tab from being lent by an adoption that waits in a group.
func (s *Service) ignoreInGroup(tx *browsers.Tx, b *browsers.Browser, group model.GroupID, id model.TabID) {
	for _, g := range s.state.In(tx).guides {
		if g.browser == b && g.adoption(tx).Group == group {
			g.state.In(tx).ignored[id] = true
		}
	}
}
