package plan

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Edit is a difference between two arrangements, to be made to a third.
type Edit struct {
	From Arrangement `json:"from"`
	To   Arrangement `json:"to"`
	// Force is for an edit that may be half made. It moves even the tabs that have
	// been moved since From, unless they stand where it could not have put them.
	Force bool `json:"force,omitempty"`
}

// Conflicts lists what an edit left alone because it had changed since.
type Conflicts struct {
	Moved, Gone []model.TabID
	Groups      []model.GroupID
}

// Rebase makes the edit to the arrangement now, and leaves alone all that has
// changed in other ways since From. Undo, edit-as-text and the second half of a
// slow plan all rest on it. Tabs that only To has are placed whether or not they
// exist yet.
func (e Edit) Rebase(now Arrangement) (Arrangement, Conflicts) {
	from := e.From.places()
	to := e.To.places()
	live := now.places()
	edited := movedTabs(from, e.To)
	movedSince := movedTabs(from, now)
	var conflicts Conflicts
	placing := Set{}
	for _, s := range e.To.Strips {
		for _, slot := range s.Slots {
			start, old := from[slot.Tab]
			at, exists := live[slot.Tab]
			switch {
			case !old && exists && at.Pinned && !slot.Pinned:
			// The person has pinned a tab that was opened a moment ago.
			case !old:
				placing[slot.Tab] = true
			case !edited[slot.Tab]:
			// The edit is not about this tab.
			case !exists:
				conflicts.Gone = append(conflicts.Gone, slot.Tab)
			case !movedSince[slot.Tab], e.Force && at.between(start, to[slot.Tab]):
				placing[slot.Tab] = true
			case !at.sameApartFromIndex(to[slot.Tab]), at.sameApartFromIndex(start):
				conflicts.Moved = append(conflicts.Moved, slot.Tab)
			}
		}
	}

	result := now.Clone()
	result.Take(placing)
	e.place(&result, placing, func(id model.TabID) bool { return !edited[id] && !movedSince[id] })
	for _, s := range result.Strips {
		for i, slot := range s.Slots {
			was, old := from[slot.Tab]
			if at, exists := live[slot.Tab]; exists && old {
				s.Slots[i].Muted = at.Muted
				if wanted, ok := to[slot.Tab]; ok {
					s.Slots[i].Muted = merge(was.Muted, wanted.Muted, at.Muted)
				}
			}
		}
		e.mergeWindow(s, from, to)
	}
	conflicts.Groups = e.mergeLooks(result.Looks)
	result.Legalize()
	return result, conflicts
}

// movedTabs returns the tabs of a that have moved from the places in had: those with
// another window, group or pin, and the fewest others that explain the new order.
func movedTabs(had map[model.TabID]place, a Arrangement) Set {
	moved := Set{}
	for _, s := range a.Strips {
		var ids []model.TabID
		var ranks []int
		for i, slot := range s.Slots {
			if was, old := had[slot.Tab]; old && was.sameApartFromIndex(place{slot, s.Window, i}) {
				ids = append(ids, slot.Tab)
				ranks = append(ranks, was.index)
			} else {
				moved[slot.Tab] = true
			}
		}
		for i, stays := range longestRun(ranks) {
			if !stays {
				moved[ids[i]] = true
			}
		}
	}
	return moved
}

// place inserts each of placing into result, behind the nearest unmoved tab that
// precedes it in To. If its group is somewhere else by now, it goes there instead.
func (e Edit) place(result *Arrangement, placing Set, unmoved func(model.TabID) bool) {
	fixed := result.places()
	heads := map[model.GroupID]model.TabID{}
	for _, s := range result.Strips {
		for _, block := range Blocks(s.Slots) {
			heads[block[0].Group] = block[0].Tab
		}
	}
	delete(heads, model.NoGroup)
	ahead := map[model.TabID][]Slot{}
	behind := map[model.TabID][]Slot{}
	joining := map[model.TabID][]Slot{}
	fronts := map[model.WindowID][]Slot{}
	for _, s := range e.To.Strips {
		var anchor model.TabID
		var front []Slot
		for _, slot := range s.Slots {
			_, exists := fixed[slot.Tab]
			head, grouped := heads[slot.Group]
			switch {
			case !placing[slot.Tab]:
				if exists && unmoved(slot.Tab) {
					anchor = slot.Tab
					ahead[slot.Tab] = front
					front = nil
				}
			case grouped && fixed[anchor].Group != slot.Group:
				joining[head] = append(joining[head], slot)
			case anchor == 0:
				front = append(front, slot)
			default:
				behind[anchor] = append(behind[anchor], slot)
			}
		}
		fronts[s.Window] = front
		if front != nil && result.Strip(s.Window) == nil {
			empty := *s
			empty.Slots = nil
			result.Strips = append(result.Strips, &empty)
		}
	}
	for _, s := range result.Strips {
		slots := slices.Grow(fronts[s.Window], len(s.Slots))
		for _, slot := range s.Slots {
			slots = append(slots, ahead[slot.Tab]...)
			slots = append(slots, joining[slot.Tab]...)
			slots = append(slots, slot)
			slots = append(slots, behind[slot.Tab]...)
		}
		s.Slots = slots
	}
}

func (e Edit) mergeWindow(s *Strip, from, to map[model.TabID]place) {
	was, wanted := e.From.Strip(s.Window), e.To.Strip(s.Window)
	if wanted == nil {
		return
	}
	if was == nil {
		s.Name = wanted.Name
		s.Active = wanted.Active
		return
	}
	s.Name = merge(was.Name, wanted.Name, s.Name)
	_, showsOld := from[s.Active]
	_, showsKnown := to[s.Active]
	// A tab that comes back to its window is shown again, and one that merely
	// got in front by being opened gives way.
	if to[wanted.Active].window == s.Window && from[wanted.Active].window != s.Window || showsKnown && !showsOld {
		s.Active = wanted.Active
	} else {
		s.Active = merge(was.Active, wanted.Active, s.Active)
	}
}

func (e Edit) mergeLooks(looks map[model.GroupID]model.Look) (conflicts []model.GroupID) {
	for id, wanted := range e.To.Looks {
		was, old := e.From.Looks[id]
		now, exists := looks[id]
		if !exists || !old {
			looks[id] = wanted
			continue
		}
		merged := mergeLook(was, wanted, now)
		titleLost := was.Title != wanted.Title && merged.Title != wanted.Title
		colorLost := was.Color != wanted.Color && merged.Color != wanted.Color
		if titleLost || colorLost {
			conflicts = append(conflicts, id)
		}
		looks[id] = merged
	}
	return conflicts
}

func mergeLook(was, wanted, now model.Look) model.Look {
	return model.Look{
		Title:     merge(was.Title, wanted.Title, now.Title),
		Color:     merge(was.Color, wanted.Color, now.Color),
		Collapsed: merge(was.Collapsed, wanted.Collapsed, now.Collapsed),
	}
}

// merge takes the wanted value unless someone has changed it since.
func merge[T comparable](was, wanted, now T) T {
	if now == was {
		return wanted
	}
	return now
}
