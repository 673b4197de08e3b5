package layout

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Normalized returns a copy of the layout that Chrome can show as it stands.
// Pinned tabs come first and are ungrouped, a group's tabs gather at its first
// one, an unknown colour becomes grey, and a window has at most one active tab.
// Tabs without a URL go, and so do empty groups and windows. Groups are
// numbered from 1 in strip order, so a tab's group is Groups[tab.Group-1].
func (l Layout) Normalized() Layout {
	windows := make([]Window, 0, len(l.Windows))
	for _, w := range l.Windows {
		w = w.normalized()
		if len(w.Tabs) > 0 {
			windows = append(windows, w)
		}
	}
	l.Version = Version
	l.Windows = windows
	return l
}

func (w Window) normalized() Window {
	declared := make(map[GroupID]Group, len(w.Groups))
	for _, g := range slices.Backward(w.Groups) {
		declared[g.ID] = g
	}
	delete(declared, NoGroup)

	// A slot is where a tab goes: -1 if pinned, else its own index or that of
	// its group's first tab.
	type slot struct {
		place, index int
		group        GroupID
	}
	out := w
	out.Groups = []Group{}
	out.Tabs = make([]Tab, 0, len(w.Tabs))
	slots := make([]slot, 0, len(w.Tabs))
	starts := map[GroupID]slot{}
	for i, t := range w.Tabs {
		s := slot{place: i, index: i}
		g, grouped := declared[t.Group]
		switch {
		case t.URL == "":
			continue
		case t.Pinned:
			s.place = -1
		case grouped:
			if _, started := starts[t.Group]; !started {
				g.ID = GroupID(len(out.Groups) + 1)
				g.Color = legalColor(g.Color)
				out.Groups = append(out.Groups, g)
				starts[t.Group] = slot{place: i, group: g.ID}
			}
			s.place = starts[t.Group].place
			s.group = starts[t.Group].group
		}
		slots = append(slots, s)
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Or(a.place-b.place, a.index-b.index) })

	hasActive := false
	for _, s := range slots {
		t := w.Tabs[s.index]
		t.Group = s.group
		t.Active = t.Active && !hasActive
		hasActive = hasActive || t.Active
		out.Tabs = append(out.Tabs, t)
	}
	return out
}

func legalColor(c model.Color) model.Color {
	parsed, err := model.ParseColor(string(c))
	if err != nil {
		return "grey"
	}
	return parsed
}

// Runs walks a normalized window from left to right, yielding each group with
// its tabs, and each stretch of ungrouped tabs with the zero Group.
func (w Window) Runs() iter.Seq2[Group, []Tab] {
	return func(yield func(Group, []Tab) bool) {
		for rest := w.Tabs; len(rest) > 0; {
			id := rest[0].Group
			n := slices.IndexFunc(rest, func(t Tab) bool { return t.Group != id })
			if n < 0 {
				n = len(rest)
			}
			var g Group
			if id != NoGroup {
				g = w.Groups[id-1]
			}
			if !yield(g, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
