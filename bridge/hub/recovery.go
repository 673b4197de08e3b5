package hub

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// observe tells a run's record what an event, not yet applied, means to it. The same
// events count as work in the extension's backup.js.
func (s *backups) observe(b *browser, e model.Event) {
	r, m := s.runOf(b), b.mirror
	if r == nil {
		return
	}
	work := false
	switch t := m.Tab(e.Tab()); e.Name {
	case model.TabHighlighted, model.WindowFocused, model.TabReplaced:
		return
	case model.TabCreated, model.TabAttached, model.GroupCreated:
		work = true
	case model.TabRemoved:
		r.tabRemoved(e)
	case model.TabUpdated:
		var change model.Change
		_ = e.Decode(new(model.TabID), &change) // Apply deals with one that cannot be read.
		// Titles that count unread mail change all day, and are not worth a copy.
		if t == nil || t.Incognito || change.URL == nil && change.Status == nil && change.Pinned == nil && change.GroupID == nil {
			return
		}
		// A player goes from page to page by itself.
		visit := change.URL != nil && t.Active && !t.Audible
		if visit {
			r.record.Visits++
		}
		// A closing window unpins its tabs, and so moves them.
		work = visit || change.Pinned != nil && *change.Pinned
	}
	// Rules and agents go on while the person is leaving.
	if work && e.By != string(intent.Tidy) && e.By != string(sessionKind) {
		r.record.Work()
	}
	s.touch(r)
}

// tabRemoved notes whether a tab was closed by hand, by an undo, or with its window.
func (r *backedUp) tabRemoved(e model.Event) {
	m := r.browser.mirror
	var info struct{ IsWindowClosing bool }
	_ = e.Decode(new(model.TabID), &info) // Apply deals with one that cannot be read.
	t := m.Tab(e.Tab())
	if t == nil || t.Incognito || m.Window(t.WindowID) == nil {
		return
	}
	switch {
	case info.IsWindowClosing:
		if r.record.Closing(t.WindowID) {
			return
		}
		r.record.CloseWindows(snapshot(m, m.Window(t.WindowID).Tabs, time.UnixMilli(e.Time)).Windows)
	case e.By == string(intent.Undo) && r.record.Restored:
		r.undone = append(r.undone, t.Page().URL)
	case r.record.Restoring && e.By != string(intent.Undo):
		r.closed = append(r.closed, t.Page().URL)
	}
}

// observeLastWindow ends the record with the last window. The browser may go on
// without one, and what was closed is then owed as after a quit.
func (s *backups) observeLastWindow(b *browser, e model.Event) {
	r := s.runOf(b)
	if r == nil || e.Name != model.WindowRemoved || slices.ContainsFunc(b.mirror.Windows, func(w *model.Window) bool { return !w.Incognito }) {
		return
	}
	r.record.Open = wholeSnapshot(b.mirror)
	r.next()
}

// next starts the record afresh, with all that it held as owed.
func (r *backedUp) next() {
	name := r.record.Open.Name
	var replaced layout.Layout
	r.record, replaced = r.record.Next()
	r.record.Open.Name = name
	if replaced.Name = name; len(replaced.Windows) > 0 {
		r.replaced = append(r.replaced, replaced)
	}
}

// snapshot returns tabs as a backup holds them: without the pages that ask the
// person something, and with no window that is only blank.
func snapshot(m *model.Browser, tabs []*model.Tab, closing time.Time) layout.Layout {
	l := layout.Snapshot(m, tabs, closing)
	l.Name, l.Saved = m.Name, time.Now()
	worth := make([]bool, len(l.Windows))
	for i, w := range l.Windows {
		worth[i] = slices.ContainsFunc(w.Tabs, func(t layout.Tab) bool { return worthReopening(t.URL) })
	}
	return l.Only(func(window, tab int) bool {
		return worth[window] && !strings.HasPrefix(l.Windows[window].Tabs[tab].URL, askPage)
	})
}

func wholeSnapshot(m *model.Browser) layout.Layout {
	return snapshot(m, slices.Collect(m.Tabs()), time.Time{})
}

// carried is what a browser forgot when it brought tabs back by itself.
type carried struct {
	browser *browser
	names   map[model.WindowID]string
	used    map[model.TabID]float64
}

// update brings the record up to date with the mirror. The caller holds mu, and
// without it gives the browser what is returned.
func (r *backedUp) update() carried {
	m, came := r.browser.mirror, carried{browser: r.browser}
	r.record.Mark(r.closed, true)
	r.record.Mark(r.undone, false)
	r.dirty, r.closed, r.undone = false, nil, nil
	if r.record.Notice(m) || r.arrived {
		r.arrived = false
		came.names, came.used = recovery.Carry(r.record.Owed, m)
	}
	r.record.Open = wholeSnapshot(m)
	r.record.Trim()
	r.offer()
	return came
}

func (c carried) giveTo(h *Hub) {
	for id, name := range c.names {
		_ = c.browser.NameWindow(id, name) // Saving the notes reports its own failure.
	}
	if len(c.used) > 0 && c.browser.about.KeepsExtras {
		if err := c.browser.request(wire.ExtBackdate, c.used, nil); err != nil {
			h.Log.Info("tabs did not get their ages back", "code", model.CodeOf(err))
		}
	}
}

// offer tells the clients how much is missing. The caller holds mu.
func (r *backedUp) offer() {
	if r.browser == nil {
		return
	}
	m := r.browser.mirror
	if loss := r.record.Loss(m); !reflect.DeepEqual(loss, m.Notes.Loss) {
		m.Notes.Loss = loss
		r.browser.publishNotes()
	}
}

// edit changes the record of a browser's run, and saves it.
func (s *backups) edit(b *browser, change func(*backedUp)) {
	s.hub.locked(func() {
		if r := s.runOf(b); r != nil {
			change(r)
			r.dirty = true
		}
	})
	s.save()
}

func (s *backups) beginRestore(b *browser) {
	s.edit(b, func(r *backedUp) { r.record.BeginRestore() })
}

func (s *backups) endRestore(b *browser) {
	s.edit(b, func(r *backedUp) { r.record.EndRestore(b.mirror) })
}

// dismiss takes a browser's lost tabs off offer. They stay among the backups.
func (s *backups) dismiss(req request, target wire.Target) (intent.Outcome, error) {
	outcome := intent.Outcome{Label: "No lost tabs are on offer", Tabs: []model.TabID{}, Calls: []intent.Call{}}
	b, err := s.hub.one(req, target.Browser)
	if err != nil {
		return outcome, err
	}
	s.save()
	s.edit(b, func(r *backedUp) {
		loss := r.record.Loss(b.mirror)
		if loss == nil {
			return
		}
		outcome.Label, outcome.Changed = "Dismissed "+model.Count(loss.Tabs-loss.Back, "lost tab"), true
		owed := r.record.Missing(b.mirror)
		owed.Name = b.mirror.Name
		r.replaced = append(r.replaced, owed)
		r.record.Dismiss()
	})
	s.hub.locked(func() {
		if r := s.runOf(b); r != nil && outcome.Changed {
			outcome.Notes = r.record.Notes
		}
	})
	return outcome, nil
}
