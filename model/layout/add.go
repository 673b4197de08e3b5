package layout

import (
	"slices"
)

// Append returns the window with another's tabs behind its own. A group joins the
// one that has its title.
func (w Window) Append(other Window) Window {
	w = w.normalized()
	ids := map[GroupID]GroupID{}
	for _, g := range other.Groups {
		at := slices.IndexFunc(w.Groups, func(own Group) bool { return own.Title != "" && own.Title == g.Title })
		if at < 0 {
			at = len(w.Groups)
			w.Groups = append(w.Groups, g)
			w.Groups[at].ID = GroupID(at + 1)
		}
		ids[g.ID] = w.Groups[at].ID
	}
	for _, t := range other.Tabs {
		t.Group = ids[t.Group]
		w.Tabs = append(w.Tabs, t)
	}
	return w.normalized()
}

// Add returns the layout with those of more's tabs that it does not have. They
// join the window that has their window's name, that shares pages with it, or that
// like it is only part of one.
func (l Layout) Add(more Layout) Layout {
	m := Layout{Windows: more.Windows}.Match(l.Browser())
	l.Windows = slices.Clone(l.Windows)
	old := len(l.Windows)
	for i, w := range more.Windows {
		fresh := more.Only(func(window, tab int) bool { return window == i && m.Tabs[i][tab] == nil })
		if len(fresh.Windows) == 0 {
			continue
		}
		at := slices.IndexFunc(l.Windows[:old], func(own Window) bool { return own.Part && w.Part && own.Name == w.Name })
		if grouped := slices.IndexFunc(l.Windows, w.isGroupOf); grouped >= 0 {
			at = grouped
		}
		if paired := m.Windows[i]; at < 0 && paired != nil && !w.Part {
			at = int(paired.ID) - 1
		}
		if at < 0 {
			l.Windows = append(l.Windows, fresh.Windows[0])
		} else {
			l.Windows[at] = l.Windows[at].Append(fresh.Windows[0])
		}
	}
	l.Saved = more.Saved
	if more.Stash != nil {
		stash := *more.Stash
		// Tabs that are added to a stash change neither where it comes back, nor put that off.
		if l.Stash != nil {
			stash.Browser = l.Stash.Browser
			if until := l.Stash.Until; until != nil && (stash.Until == nil || until.Before(*stash.Until)) {
				stash.Until = until
			}
		}
		l.Stash = &stash
	}
	return l
}

// SoleGroup returns the group that has all of the window's tabs, or nil.
func (w Window) SoleGroup() *Group {
	if len(w.Groups) != 1 || slices.ContainsFunc(w.Tabs, func(t Tab) bool { return t.Group == NoGroup }) {
		return nil
	}
	return &w.Groups[0]
}

// IsProject reports whether the layout is a stash of just one group or window that has its name.
func (l Layout) IsProject() bool {
	if l.Stash == nil || len(l.Windows) != 1 {
		return false
	}
	g := l.Windows[0].SoleGroup()
	return g != nil && g.Title == l.Name || !l.Windows[0].Part && l.Windows[0].Name == l.Name
}

// Renamed returns the layout under another name. A stashed group or window that had the old one follows.
func (l Layout) Renamed(name string) Layout {
	l = l.Normalized()
	for i := range l.Windows {
		w := &l.Windows[i]
		if g := w.SoleGroup(); l.Stash != nil && g != nil && g.Title == l.Name {
			g.Title = name
		} else if l.Stash != nil && w.Name == l.Name {
			w.Name = name
		}
	}
	l.Name = name
	return l
}

// isGroupOf reports whether the window is only a group, of a title that another window has.
func (w Window) isGroupOf(other Window) bool {
	g := w.SoleGroup()
	return g != nil && g.Title != "" && slices.ContainsFunc(other.Groups, func(own Group) bool { return own.Title == g.Title })
}

// AllBack returns the layout with every tab marked Back.
func (l Layout) AllBack() Layout {
	l = l.Normalized()
	for _, w := range l.Windows {
		for i := range w.Tabs {
			w.Tabs[i].Back = true
		}
	}
	return l
}
