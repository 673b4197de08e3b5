package session

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
)

// lentTab names a lent tab across browsers.
type lentTab struct {
	browser *browsers.Browser
	id      model.TabID
}

// outOfGroup reports whether a tab was lent by being put in a group, and is now outside it.
func outOfGroup(m *model.Browser, id model.TabID) bool {
	t := m.Tab(id)
	if t == nil {
		return false
	}
	back := m.Notes.Claims[t.ID].ReturnPlace
	return back != nil && back.Group != t.GroupID
}

// noteLeaving takes the event of a tab changing its group, and notes if the person has
// taken it out of the one that lent it.
func (s *Service) noteLeaving(tx *browsers.Tx, b *browsers.Browser, e *browsers.Event) {
	leaving := s.state.In(tx).leaving
	switch tab := (lentTab{b, e.TabID}); {
	case !outOfGroup(b.Mirror(tx), e.TabID):
		delete(leaving, tab)
	case s.deliberate(tx, b, e):
		leaving[tab] = true
	}
}

// releaseLeavers releases, where they stand, the tabs that have come to rest outside the
// group that lent them. A tab is also outside for a moment while its whole group moves.
func (s *Service) releaseLeavers(c *browsers.Conn) {
	var tabs []lentTab
	s.registry.Do(func(tx *browsers.Tx) {
		for tab := range s.state.In(tx).leaving {
			if tab.browser == c.Browser {
				tabs = append(tabs, tab)
			}
		}
	})
	if len(tabs) == 0 {
		return
	}
	ctx := s.registry.Context()
	c.Settle(ctx)
	dragging, err := runner.Dragging(ctx, c)
	if dragging {
		s.cleanup.Trigger()
	}
	if dragging || err != nil {
		return
	}
	_ = c.Browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) { // Nobody waits to be told.
		for _, tab := range tabs {
			if s.state.In(tx).leaving[tab] && outOfGroup(m, tab.id) {
				s.endClaim(tx, c.Browser, m.Tab(tab.id))
			}
			delete(s.state.In(tx).leaving, tab)
		}
	})
}
