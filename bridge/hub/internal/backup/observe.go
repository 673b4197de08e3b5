package backup

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// followed returns the run whose record follows a connection's events, or nil.
func (s *Service) followed(tx *browsers.Tx, c *browsers.Conn) *run {
	if r := s.runOf(tx, c.Browser); r != nil && r.conn == c {
		return r
	}
	return nil
}

// observe tells a run's record what an event, not yet applied, means to it. The same
// events count as work in the extension's backup.js.
func (s *Service) observe(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	r := s.followed(tx, c)
	if r == nil {
		return
	}
	state, change := r.state.In(tx), e.Change
	work := false
	switch e.Name {
	case model.TabHighlighted, model.WindowFocused, model.TabReplaced:
		return
	case model.TabCreated, model.TabAttached, model.GroupCreated:
		work = true
	case model.PageVisited:
		state.record.Visits++
		work = true
	case model.TabRemoved:
		m := c.Mirror(tx)
		if t := m.Tab(e.TabID); t != nil && !t.Incognito && m.Window(t.WindowID) != nil {
			state.tabRemoved(m, t, e)
			s.archive.Add(tx, intent.Closing(m, t, time.UnixMilli(e.Time)))
		}
	case model.TabUpdated:
		if t := c.Mirror(tx).Tab(e.TabID); t == nil || t.Incognito {
			return
		}
		// Titles that count unread mail change all day, and are not worth a copy.
		if change.URL == nil && change.Status == nil && change.Pinned == nil && change.GroupID == nil {
			return
		}
		// Unpinning and moving are no work, since a closing window does both.
		work = change.Pinned != nil && *change.Pinned
	}
	// Rules and agents go on while the person is leaving.
	if work && e.By != string(intent.Tidy) && e.By != string(act.SessionKind) {
		state.record.Work()
	}
	s.changed(tx, r)
}

// tabRemoved notes whether a tab was closed by hand, by an undo, or with its window.
func (s *runState) tabRemoved(m *model.Browser, t *model.Tab, e *browsers.Event) {
	undo := e.By == string(intent.Undo)
	switch {
	case e.WindowClosing && s.record.Closing(t.WindowID):
	case e.WindowClosing:
		s.record.CloseWindows(snapshotOf(m, m.Window(t.WindowID).Tabs, time.UnixMilli(e.Time)).Windows)
	case undo && s.record.Restored:
		s.undone = append(s.undone, t.Page().URL)
	case !undo && s.record.Restoring:
		s.closed = append(s.closed, t.Page().URL)
	}
}

// observeLastWindow ends the record with the last window. The browser may go on
// without one, and what was closed is then owed as after a quit.
func (s *Service) observeLastWindow(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	if e.Name != model.WindowRemoved {
		return
	}
	r, m := s.followed(tx, c), c.Mirror(tx)
	if r != nil && !slices.ContainsFunc(m.Windows, func(w *model.Window) bool { return !w.Incognito }) {
		r.state.In(tx).record.Open = snapshot(m)
		r.state.In(tx).next()
	}
}
