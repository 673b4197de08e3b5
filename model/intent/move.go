package intent

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// move sends the tabs somewhere as one block, in their order. Pins and whole
// groups travel with them.
func (d *drafter) move() error {
	s, group, err := d.destination(d.tabs[0].Incognito)
	if err != nil {
		return err
	}
	if s == nil {
		if len(byWindow(d.tabs)) > 1 {
			return model.Errorf(model.Usage, "the tabs are in several windows: say which window they should go to")
		}
		s = d.Strip(d.tabs[0].WindowID)
	}
	window := &model.Window{Type: "normal", Incognito: s.Incognito}
	where := " to a new window"
	if live := d.b.Window(s.Window); live != nil {
		window = live
		where = " to " + d.b.WindowLabel(s.Window)
	}
	if err := d.checkDestination(window); err != nil {
		return err
	}
	whole := d.wholeGroups(d.tabs)
	if whole[group] {
		d.join(s, group, d.chosen())
	} else {
		block := d.Take(d.chosen())
		index, joins, err := d.dropPlace(s, block, group, whole)
		if err != nil {
			return err
		}
		d.drop(s, block, index, joins, whole)
		group = joins
	}
	switch {
	case group != model.NoGroup:
		where = " to " + d.Looks[group].Label()
	case s.Window == d.tabs[0].WindowID && len(byWindow(d.tabs)) == 1:
		where = ""
		if d.in.Index == nil {
			where = " to the end of " + d.b.WindowLabel(s.Window)
		}
	}
	d.setLabel("Moved", d.tabs, where)
	if g := d.b.Groups[d.tabs[0].GroupID]; g != nil && whole[g.ID] && d.tabs[len(d.tabs)-1].GroupID == g.ID {
		d.Label = "Moved " + g.Label() + where
	}
	return nil
}

// destination reads To and Into. The strip is nil if neither names a place.
func (d *drafter) destination(incognito bool) (s *plan.Strip, group model.GroupID, err error) {
	group = model.NoGroup
	if d.in.To == NewWindow {
		s = d.NewWindow(incognito)
	} else if d.in.To != "" {
		w, err := d.b.FindWindow(d.in.To)
		if err != nil {
			return nil, group, err
		}
		s = d.Strip(w.ID)
	}
	if d.in.Into == "" || d.in.Into == NoGroup {
		return s, group, nil
	}
	if s != nil && d.groupTitled(s, d.in.Into) != model.NoGroup {
		return s, d.groupTitled(s, d.in.Into), nil
	}
	g, err := d.b.FindGroup(d.in.Into)
	if err != nil {
		return nil, group, err
	}
	if s != nil && s.Window != g.WindowID {
		return nil, group, model.Errorf(model.Usage,
			"the group %s is in %s, not in the window given", g.Label(), d.b.WindowLabel(g.WindowID))
	}
	return d.Strip(g.WindowID), g.ID, nil
}

// checkDestination refuses a window that cannot take d.tabs.
func (d *drafter) checkDestination(w *model.Window) error {
	if slices.ContainsFunc(d.tabs, func(t *model.Tab) bool { return t.Incognito != w.Incognito }) {
		return model.Errorf(model.BrowserError, "tabs cannot move between incognito and normal windows")
	}
	return checkNormal(w, "take in tabs")
}

// dropPlace works out the index and the group for a block that has been taken
// out. Chrome would silently put it elsewhere; here an illegal place is refused.
func (d *drafter) dropPlace(
	s *plan.Strip, block []plan.Slot, group model.GroupID, whole map[model.GroupID]bool,
) (int, model.GroupID, error) {
	refuse := func(format string, args ...any) (int, model.GroupID, error) {
		return 0, group, model.Errorf(model.Usage, format, args...)
	}
	pins := 0
	first := s.Pins()
	last := len(s.Slots)
	for _, slot := range block {
		if slot.Pinned && group == model.NoGroup {
			pins++
		}
	}
	if group != model.NoGroup {
		first = slices.IndexFunc(s.Slots, func(slot plan.Slot) bool { return slot.Group == group })
		for last = first + 1; s.Splits(last); {
			last++
		}
	}
	if d.in.Index == nil || *d.in.Index == -1 {
		return last, group, nil
	}
	index := min(*d.in.Index, len(s.Slots))
	switch {
	case index < 0:
		return refuse("an index counts from 0, and -1 is the end")
	case pins == len(block) && index > s.Pins():
		return refuse("pinned tabs stay in front of the others: the last index for them is %d", s.Pins())
	case group != model.NoGroup && (index < first || index > last):
		return refuse("the group %s takes tabs at indexes %d to %d", d.Looks[group].Label(), first, last)
	case pins == 0 && index < first:
		return refuse("the tabs in front are pinned: the first index for others is %d", first)
	case s.Splits(index) && group == model.NoGroup && (len(whole) > 0 || d.in.Into == NoGroup):
		inside := d.Looks[s.Slots[index].Group].Label()
		return refuse("index %d is inside the group %s, and groups do not nest", index, inside)
	case s.Splits(index):
		return index, s.Slots[index].Group, nil
	}
	// A tab that lands at the edge of its own group stays in it.
	own := block[0].Group
	touches := index > 0 && s.Slots[index-1].Group == own || index < len(s.Slots) && s.Slots[index].Group == own
	if d.in.Into == "" && touches && !slices.ContainsFunc(block, func(slot plan.Slot) bool { return slot.Group != own }) {
		group = own
	}
	return index, group, nil
}

// drop puts a block into a strip. Pinned tabs find their place when the wish is
// made legal.
func (d *drafter) drop(s *plan.Strip, block []plan.Slot, index int, group model.GroupID, whole map[model.GroupID]bool) {
	for i, slot := range block {
		if group != model.NoGroup {
			block[i].Group = group
			block[i].Pinned = false
		} else if !whole[slot.Group] {
			block[i].Group = model.NoGroup
		}
	}
	s.Slots = slices.Insert(s.Slots, index, block...)
}

// merge empties windows into one. Popups stay as they are, and so do windows on
// the other side of incognito.
func (d *drafter) merge() error {
	target, err := findWindow(d.b, d.in.To)
	if err != nil {
		return err
	}
	if err := checkNormal(target, "take in tabs"); err != nil {
		return err
	}
	tabs := filter(d.tabs, func(t *model.Tab) bool {
		return t.WindowID != target.ID && t.Incognito == target.Incognito && d.b.Window(t.WindowID).Normal()
	})
	d.Tabs = model.IDs(tabs)
	s := d.Strip(target.ID)
	block := d.Take(d.chosen())
	d.drop(s, block, len(s.Slots), model.NoGroup, d.wholeGroups(tabs))
	d.Label = "Merged " + model.Count(len(byWindow(tabs)), "window") + " into " + d.b.WindowLabel(target.ID)
	d.Idle = "There is no other window to merge"
	return nil
}
