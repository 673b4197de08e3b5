package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// group makes one group in each window that the tabs are in, unless the
// person picked a group to join.
func (d *drafter) group() error {
	if d.in.Into != "" {
		g, err := d.b.FindGroup(d.in.Into)
		if err != nil {
			return err
		}
		if err := d.checkDestination(d.b.Window(g.WindowID)); err != nil {
			return err
		}
		d.join(d.Strip(g.WindowID), g.ID, d.chosen())
		err = d.restyle(g.ID)
		d.setLabel("Added", d.tabs, " to "+d.Looks[g.ID].Label())
		return err
	}
	title := ""
	color := model.Color("")
	if d.in.Title != nil {
		title = *d.in.Title
	}
	for _, tabs := range byWindow(d.tabs) {
		if err := checkNormal(d.b.Window(tabs[0].WindowID), "hold groups"); err != nil {
			return err
		}
		id := d.groupInWindow(tabs, title, color)
		if d.in.Color != "" {
			parsed, err := model.ParseColor(d.in.Color)
			if err != nil {
				return err
			}
			look := d.Looks[id]
			look.Color = parsed
			d.Looks[id] = look
		}
		color = d.Looks[id].Color
		if title != "" {
			title = d.Looks[id].Title
		}
	}
	d.setLabel("Grouped", d.tabs, "")
	if title != "" {
		d.Label += " as " + model.Clean(title)
	}
	return nil
}

// groupInWindow groups tabs of one window, in that window's group of this title if it
// has one. A colour applies only to a group that is new.
func (d *drafter) groupInWindow(tabs []*model.Tab, title string, color model.Color) model.GroupID {
	s := d.Strip(tabs[0].WindowID)
	ids := plan.SetOf(model.IDs(tabs))
	if id := d.groupTitled(s, title); id != model.NoGroup {
		d.join(s, id, ids)
		return id
	}
	if id := tabs[0].GroupID; d.wholeGroups(tabs)[id] && tabs[len(tabs)-1].GroupID == id {
		// Grouping exactly a group again only renames it.
		look := d.Looks[id]
		look.Title = cmp.Or(title, look.Title)
		d.Looks[id] = look
		return id
	}
	if color == "" {
		color = d.freeColor(s)
	}
	id := d.NewGroup(model.Look{Title: title, Color: color})
	d.Each(ids, func(slot *plan.Slot) {
		slot.Group = id
		slot.Pinned = false
	})
	return id
}

// groupTitled returns the strip's group with a title or, failing that, with one that differs
// only in case or accents. That is never a group that waits for a tab: an agent may have chosen
// its title, and joining it lends the tab.
func (d *drafter) groupTitled(s *plan.Strip, title string) model.GroupID {
	found, folded := model.NoGroup, model.Fold(title)
	for i, slot := range s.Slots {
		if title == "" || slot.Group == model.NoGroup || s.Splits(i) || d.b.Notes.Awaits(slot.Group) {
			continue
		}
		if other := d.Looks[slot.Group].Title; other == title {
			return slot.Group
		} else if found == model.NoGroup && model.Fold(other) == folded {
			found = slot.Group
		}
	}
	return found
}

// join adds tabs to a group without moving it: those to its left at its front,
// as Chrome does, and the rest at its end.
func (d *drafter) join(s *plan.Strip, id model.GroupID, tabs plan.Set) {
	inGroup := func(slot plan.Slot) bool { return slot.Group == id }
	left, right := plan.Set{}, plan.Set{}
	for tab := range tabs {
		right[tab] = true
	}
	start := slices.IndexFunc(s.Slots, inGroup)
	for i, slot := range s.Slots {
		if i < start || inGroup(slot) {
			left[slot.Tab] = tabs[slot.Tab] && !inGroup(slot)
			delete(right, slot.Tab)
		}
	}
	front, back := d.Take(left), d.Take(right)
	start = slices.IndexFunc(s.Slots, inGroup)
	end := start
	for i, slot := range s.Slots {
		if inGroup(slot) {
			end = i + 1
		}
	}
	s.Slots = slices.Concat(s.Slots[:start], front, s.Slots[start:end], back, s.Slots[end:])
	d.Each(tabs, func(slot *plan.Slot) {
		slot.Group = id
		slot.Pinned = false
	})
}

// wholeGroups returns the groups all of whose tabs are among tabs.
func (d *drafter) wholeGroups(tabs []*model.Tab) map[model.GroupID]bool {
	whole := map[model.GroupID]bool{}
	among := plan.SetOf(model.IDs(tabs))
	for _, t := range tabs {
		if t.GroupID != model.NoGroup {
			whole[t.GroupID] = true
		}
	}
	if len(whole) > 0 {
		for t := range d.b.Tabs() {
			if whole[t.GroupID] && !among[t.ID] {
				delete(whole, t.GroupID)
			}
		}
	}
	return whole
}

// freeColor returns the colour that the window's groups use least.
func (d *drafter) freeColor(s *plan.Strip) model.Color {
	seen := map[model.GroupID]bool{model.NoGroup: true}
	var used []model.Color
	for _, slot := range s.Slots {
		if !seen[slot.Group] {
			seen[slot.Group] = true
			used = append(used, d.Looks[slot.Group].Color)
		}
	}
	return model.LeastUsedColor(used)
}

func (d *drafter) ungroup() error {
	d.Each(d.chosen(), func(slot *plan.Slot) { slot.Group = model.NoGroup })
	d.setLabel("Ungrouped", filter(d.tabs, func(t *model.Tab) bool { return t.GroupID != model.NoGroup }), "")
	d.Idle = "Not in a group"
	return nil
}

func (d *drafter) collapse() error {
	collapsed := d.in.Collapsed == nil || *d.in.Collapsed
	var changed []string
	for _, t := range d.tabs {
		if look, grouped := d.Looks[t.GroupID]; grouped && look.Collapsed != collapsed {
			look.Collapsed = collapsed
			d.Looks[t.GroupID] = look
			changed = append(changed, look.Label())
		}
	}
	if len(changed) > 1 {
		changed = []string{model.Count(len(changed), "group")}
	}
	d.Label = "Expanded " + strings.Join(changed, "")
	if collapsed {
		d.Label = "Collapsed " + strings.Join(changed, "")
	}
	return nil
}

func (d *drafter) set() error {
	if (d.in.Group == "") == (d.in.Window == "") {
		return model.Errorf(model.Usage, "name one group or one window to change")
	}
	if d.in.Window != "" {
		return d.nameWindow()
	}
	g, err := d.b.FindGroup(d.in.Group)
	if err != nil {
		return err
	}
	if d.in.Title == nil && d.in.Color == "" && d.in.Collapsed == nil {
		return model.Errorf(model.Usage, "say what to change: the group's title, its colour or whether it is collapsed")
	}
	if err := d.restyle(g.ID); err != nil {
		return err
	}
	d.Tabs = model.IDs(d.b.Members(g))
	switch look := d.Looks[g.ID]; {
	case look.Title != g.Title:
		d.Label = "Renamed " + g.Label() + " to " + look.Label()
	case look.Color != g.Color:
		d.Label = "Made " + g.Label() + " " + string(look.Color)
	case look.Collapsed:
		d.Label = "Collapsed " + g.Label()
	default:
		d.Label = "Expanded " + g.Label()
	}
	return nil
}

func (d *drafter) restyle(id model.GroupID) (err error) {
	look := d.Looks[id]
	if d.in.Title != nil {
		look.Title = *d.in.Title
	}
	if d.in.Collapsed != nil {
		look.Collapsed = *d.in.Collapsed
	}
	if d.in.Color != "" {
		look.Color, err = model.ParseColor(d.in.Color)
	}
	d.Looks[id] = look
	return err
}

func (d *drafter) nameWindow() error {
	w, err := d.b.FindWindow(d.in.Window)
	if err != nil {
		return err
	}
	if d.in.Title == nil || d.in.Color != "" || d.in.Collapsed != nil {
		return model.Errorf(model.Usage, "a window has a title to set, and nothing else")
	}
	if s := d.Strip(w.ID); s != nil {
		s.Name = *d.in.Title
	}
	d.Label = "Named " + d.b.WindowLabel(w.ID) + " “" + model.Clean(*d.in.Title) + "”"
	return nil
}
