package hub

import (
	"time"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/own"
)

// observe follows what other people do to sessions' tabs and groups.
func (s *sessions) observe(b *browser, e model.Event) {
	m := b.mirror
	if len(m.Notes.Sessions) == 0 && e.Name != model.TabCreated {
		return
	}
	s.keepEarly(b, e)
	outside := e.By != string(sessionKind)
	switch e.Name {
	case model.GroupUpdated, model.GroupMoved, model.GroupRemoved:
		var g model.Group
		_ = e.Decode(&g) // Apply has dealt with one that cannot be read.
		for name, session := range m.Notes.Sessions {
			if outside && session.Group.ID == g.ID && !s.busy[name] && (e.Name == model.GroupMoved || own.Untouched(m, name) == nil) {
				session.Group = model.ManagedGroup{}
				s.changed(b)
			}
		}
		return
	case model.TabActivated, model.WindowFocused:
		if outside {
			s.unmuteShown(b, func(t *model.Tab) bool {
				return t.ID == e.Tab() || e.Name == model.WindowFocused && m.Window(t.WindowID).Focused
			})
		}
	case model.TabCreated:
		if t := m.Tab(e.Tab()); t != nil && (pageID(t) != "" || t.GroupID != model.NoGroup && len(m.Notes.Sessions) > 0) {
			s.poke()
		}
	case model.TabUpdated:
		var id model.TabID
		var change model.Change
		_ = e.Decode(&id, &change)
		if change.MutedInfo != nil && !change.MutedInfo.Muted && own.Unhush(m, id) {
			s.changed(b)
		}
		if change.GroupID != nil {
			s.poke()
		}
	}
	for _, g := range s.guides {
		g.observe(b, e)
	}
}

// unmuteShown unmutes the tabs in front that were muted for opening in the
// background. The caller holds mu.
func (s *sessions) unmuteShown(b *browser, shown func(*model.Tab) bool) {
	m := b.mirror
	for id, claim := range m.Notes.Claims {
		if t := m.Tab(id); claim.Hushed && t != nil && t.Active && m.Window(t.WindowID) != nil && shown(t) {
			// The event of the unmuting ends the hush.
			b.Send("tabs.update", id, map[string]bool{"muted": false}).Abandon()
		}
	}
}

// synced takes up what may have happened while the browser was out of sight.
func (s *sessions) synced(b *browser) {
	if b.listeners[popupEvent] == nil && b.about.Pages {
		b.listen(wire.NativeWatch{Key: popupEvent, Event: popupEvent}, func(native wire.NativeEvent) { s.popped(b, native) }).Abandon()
	}
	s.unmuteShown(b, func(*model.Tab) bool { return true })
	s.attend()
	for _, g := range s.guides {
		g.stir()
	}
	s.poke()
}

// changed tells the clients of changed notes, and has them saved. The caller holds mu.
func (s *sessions) changed(b *browser) {
	b.publishNotes()
	if h := s.hub; h.ctx.Err() == nil {
		h.tasks.Go(func() { _ = b.saveNotes() }) // It reports its own failure.
	}
}

func (s *sessions) poke() {
	rouse(s.chores)
}

// keep does the chores that have to wait until the tabs are at rest.
func (s *sessions) keep() {
	h := s.hub
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-s.chores:
		}
		select {
		case <-h.ctx.Done():
			return
		case <-time.After(adoption.Dwell):
		}
		var browsers []*browser
		h.locked(func() { browsers = h.connected() })
		for _, b := range browsers {
			s.sweep(b)
			s.yield(b)
		}
	}
}

// yield gives up the groups that someone else has added to. A tab that is
// dragged past a group is in it for a moment, and that does not count.
func (s *sessions) yield(b *browser) {
	entered := func(m *model.Browser) (found []*model.Session) {
		for name, session := range m.Notes.Sessions {
			if session.Group.ID != 0 && !s.busy[name] && own.Managed(m, name) == nil {
				found = append(found, session)
			}
		}
		return found
	}
	suspects := 0
	if b.View(func(m *model.Browser) { suspects = len(entered(m)) }); suspects == 0 {
		return
	}
	if dragging, err := runner.Dragging(s.hub.ctx, b); dragging {
		s.poke()
	} else if err == nil {
		b.View(func(m *model.Browser) {
			for _, session := range entered(m) {
				session.Group = model.ManagedGroup{}
			}
			s.changed(b)
		})
	}
}
