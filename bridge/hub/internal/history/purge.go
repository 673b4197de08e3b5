package history

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// NeutralLabel stands in for a label that must not be kept.
const NeutralLabel = "Changed tabs"

// Purge removes pages from the steps, and drops the steps that this leaves with nothing to
// undo. It also replaces the label of each step that reveals says so of. Compact takes them
// off the disk.
func (l *Log) Purge(purge intent.Purge, reveals func(Step) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var kept []entry
	for _, e := range l.entries {
		step, emptied, edited := e.purged(purge, reveals)
		var stored record
		if edited && json.Unmarshal(bytes.TrimSpace(e.line), &stored) == nil {
			public, _, _ := stored.Put.purged(purge, reveals)
			e = entry{step, encode(record{Put: &public})}
		}
		if !emptied {
			kept = append(kept, e)
		}
	}
	l.entries = kept
}

// Compact writes the journal afresh, without what the steps no longer hold.
func (l *Log) Compact() error {
	l.disk.Lock()
	defer l.disk.Unlock()
	if l.journal.refusal != nil {
		return l.journal.refusal
	}
	return l.rewrite()
}

// Clear drops every step.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = nil
}

// purged returns the step without some pages, and whether that has emptied it, or changed it at all.
func (s Step) purged(purge intent.Purge, reveals func(Step) bool) (_ Step, emptied, edited bool) {
	s.Parts = slices.Clone(s.Parts)
	for i, p := range s.Parts {
		removed := plan.Set{}
		ask := func(pages map[model.TabID]plan.Page, where plan.Arrangement) {
			for id, t := range placed(pages, where) {
				t.Browser = p.Browser
				t.Time = s.Time
				if purge(t) {
					removed[id] = true
				}
			}
		}
		ask(p.Change.Closed, p.Change.Before)
		ask(p.Change.Opened, p.Change.After)
		if len(removed) > 0 {
			s.Parts[i].Change = p.Change.Without(removed)
			edited = true
		}
	}
	emptied = edited && !slices.ContainsFunc(s.Parts, func(p Part) bool { return !p.Change.Empty() })
	if s.Label != NeutralLabel && reveals(s) {
		s.Label = NeutralLabel
		edited = true
	}
	return s, emptied, edited
}

// placed returns pages as tabs that stand where an arrangement has them.
func placed(pages map[model.TabID]plan.Page, where plan.Arrangement) map[model.TabID]*intent.ClosedTab {
	tabs := map[model.TabID]*intent.ClosedTab{}
	for id, page := range pages {
		tabs[id] = &intent.ClosedTab{URL: page.URL, Title: page.Title, Unplaced: true}
	}
	for _, strip := range where.Strips {
		for _, slot := range strip.Slots {
			t := tabs[slot.Tab]
			if t == nil {
				continue
			}
			t.Unplaced = false
			t.WindowName = strip.Name
			t.Pinned = slot.Pinned
			if slot.Group != model.NoGroup {
				t.Group = &model.Group{ID: slot.Group, Look: where.Looks[slot.Group]}
			}
		}
	}
	return tabs
}
