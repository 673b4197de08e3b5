package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Savable reports whether a tab may be written to disk and opened again.
func Savable(t *model.Tab) bool { return !t.Incognito && t.Address() != "" }

// Capture returns those of b's tabs, which are in strip order, that are Savable.
func Capture(b *model.Browser, tabs []*model.Tab) Layout {
	l := Snapshot(b, tabs, time.Time{})
	for i, w := range l.Windows {
		l.Windows[i].ID = 0
		for j := range w.Tabs {
			w.Tabs[j].Used = 0
		}
	}
	return l
}

// CaptureStash is Capture that also marks the tab which was used last.
func CaptureStash(b *model.Browser, tabs []*model.Tab) Layout {
	l := Capture(b, tabs)
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(t *model.Tab) bool { return !Savable(t) })
	if len(tabs) == 0 {
		return l
	}
	last := slices.MaxFunc(tabs, func(x, y *model.Tab) int { return cmp.Compare(b.LastShown(x), b.LastShown(y)) })
	at := slices.Index(tabs, last)
	for _, w := range l.Windows {
		if at >= 0 && at < len(w.Tabs) {
			w.Tabs[at].Last = true
		}
		at -= len(w.Tabs)
	}
	return l
}

// Snapshot is Capture for a backup: it also has the windows' ids and the tabs'
// last use. Closing, unless it is zero, is the time at which the tabs are closing.
func Snapshot(b *model.Browser, tabs []*model.Tab, closing time.Time) Layout {
	l := Layout{Version: Version}
	var window *model.Window
	var whole int
	var groups map[model.GroupID]GroupID
	for _, t := range tabs {
		if !Savable(t) {
			continue
		}
		if window == nil || t.WindowID != window.ID {
			window = b.Window(t.WindowID)
			groups = map[model.GroupID]GroupID{}
			whole = len(slices.DeleteFunc(slices.Clone(window.Tabs), func(t *model.Tab) bool { return !Savable(t) }))
			l.Windows = append(l.Windows, Window{ID: window.ID, Name: b.Notes.WindowNames[window.ID]})
		}
		w := &l.Windows[len(l.Windows)-1]
		page := t.Page()
		tab := Tab{URL: model.Unwrap(page.URL), Title: page.Title, Pinned: t.Pinned, Active: t.Active}
		if !t.Shown() {
			tab.Used = math.Floor(t.LastAccessed)
		}
		g := b.Groups[t.GroupID]
		if !closing.IsZero() {
			g, tab.Pinned = b.AtClose(t, closing)
		}
		if g != nil {
			if groups[g.ID] == NoGroup {
				groups[g.ID] = GroupID(len(w.Groups) + 1)
				w.Groups = append(w.Groups, Group{ID: groups[g.ID], Title: g.Title, Color: g.Color, Collapsed: g.Collapsed})
			}
			tab.Group = groups[g.ID]
		}
		w.Tabs = append(w.Tabs, tab)
		w.Part = len(w.Tabs) < whole
		if !w.Part {
			w.Bounds = window.Bounds
			w.Type = strings.TrimPrefix(window.Type, "normal")
		}
	}
	return l.Normalized()
}

// Only returns the layout with just the tabs that keep accepts.
func (l Layout) Only(keep func(window, tab int) bool) Layout {
	windows := make([]Window, len(l.Windows))
	for i, w := range l.Windows {
		windows[i] = w
		windows[i].Tabs = nil
		for j, t := range w.Tabs {
			if keep(i, j) {
				windows[i].Tabs = append(windows[i].Tabs, t)
			}
		}
	}
	l.Windows = windows
	return l.Normalized()
}

// Browser returns the layout as a browser would hold it, so that queries and
// anything else made for live tabs work on saved ones. Tabs have ids from 1 in
// order, and so have windows.
func (l Layout) Browser() *model.Browser {
	b := &model.Browser{Name: l.Name}
	var windows []*model.Window
	var tab model.TabID
	for i, saved := range l.Windows {
		w := &model.Window{ID: model.WindowID(i + 1), Type: cmp.Or(saved.Type, "normal")}
		b.Notes.NameWindow(w.ID, saved.Name)
		for g, tabs := range saved.Runs() {
			group := model.NoGroup
			if g.ID != NoGroup {
				group = model.GroupID(len(b.Groups) + 1)
				b.SetGroup(&model.Group{ID: group, WindowID: w.ID, Look: g.Look()})
			}
			for _, t := range tabs {
				tab++
				w.Tabs = append(w.Tabs, &model.Tab{
					ID: tab, WindowID: w.ID, GroupID: group, URL: t.URL, Title: t.Title, Pinned: t.Pinned, Active: t.Active,
					LastAccessed: cmp.Or(t.Used, float64(l.Saved.UnixMilli())),
				})
			}
		}
		windows = append(windows, w)
	}
	b.SetWindows(windows)
	return b
}

// Look is the group's title, colour and collapse.
func (g Group) Look() model.Look {
	return model.Look{Title: g.Title, Color: g.Color, Collapsed: g.Collapsed}
}
