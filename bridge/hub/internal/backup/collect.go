package backup

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// collect finds the record that a new connection's run goes on from, and brings it up
// to date with what the extension saw while no hub was there.
func (s *Service) collect(c *browsers.Conn) {
	s.Save()
	var copies []wire.Copy
	r := &run{conn: c}
	r.collected = c.Can.Extras && c.Request(s.registry.Context(), wire.ExtCopies, nil, &copies) == nil

	s.saving.Lock()
	defer s.saving.Unlock()
	s.replaceRun(r)
	config, _ := s.config.Get() // Even with a mistake, it says whether backups are on.
	if !config.Backups {
		s.registry.Do(func(tx *browsers.Tx) {
			switch earlier := tx.Browser(c.Browser.ID); {
			case earlier == nil || earlier == c.Browser:
			case earlier.Connected(tx):
				// Its socket is dead, but has not ended yet.
				s.archiveAll(tx, c, snapshot(earlier.Mirror(tx)))
			default:
				s.archiveAll(tx, c, (*s.left.In(tx))[earlier.ID])
			}
		})
		return
	}
	// current is the run that the record is of.
	current := c.Browser.Run
	lineage := append(slices.Clone(c.About.Lineage), current)
	if r.written == "" {
		record, runID, found := s.library.LastRecord(c.Browser.ID, lineage)
		record.First = record.First || !found
		current = runID
		s.registry.Do(func(tx *browsers.Tx) { r.state.In(tx).record = record })
	}
	enter := func(tx *browsers.Tx, runID string) {
		state := r.state.In(tx)
		if runID != current {
			s.archiveAll(tx, c, state.record.Tabs())
			state.next()
			current = runID
		}
		state.record.Damage = "" // The record goes on from here.
	}
	for _, copied := range copies {
		// A hub may have stored a copy, and gone before it could say so.
		if slices.Index(lineage, copied.Run) < slices.Index(lineage, current) {
			continue
		}
		s.registry.Do(func(tx *browsers.Tx) {
			enter(tx, copied.Run)
			r.state.In(tx).replay(copied, c.Mirror(tx).Name)
		})
		if copied.Open != nil && s.write(r, current, config) != nil {
			r.collected = false
		}
	}
	s.registry.Do(func(tx *browsers.Tx) { enter(tx, c.Browser.Run) })
	_ = s.archive.Flush() // It reports its own failure.
}

// archiveAll archives the tabs that an earlier run of a connection's browser ended with.
func (s *Service) archiveAll(tx *browsers.Tx, c *browsers.Conn, l layout.Layout) {
	for _, t := range intent.ClosedTabs(l) {
		t.Browser = c.Browser.ID
		s.archive.Add(tx, t)
	}
}

// replaceRun makes r its browser's run. After a mere break in the connection, it takes
// over what is known. The caller holds saving.
func (s *Service) replaceRun(r *run) {
	s.registry.Do(func(tx *browsers.Tx) {
		runs := *s.runs.In(tx)
		b := r.conn.Browser
		state := r.state.In(tx)
		state.record.First = true
		if earlier := runs[b.ID]; earlier != nil && earlier.conn.Browser.Run == b.Run {
			r.written = earlier.written
			*state = *earlier.state.In(tx)
			state.following = false
		}
		runs[b.ID] = r
	})
}

// replay does to the record what the events behind a copy would have done. Name is the browser's.
func (s *runState) replay(copied wire.Copy, name string) {
	s.replayed = true
	earlier := s.record.Open.AllBack().Windows
	read := func(states ...wire.CopiedState) layout.Layout {
		m := mirrorOf(states...)
		// The extension knows no names, nor the ages of tabs from before a restart.
		names, used := recovery.Carry(slices.Concat(earlier, s.record.Owed), m)
		m.Name = name
		m.Notes.WindowNames = names
		for _, state := range states {
			for id, extras := range state.Extras {
				extras.Used = cmp.Or(extras.Used, used[id])
				m.SetExtras(id, extras)
			}
		}
		return snapshot(m)
	}

	s.record.Notice(mirrorOf(copied.Opened...))
	if copied.Worked {
		s.record.Work()
	}
	s.record.Visits += copied.Visits
	s.record.CloseWindows(read(copied.Closed...).Windows)
	if copied.Open == nil {
		return
	}
	if !copied.Worked {
		// These closed as the hub went, after its last backup and before the copy's first look.
		seen := mirrorOf(append(copied.Closed, *copied.Open)...)
		wasSeen := func(w layout.Window) bool { return w.ID == 0 || seen.Window(w.ID) != nil }
		s.record.CloseWindows(slices.DeleteFunc(slices.Clone(s.record.Open.Windows), wasSeen))
	}
	s.record.Notice(mirrorOf(*copied.Open))
	s.record.Open = read(*copied.Open)
	s.record.Open.Saved = time.UnixMilli(copied.Time)
	if len(copied.Open.Windows) == 0 {
		s.next()
		s.record.Open.Saved = time.UnixMilli(copied.Time)
	}
}

// mirrorOf returns the windows of a copy as a browser.
func mirrorOf(states ...wire.CopiedState) *model.Browser {
	m := &model.Browser{}
	var windows []*model.Window
	for _, state := range states {
		windows = append(windows, state.Windows...)
		for _, g := range state.Groups {
			m.SetGroup(g)
		}
	}
	m.SetWindows(windows)
	for _, state := range states {
		for id, extras := range state.Extras {
			m.SetExtras(id, extras)
		}
	}
	return m
}

// takeOver saves a new connection's record, and then relieves its extension of the backups.
func (s *Service) takeOver(c *browsers.Conn) {
	if s.save() != nil {
		return
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	s.registry.Do(func(tx *browsers.Tx) {
		if r := s.followed(tx, c); r != nil && r.collected {
			c.Ask(wire.ExtHandOver, wire.HandOver{On: s.on}).Abandon()
		}
	})
}
