package plan

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Attempt follows a wish through the rounds of its plan. Where the browser differs
// from the wish after a round, it decides why: a step that did not work is planned
// again, and a change that the person made meanwhile is kept.
type Attempt struct {
	// base is the arrangement that the wish was made from.
	base Arrangement
	// planned are the tabs that a step names.
	planned Set
	// movedByPerson are the tabs that the wish no longer places.
	movedByPerson Set
	// joined are the groups that a step adds tabs to.
	joined map[model.GroupID]bool
}

// NewAttempt starts to follow a wish that was made from base.
func NewAttempt(base Arrangement) *Attempt {
	return &Attempt{base: base, planned: Set{}, movedByPerson: Set{}, joined: map[model.GroupID]bool{}}
}

// Plans notes the steps of a round of the wish.
func (a *Attempt) Plans(w Wish, steps []Step) {
	moved := map[model.GroupID]bool{}
	for _, s := range steps {
		for _, id := range s.Tabs {
			a.planned[id] = true
		}
		moved[s.Group] = moved[s.Group] || s.Op == MoveGroup
		a.joined[s.Group] = a.joined[s.Group] || s.Op == Join
	}
	for _, s := range w.Strips {
		for _, slot := range s.Slots {
			if moved[slot.Group] {
				a.planned[slot.Tab] = true
			}
		}
	}
}

// WithoutConflicts returns the wish with current ids, and without whatever would take back a
// change that someone else has made. The browser is in the arrangement now.
func (a *Attempt) WithoutConflicts(w Wish, currentIDs Renaming, now Arrangement) Wish {
	w = currentIDs.Wish(w)
	a.base = currentIDs.Arrangement(a.base)
	from, to := Differing(a.base, w.Arrangement)
	a.yieldLooks(w.Looks, to, now)
	a.yieldTabs(from, to, now)

	// The windows that the wish leaves alone are wanted as they are now.
	w.Strips = to.Strips
	a.base.Strips = from.Strips
	for _, s := range now.Clone().Strips {
		if from.Strip(s.Window) == nil && to.Strip(s.Window) == nil {
			copied := *s
			w.Strips = append(w.Strips, s)
			a.base.Strips = append(a.base.Strips, &copied)
		}
	}
	return w
}

// yieldTabs edits the strips of to, which are those that the wish changes.
func (a *Attempt) yieldTabs(from, to, now Arrangement) {
	was := from.places()
	wanted := to.places()
	live := now.places()
	unplanned := now.Clone()
	unplanned.Strips = slices.DeleteFunc(unplanned.Strips, func(s *Strip) bool { return to.Strip(s.Window) == nil })
	unplanned.Take(a.planned)
	moved := movedTabs(wanted, unplanned)
	for id, want := range wanted {
		at, exists := live[id]
		if !exists {
			continue
		}
		start, old := was[id]
		// A move to an index that had shifted can end in any group that there was.
		if _, known := from.Looks[at.Group]; a.planned[id] && (known || at.Group == model.NoGroup) {
			at.Group = want.Group
		}
		a.movedByPerson[id] = a.movedByPerson[id] || !old || moved[id] || !at.between(start, want)
	}
	for _, s := range to.Strips {
		start, current := from.Strip(s.Window), now.Strip(s.Window)
		if start != nil && current != nil && current.Active != start.Active {
			// Keep the person's choice of active tab, but not one that became active by arriving.
			if arrived := start.Index(current.Active) < 0 && s.Index(current.Active) >= 0; !arrived {
				s.Active = 0
			}
		}
		for i, slot := range s.Slots {
			if at, exists := live[slot.Tab]; exists && was[slot.Tab].Muted == slot.Muted {
				s.Slots[i].Muted = at.Muted
			}
		}
	}
	to.Take(a.movedByPerson)
}

// yieldLooks edits looks to keep the titles, colours and collapsing that others changed.
func (a *Attempt) yieldLooks(looks map[model.GroupID]model.Look, to, now Arrangement) {
	// Chrome expands a group when one of its tabs comes to the front, as it may
	// where tabs come and go. The plan then collapses it again.
	mayExpand := maps.Clone(a.joined)
	for _, s := range to.Strips {
		start := a.base.Strip(s.Window)
		if start == nil || len(start.Slots) != len(s.Slots) || start.Active != s.Active {
			for _, slot := range s.Slots {
				mayExpand[slot.Group] = true
			}
		}
	}
	for id, wanted := range looks {
		was, old := a.base.Looks[id]
		current, exists := now.Looks[id]
		if !old || !exists {
			continue
		}
		merged := mergeLook(was, wanted, current)
		if mayExpand[id] && wanted.Collapsed {
			merged.Collapsed = true
		}
		looks[id] = merged
		a.base.Looks[id] = current
	}
}
