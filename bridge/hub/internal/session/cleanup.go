package session

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// cleanUp does the work that has to wait until the tabs are at rest.
func (s *Service) cleanUp() {
	var conns []*browsers.Conn
	s.registry.Do(func(tx *browsers.Tx) { conns = tx.Connected() })
	for _, c := range conns {
		s.closeStalePages(c.Browser)
		s.releaseLeavers(c)
		s.giveUpEnteredGroups(c)
	}
}

// closeStalePages closes the ask pages that nothing waits on any more: those of a hub
// that was killed, or that the browser brought back.
func (s *Service) closeStalePages(b *browsers.Browser) {
	stale := func(tx *browsers.Tx) (tabs []*model.Tab) {
		state := s.state.In(tx)
		for t := range b.Mirror(tx).Tabs() {
			if id := askPageID(t); id != "" && state.guides[id] == nil && state.prompts[id] == nil {
				tabs = append(tabs, t)
			}
		}
		return tabs
	}
	found := false
	s.registry.Do(func(tx *browsers.Tx) { found = len(stale(tx)) > 0 })
	if !found {
		return
	}
	s.closeAskPages(b, func(tx *browsers.Tx, m *model.Browser, p *act.Part) {
		for _, page := range stale(tx) {
			p.Close = append(p.Close, page.ID)
			ungroupStrangers(m, p, page)
		}
	})
}

// ungroupStrangers adds to a draft that the tabs which came into a session's group
// for an adoption leave it again.
func ungroupStrangers(m *model.Browser, p *act.Part, askPage *model.Tab) {
	for name := range m.Notes.Sessions {
		g := own.Untouched(m, name)
		if g == nil || g.ID != askPage.GroupID {
			continue
		}
		belongs := func(id model.TabID) bool { return id == askPage.ID || own.Holds(m, name, id) }
		strangers := slices.DeleteFunc(model.IDs(m.Members(g)), belongs)
		p.Each(plan.SetOf(strangers), func(slot *plan.Slot) { slot.Group = model.NoGroup })
	}
}

// giveUpEnteredGroups gives up the groups that someone else has added to. A tab that
// is dragged past a group is in it for a moment, and that does not count.
func (s *Service) giveUpEnteredGroups(c *browsers.Conn) {
	entered := func(tx *browsers.Tx) (found []*model.Session) {
		m := c.Mirror(tx)
		for name, session := range m.Notes.Sessions {
			if session.Group.ID != 0 && !s.busy.Locked(tx, name) && own.Managed(m, name) == nil {
				found = append(found, session)
			}
		}
		return found
	}
	found := false
	s.registry.Do(func(tx *browsers.Tx) { found = len(entered(tx)) > 0 })
	if !found {
		return
	}
	dragging, err := runner.Dragging(s.registry.Context(), c)
	if dragging {
		s.cleanup.Trigger()
	} else if err == nil {
		s.registry.Do(func(tx *browsers.Tx) {
			for _, session := range entered(tx) {
				session.Group = model.ManagedGroup{}
			}
			c.Browser.NotesChanged(tx)
		})
	}
}
