package intent

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// GroupPlan is one of several groups to make as one step.
type GroupPlan struct {
	Title string `json:"title"`
	// Color applies if the group is new. Into, if set, is the group to add to while that exists.
	Color model.Color   `json:"color,omitempty"`
	Into  model.GroupID `json:"groupId,omitempty"`
	Tabs  []model.TabID `json:"tabs"`
}

// Loose reports whether tidying may group a tab. It never takes a tab out of a group, unpins
// one, or touches one that a session holds.
func Loose(b *model.Browser, t *model.Tab) bool {
	_, owned := b.Notes.Claims[t.ID]
	return t.GroupID == model.NoGroup && !t.Pinned && !owned && b.Window(t.WindowID).Normal()
}

// Joinable reports whether tabs may be suggested for a group: it is the person's alone.
func Joinable(b *model.Browser, g *model.Group) bool {
	for _, s := range b.Notes.Sessions {
		if s.Group.ID == g.ID {
			return false
		}
	}
	w := b.Window(g.WindowID)
	return w != nil && !w.Incognito && !g.Shared && !b.Notes.Awaits(g.ID)
}

// makeGroups makes each group in the window that has most of its tabs, and brings the others there.
func (d *drafter) makeGroups() error {
	taken := plan.Set{}
	// existing has the groups that a title stands for, by its model.Fold.
	existing := map[string]model.GroupID{}
	for _, g := range slices.Backward(d.b.OrderedGroups()) {
		if g.Title != "" && Joinable(d.b, g) {
			existing[model.Fold(g.Title)] = g.ID
		}
	}
	made, changed := map[model.GroupID]bool{}, 0
	for _, wanted := range d.in.Groups {
		tabs := filter(d.b.Lookup(wanted.Tabs), func(t *model.Tab) bool {
			free := Loose(d.b, t) && !t.Incognito && !taken[t.ID]
			taken[t.ID] = true
			return free
		})
		changed += len(wanted.Tabs) - len(tabs)
		if len(tabs) == 0 {
			continue
		}
		id := existing[model.Fold(wanted.Title)]
		if g := d.b.Groups[wanted.Into]; g != nil && Joinable(d.b, g) {
			id = g.ID
		}
		if id == 0 {
			id = d.gather(tabs, wanted)
		} else {
			d.join(d.stripOf(id), id, plan.SetOf(model.IDs(tabs)))
		}
		if wanted.Title != "" {
			existing[model.Fold(wanted.Title)] = id
		}
		made[id] = true
		d.Tabs = append(d.Tabs, model.IDs(tabs)...)
	}
	if changed > 0 {
		d.note("Left %s alone: closed, pinned or grouped since", model.Count(changed, "tab"))
	}
	d.Label = "Grouped " + model.Count(len(d.Tabs), "tab") + " into " + model.Count(len(made), "group")
	d.Idle = "There is nothing to group"
	return nil
}

// gather makes a new group of tabs, where the first of them stands in the window that has most.
func (d *drafter) gather(tabs []*model.Tab, wanted GroupPlan) model.GroupID {
	counts := map[model.WindowID]int{}
	home := tabs[0].WindowID
	for _, t := range tabs {
		counts[t.WindowID]++
		if counts[t.WindowID] > counts[home] {
			home = t.WindowID
		}
	}
	s, ids := d.Strip(home), plan.SetOf(model.IDs(tabs))
	color, err := model.ParseColor(string(wanted.Color))
	if err != nil {
		color = d.freeColor(s)
	}
	id := d.NewGroup(model.Look{Title: wanted.Title, Color: color})
	first := slices.IndexFunc(s.Slots, func(slot plan.Slot) bool { return ids[slot.Tab] })
	s.Slots[first].Group = id
	d.join(s, id, ids)
	return id
}

// stripOf returns the strip that has a group.
func (d *drafter) stripOf(id model.GroupID) *plan.Strip {
	for _, s := range d.Strips {
		if slices.ContainsFunc(s.Slots, func(slot plan.Slot) bool { return slot.Group == id }) {
			return s
		}
	}
	return nil
}
