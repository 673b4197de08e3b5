package session

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// Observer follows what other people do to sessions' tabs and groups.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{Before: s.noteArrival, After: s.observe, Synced: s.synced, NotesChanged: s.endWork}
}

func (s *Service) observe(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	m := c.Mirror(tx)
	if len(m.Notes.Sessions) == 0 && e.Name != model.TabCreated {
		return
	}
	byOthers := e.By != string(act.SessionKind)
	switch e.Name {
	case model.GroupUpdated, model.GroupMoved, model.GroupRemoved:
		if byOthers {
			s.groupChanged(tx, c.Browser, e)
		}
		return
	case model.TabActivated, model.WindowFocused:
		if byOthers {
			unmuteShown(tx, c, func(t *model.Tab) bool {
				return t.ID == e.TabID || e.Name == model.WindowFocused && m.Window(t.WindowID).Focused
			})
		}
	case model.TabCreated:
		if t := e.NewTab; askPageID(t) != "" || t.GroupID != model.NoGroup && len(m.Notes.Sessions) > 0 {
			s.cleanup.Trigger()
		}
	case model.TabUpdated:
		if muted := e.Change.MutedInfo; muted != nil && !muted.Muted && own.ClearAutoMuted(m, e.TabID) {
			c.Browser.NotesChanged(tx)
		}
		if e.Change.GroupID != nil {
			s.noteLeaving(tx, c.Browser, e)
			s.cleanup.Trigger()
		}
	}
	for _, g := range s.state.In(tx).guides {
		if g.browser == c.Browser {
			s.observeGuide(tx, g, e)
		}
	}
}

// groupChanged gives up a session's group that someone else has moved, changed or ended.
func (s *Service) groupChanged(tx *browsers.Tx, b *browsers.Browser, e *browsers.Event) {
	m := b.Mirror(tx)
	for name, session := range m.Notes.Sessions {
		if session.Group.ID != e.Group.ID || s.busy.Locked(tx, name) {
			continue
		}
		if e.Name == model.GroupMoved || own.Untouched(m, name) == nil {
			session.Group = model.ManagedGroup{}
			b.NotesChanged(tx)
		}
	}
}

// unmuteShown unmutes the active tabs that pass a test and were muted only for opening
// in the background. The event of the unmuting updates their claims.
func unmuteShown(tx *browsers.Tx, c *browsers.Conn, test func(*model.Tab) bool) {
	m := c.Mirror(tx)
	for id, claim := range m.Notes.Claims {
		if t := m.Tab(id); claim.AutoMuted && t != nil && t.Active && m.Window(t.WindowID) != nil && test(t) {
			c.Send("tabs.update", id, map[string]bool{"muted": false}).Abandon()
		}
	}
}

// synced takes up what may have happened while the browser was out of sight.
func (s *Service) synced(tx *browsers.Tx, c *browsers.Conn) {
	if c.Can.ReadPages && !c.Listens(tx, popupEvent) {
		listener := func(tx *browsers.Tx, e wire.NativeEvent) { s.popupOpened(tx, c, e) }
		c.Listen(tx, wire.NativeWatch{Key: popupEvent, Event: popupEvent}, listener).Abandon()
	}
	unmuteShown(tx, c, func(*model.Tab) bool { return true })
	for _, g := range s.state.In(tx).guides {
		g.changed.Trigger()
	}
	s.cleanup.Trigger()
}

// ActionDone notes what someone else's action means to sessions, where no event says it.
func (s *Service) ActionDone(tx *browsers.Tx, a *act.Action) {
	for _, c := range tx.Connected() {
		m := c.Mirror(tx)
		if len(m.Notes.Sessions)+len(m.Notes.OwnershipChanges) == 0 {
			continue
		}
		switch {
		case a.Reverses != nil && a.Outcome.Undoable:
			own.Reverse(m, a.Reverses.ID, !a.Reverses.Undone, s.actions.Renaming(m))
		case a.Kind == intent.Mute:
			for _, id := range a.Outcome.Tabs {
				own.ClearAutoMuted(m, id)
			}
		case (a.Kind == intent.Move || a.Kind == intent.Nudge) && a.Outcome.Changed:
			// The plan may have moved the group's neighbours instead of the group.
			own.Moved(m, a.Outcome.Tabs)
		default:
			continue
		}
		c.Browser.NotesChanged(tx)
	}
}
