package intent

import (
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Drop is a legal place for a block of tabs.
type Drop struct {
	Window model.WindowID
	// Index counts the window's other tabs that come before the block.
	Index int
	// Group is the group that the block joins there, or model.NoGroup.
	Group model.GroupID
	// After and Before are the tabs on either side; 0 at the strip's ends.
	After, Before model.TabID
}

// Intent returns the move of tabs to this place.
func (p Drop) Intent(tabs []model.TabID) Intent {
	return Intent{
		Kind: Move, Tabs: tabs, To: strconv.Itoa(int(p.Window)), Into: strconv.Itoa(int(p.Group)), Index: &p.Index,
	}
}

// Drops lists every place where tabs can go, in strip order, and the position in
// that list of where the first of them stands now (0 if it is in a popup).
// Pinned tabs stay among pinned tabs, and a block that holds a whole group
// cannot enter another.
func Drops(b *model.Browser, tabs []*model.Tab) (drops []Drop, here int) {
	d := &drafter{Draft: Draft{Wish: plan.From(plan.Of(b)), Tabs: model.IDs(tabs)}, b: b, tabs: tabs}
	start := d.currentPlace(tabs)
	d.Take(d.chosen())
	for _, s := range d.Strips {
		if d.checkDestination(b.Window(s.Window)) == nil {
			inWindow, at := d.drops(s, tabs, start)
			if s.Window == start.Window {
				here = len(drops) + at
			}
			drops = append(drops, inWindow...)
		}
	}
	return drops, here
}

// currentPlace is the place of the first of tabs. Pinned tabs in a mixed block
// have a place of their own, so the first unpinned one counts.
func (d *drafter) currentPlace(tabs []*model.Tab) Drop {
	first := tabs[max(0, slices.IndexFunc(tabs, func(t *model.Tab) bool { return !t.Pinned }))]
	at := Drop{Window: first.WindowID, Group: first.GroupID}
	moving := plan.SetOf(model.IDs(tabs))
	for _, t := range d.b.Window(first.WindowID).Tabs {
		if t == first {
			break
		}
		if !moving[t.ID] {
			at.Index++
		}
	}
	return at
}

// drops lists the places in a strip that the tabs have been taken out of, and
// which of them is nearest to start.
func (d *drafter) drops(s *plan.Strip, tabs []*model.Tab, start Drop) (drops []Drop, here int) {
	pinned := !slices.ContainsFunc(tabs, func(t *model.Tab) bool { return !t.Pinned })
	mayJoin := !pinned && len(d.wholeGroups(tabs)) == 0
	first, last := s.Pins(), len(s.Slots)
	if pinned {
		first, last = 0, s.Pins()
	}
	for i := first; i <= last; i++ {
		left, right := plan.Slot{Group: model.NoGroup}, plan.Slot{Group: model.NoGroup}
		if i > 0 {
			left = s.Slots[i-1]
		}
		if i < len(s.Slots) {
			right = s.Slots[i]
		}
		// At a border there is the end of one group, the gap, and the start of the next.
		for _, group := range slices.Compact([]model.GroupID{left.Group, borderOf(left, right), right.Group}) {
			if group != model.NoGroup && !mayJoin {
				continue
			}
			likeStart := group == start.Group || group == model.NoGroup && left.Group != start.Group
			if i < start.Index || i == start.Index && likeStart {
				here = len(drops)
			}
			drops = append(drops, Drop{s.Window, i, group, left.Tab, right.Tab})
		}
	}
	return drops, here
}

func borderOf(left, right plan.Slot) model.GroupID {
	if left.Group == right.Group {
		return left.Group
	}
	return model.NoGroup
}

// nudge steps through the drop points of each window, so it walks into and out
// of groups, and over those that are collapsed.
func (d *drafter) nudge() error {
	way, end := " down", "bottom"
	if d.in.Steps < 0 {
		way, end = " up", "top"
	}
	for _, tabs := range byWindow(d.tabs) {
		s := d.Strip(tabs[0].WindowID)
		start := d.currentPlace(tabs)
		before := slices.Clone(s.Slots)
		block := d.Take(plan.SetOf(model.IDs(tabs)))
		drops, at := d.drops(s, tabs, start)
		to := at
		step := max(-1, min(1, d.in.Steps))
		remaining := d.in.Steps * step
		for i := at + step; i >= 0 && i < len(drops) && remaining > 0; i += step {
			if g := drops[i].Group; g == start.Group || !d.Looks[g].Collapsed {
				to = i
				remaining--
			}
		}
		if to == at {
			s.Slots = before
			continue
		}
		d.drop(s, block, drops[to].Index, drops[to].Group, d.wholeGroups(tabs))
		if g := drops[to].Group; g != start.Group && g != model.NoGroup {
			way += " into " + d.Looks[g].Label()
		}
	}
	d.setLabel("Moved", d.tabs, way)
	d.Idle = "Already at the " + end
	if d.tabs[0].Pinned {
		d.Idle += " of the pinned tabs"
	}
	return nil
}
