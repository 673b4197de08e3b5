package own

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Manage makes a group, as it is now, the session's.
func Manage(b *model.Browser, name string, id model.GroupID) {
	if g := b.Groups[id]; g != nil && b.Window(g.WindowID) != nil {
		b.Notes.NeedSession(name).Group = model.ManagedGroup{
			ID: id, WindowID: g.WindowID, Title: g.Title, Color: g.Color, Incognito: b.Window(g.WindowID).Incognito,
		}
	}
}

// Untouched returns the session's group if it still has the title, colour and
// window that the session gave it.
func Untouched(b *model.Browser, name string) *model.Group {
	s := b.Notes.Sessions[name]
	if s == nil {
		return nil
	}
	g := b.Groups[s.Group.ID]
	if g != nil && g.Title == s.Group.Title && g.Color == s.Group.Color && g.WindowID == s.Group.WindowID {
		return g
	}
	return nil
}

// Managed returns the group that the session may fill, rename and dissolve, or
// nil. Other people's tabs may be in it only during a guided adoption.
func Managed(b *model.Browser, name string) *model.Group {
	g := Untouched(b, name)
	if g == nil || b.Notes.Awaits(g.ID) {
		return g
	}
	if slices.ContainsFunc(b.Members(g), func(t *model.Tab) bool { return !Holds(b, name, t.ID) }) {
		return nil
	}
	return g
}

// Groupable returns those of a session's new tabs that can join its group
// without leaving their window or losing a pin.
func Groupable(b *model.Browser, g *model.Group, ids []model.TabID) (tabs []model.TabID) {
	window := model.NoWindow
	if g != nil {
		window = g.WindowID
	}
	for _, id := range ids {
		t := b.Tab(id)
		if t == nil || t.Pinned || b.Window(t.WindowID) == nil || !b.Window(t.WindowID).Normal() {
			continue
		}
		if window == model.NoWindow {
			window = t.WindowID
		}
		if t.WindowID == window {
			tabs = append(tabs, t.ID)
		}
	}
	return tabs
}

// FreeColor returns the colour that the fewest groups have, so that sessions
// can be told apart. It is never grey.
func FreeColor(a plan.Arrangement) model.Color {
	var used []model.Color
	for _, look := range a.Looks {
		used = append(used, look.Color)
	}
	return model.LeastUsedColor(used)
}

// AddToGroup adds to a wish the move of Groupable tabs to the end of the session's
// group, which is made if g is nil.
func AddToGroup(w *plan.Wish, b *model.Browser, name string, g *model.Group, tabs []model.TabID) {
	if len(tabs) == 0 {
		return
	}
	s := w.Strip(b.Tab(tabs[0]).WindowID)
	if g == nil {
		id := w.NewGroup(model.Look{Title: name, Color: FreeColor(w.Arrangement)})
		w.Each(plan.SetOf(tabs), func(slot *plan.Slot) { slot.Group = id })
		return
	}
	for _, id := range tabs {
		if b.Tab(id).GroupID != g.ID {
			slot := w.Take(plan.Set{id: true})[0]
			slot.Group = g.ID
			_, end := span(s, g.ID)
			s.Slots = slices.Insert(s.Slots, end, slot)
		}
	}
}

// span returns where a group starts and ends in a strip; -1 and 0 if it is not there.
func span(s *plan.Strip, id model.GroupID) (start, end int) {
	start = slices.IndexFunc(s.Slots, func(slot plan.Slot) bool { return slot.Group == id })
	for end = start + 1; s.Splits(end); {
		end++
	}
	return start, end
}

// Moved is told of tabs that someone else has moved. A session whose whole group is
// among them stops managing that group.
func Moved(b *model.Browser, tabs []model.TabID) {
	moved := plan.SetOf(tabs)
	for _, s := range b.Notes.Sessions {
		g := b.Groups[s.Group.ID]
		if g != nil && !slices.ContainsFunc(b.Members(g), func(t *model.Tab) bool { return !moved[t.ID] }) {
			s.Group = model.ManagedGroup{}
		}
	}
}
