package model

import (
	"fmt"
	"slices"
	"time"
)

// Apply brings the mirror up to date with one event. An error means that the
// event contradicts the mirror, which should then be read afresh.
func (b *Browser) Apply(e Event) error {
	switch e.Name {
	case TabCreated:
		return b.tabCreated(e)
	case TabUpdated:
		return b.tabUpdated(e)
	case TabMoved, TabDetached, TabAttached, TabRemoved:
		return b.tabPlaced(e)
	case TabActivated, TabHighlighted:
		return b.tabsSelected(e)
	case TabReplaced:
		var id, old TabID
		if err := e.Decode(&id, &old); err != nil {
			return err
		}
		b.Replace(old, id)
	case GroupCreated, GroupUpdated, GroupMoved, GroupRemoved:
		return b.groupChanged(e)
	case WindowCreated, WindowBoundsChanged, WindowRemoved, WindowFocused:
		return b.windowChanged(e)
	case ExtrasChanged:
		var id TabID
		var extras Extras
		if err := e.Decode(&id, &extras); err != nil {
			return err
		}
		b.SetExtras(id, extras)
	case NotesChanged:
		b.Notes = Notes{}
		return e.Decode(&b.Notes)
	}
	return nil
}

func (b *Browser) tabCreated(e Event) error {
	var created struct {
		Tab
		Index int `json:"index"`
	}
	if err := e.Decode(&created); err != nil || b.Tab(created.ID) != nil {
		return err
	}
	t := &created.Tab
	if t.LastAccessed == 0 {
		t.LastAccessed = float64(e.Time)
	}
	b.index()[t.ID] = t
	return b.insert(t, t.WindowID, created.Index)
}

func (b *Browser) tabUpdated(e Event) error {
	var id TabID
	var change Change
	var page Tab
	if err := e.Decode(&id, &change, &page); err != nil {
		return err
	}
	t := b.Tab(id)
	if t == nil {
		// Chrome may update a tab before announcing it; onCreated carries it all.
		return nil
	}
	// The tab in an update may already show the effect of later events. That is harmless
	// for the page's fields, but the pin and the group are taken from changeInfo alone.
	t.Title = page.Title
	t.URL = page.URL
	t.PendingURL = page.PendingURL
	t.FavIconURL = page.FavIconURL
	t.Status = page.Status
	t.Audible = page.Audible
	t.MutedInfo = page.MutedInfo
	t.OpenerTabID = page.OpenerTabID
	t.SplitViewID = page.SplitViewID
	t.Discarded = page.Discarded
	t.AutoDiscardable = page.AutoDiscardable
	t.Frozen = page.Frozen
	if change.Pinned != nil {
		if t.Pinned && !*change.Pinned {
			t.unpinned = e.Time
		}
		t.Pinned = *change.Pinned
	}
	if change.GroupID != nil {
		if g := b.Groups[t.GroupID]; g != nil && *change.GroupID == NoGroup {
			t.left = &Departure{Group: *g, At: time.UnixMilli(e.Time), By: e.By}
		}
		t.GroupID = *change.GroupID
	}
	return nil
}

func (b *Browser) tabPlaced(e Event) error {
	var id TabID
	var info struct {
		ToIndex     int      `json:"toIndex"`
		NewWindowID WindowID `json:"newWindowId"`
		NewPosition int      `json:"newPosition"`
	}
	if err := e.Decode(&id, &info); err != nil {
		return err
	}
	t := b.Tab(id)
	if t == nil {
		if e.Name == TabRemoved {
			return nil
		}
		return fmt.Errorf("%s for the unknown tab %d", e.Name, id)
	}
	b.takeOut(t)
	switch e.Name {
	case TabMoved:
		return b.insert(t, t.WindowID, info.ToIndex)
	case TabAttached:
		return b.insert(t, info.NewWindowID, info.NewPosition)
	case TabDetached:
		if t.Active {
			t.LastAccessed = float64(e.Time)
		}
		t.Active = false
		t.Highlighted = false
		b.InTransit = append(b.InTransit, t)
	case TabRemoved:
		delete(b.tabs, t.ID)
		delete(b.Notes.Claims, t.ID)
	}
	return nil
}

// takeOut removes a tab from its window, or from InTransit.
func (b *Browser) takeOut(t *Tab) {
	list := &b.InTransit
	if w := b.Window(t.WindowID); w != nil && !slices.Contains(b.InTransit, t) {
		list = &w.Tabs
	}
	if i := slices.Index(*list, t); i >= 0 {
		*list = slices.Delete(*list, i, i+1)
	}
}

func (b *Browser) insert(t *Tab, id WindowID, index int) error {
	w := b.ensureWindow(id)
	at := max(0, min(index, len(w.Tabs)))
	t.WindowID = id
	w.Incognito = t.Incognito
	w.Tabs = slices.Insert(w.Tabs, at, t)
	if at != index {
		return fmt.Errorf("tab %d cannot be at %d in a window of %d", t.ID, index, len(w.Tabs))
	}
	return nil
}

// ensureWindow returns a window, which it adds if it is new: Chrome may announce a
// window's first tab before the window.
func (b *Browser) ensureWindow(id WindowID) *Window {
	w := b.Window(id)
	if w == nil {
		w = &Window{ID: id, Type: "normal"}
		b.Windows = append(b.Windows, w)
	}
	return w
}

func (b *Browser) tabsSelected(e Event) error {
	var info struct {
		WindowID WindowID `json:"windowId"`
		TabID    TabID    `json:"tabId"`
		TabIDs   []TabID  `json:"tabIds"`
	}
	if err := e.Decode(&info); err != nil {
		return err
	}
	w := b.Window(info.WindowID)
	if w == nil {
		return nil
	}
	for _, t := range w.Tabs {
		if e.Name == TabHighlighted {
			shown := t.Shown()
			t.Highlighted = slices.Contains(info.TabIDs, t.ID)
			if shown && !t.Shown() {
				t.LastAccessed = float64(e.Time)
			}
			continue
		}
		// No event carries lastAccessed, so stamp the tab shown and the one left.
		if t.ID == info.TabID {
			t.LastAccessed = float64(e.Time) + 0.5
		} else if t.Active {
			t.LastAccessed = float64(e.Time)
		}
		t.Active = t.ID == info.TabID
	}
	return nil
}

func (b *Browser) groupChanged(e Event) error {
	g := &Group{}
	if err := e.Decode(g); err != nil {
		return err
	}
	if e.Name == GroupRemoved {
		delete(b.Groups, g.ID)
	} else {
		b.SetGroup(g)
	}
	return nil
}

func (b *Browser) windowChanged(e Event) error {
	if e.Name == WindowCreated || e.Name == WindowBoundsChanged {
		var changed Window
		if err := e.Decode(&changed); err != nil {
			return err
		}
		if e.Name == WindowCreated {
			b.ensureWindow(changed.ID)
		}
		if w := b.Window(changed.ID); w != nil {
			w.Type = changed.Type
			w.Incognito = changed.Incognito
			w.Bounds = changed.Bounds
		}
		return nil
	}
	var id WindowID
	if err := e.Decode(&id); err != nil {
		return err
	}
	if e.Name == WindowFocused {
		b.focus(id, e.Time)
	} else if w := b.Window(id); w != nil {
		b.Windows = slices.DeleteFunc(b.Windows, func(other *Window) bool { return other == w })
		delete(b.Notes.WindowNames, id)
		if len(w.Tabs) > 0 {
			return fmt.Errorf("window %d closed with %s left", id, Count(len(w.Tabs), "tab"))
		}
	}
	return nil
}

func (b *Browser) focus(id WindowID, now int64) {
	for _, w := range b.Windows {
		if w.Focused || w.ID == id {
			if i := slices.IndexFunc(w.Tabs, func(t *Tab) bool { return t.Active }); i >= 0 {
				w.Tabs[i].LastAccessed = float64(now)
			}
		}
		w.Focused = w.ID == id
	}
	if id != NoWindow {
		b.LastFocused = id
	}
}
