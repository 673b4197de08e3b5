package hub

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// collect finds the record that a newcomer's run goes on from, and brings it up to
// date with what the extension saw while no hub was there.
func (s *backups) collect(b *browser) {
	h := s.hub
	s.save()
	var copies []wire.Copy
	collected := b.about.KeepsExtras && b.request(wire.ExtCopies, nil, &copies) == nil

	s.saving.Lock()
	defer s.saving.Unlock()
	r := &backedUp{id: b.about.ID, run: b.about.Run, collected: collected, record: recovery.Record{First: true}}
	var name string
	h.locked(func() {
		name = b.mirror.Name
		if known := s.runs[r.id]; known != nil {
			known.browser = nil
			if known.run == r.run {
				r.record, r.replaced, r.written = known.record, known.replaced, known.written
			}
		}
	})
	defer h.locked(func() { s.runs[r.id] = r })
	config, mistake := h.Paths.ReadConfig()
	if !config.Backups {
		return
	}
	lineage := append(slices.Clone(b.about.Lineage), b.about.Run)
	if r.written == [sha256.Size]byte{} {
		var found bool
		r.record, r.run, found = s.library.LastRecord(r.id, lineage)
		r.record.First = r.record.First || !found
	}
	for _, copied := range copies {
		// A hub may have stored a copy, and gone before it could say so.
		if slices.Index(lineage, copied.Run) < slices.Index(lineage, r.run) {
			continue
		}
		r.enter(copied.Run)
		r.replay(copied, name)
		if copied.Open != nil && s.write(r, config, mistake) != nil {
			r.collected = false
		}
	}
	r.enter(b.about.Run)
	r.arrived = len(copies) > 0
}

// enter moves the record on to a run, unless it is of that run already.
func (r *backedUp) enter(run string) {
	if r.run != run {
		r.next()
		r.run = run
	}
	r.record.Damage = "" // The run goes on, so what the damaged record said is known again.
}

// replay does to the record what the events behind a copy would have done.
func (r *backedUp) replay(copied wire.Copy, name string) {
	earlier := r.record.Open.AllBack().Windows
	r.record.Notice(mirrorOf(copied.Opened...))
	if copied.Worked {
		r.record.Work()
	}
	r.record.Visits += copied.Visits
	read := func(states ...wire.CopiedState) layout.Layout {
		m := mirrorOf(states...)
		// The extension knows no names, nor the ages of tabs from before a restart.
		names, used := recovery.Carry(slices.Concat(earlier, r.record.Owed), m)
		m.Name, m.Notes.WindowNames = name, names
		for _, state := range states {
			for id, extras := range state.Extras {
				extras.Used = cmp.Or(extras.Used, used[id])
				m.SetExtras(id, extras)
			}
		}
		return wholeSnapshot(m)
	}
	r.record.CloseWindows(read(copied.Closed...).Windows)
	if copied.Open == nil {
		return
	}
	if !copied.Worked {
		// These closed as the hub went, after its last backup and before the copy's first look.
		seen := mirrorOf(append(copied.Closed, *copied.Open)...)
		r.record.CloseWindows(slices.DeleteFunc(slices.Clone(r.record.Open.Windows), func(w layout.Window) bool { return w.ID == 0 || seen.Window(w.ID) != nil }))
	}
	r.record.Notice(mirrorOf(*copied.Open))
	r.record.Open = read(*copied.Open)
	r.record.Open.Saved = time.UnixMilli(copied.Time)
	if len(copied.Open.Windows) == 0 {
		r.next()
		r.record.Open.Saved = time.UnixMilli(copied.Time)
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

// takeOver saves a newcomer's record, and then relieves its extension of the backups.
func (s *backups) takeOver(b *browser) {
	s.save()
	s.saving.Lock()
	defer s.saving.Unlock()
	s.hub.locked(func() {
		if r := s.runOf(b); r != nil && r.collected && s.hub.problems["backups"] == "" {
			b.Ask(wire.ExtHandOver, wire.HandOver{On: s.on}).Abandon()
		}
	})
}
