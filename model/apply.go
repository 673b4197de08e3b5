package model

import (
	"fmt"
	"slices"
	"time"
)

// Apply brings the mirror up to date with one event. An error means that the
// event contradicts the mirror, which should then be read afresh.
func (b *Browser) Apply(e Event) error {
	decoded, err := DecodeEvent(e)
	if err != nil {
		return err
	}
	return b.ApplyDecoded(&decoded)
}

// ApplyDecoded is Apply for an event that has been decoded already.
func (b *Browser) ApplyDecoded(e *Decoded) error {
	switch e.Name {
	case TabCreated:
		return b.tabCreated(e)
	case TabUpdated:
		b.tabUpdated(e)
	case TabMoved, TabDetached, TabAttached, TabRemoved:
		return b.tabPlaced(e)
	case TabActivated, TabHighlighted:
		b.tabsSelected(e)
	case TabReplaced:
		b.Replace(e.OldID, e.TabID)
	case GroupCreated, GroupUpdated, GroupMoved:
		b.SetGroup(new(e.Group))
	case GroupRemoved:
		delete(b.Groups, e.Group.ID)
	case WindowCreated, WindowBoundsChanged:
		b.windowChanged(e)
	case WindowRemoved:
		return b.windowRemoved(e.WindowID)
	case WindowFocused:
		b.focus(e.WindowID, e.Time)
	case ExtrasChanged:
		b.SetExtras(e.TabID, e.Extras)
	case NotesChanged:
		b.Notes = e.Notes
	}
	return nil
}

func (b *Browser) tabCreated(e *Decoded) error {
	if b.Tab(e.TabID) != nil {
		return nil
	}
	t := e.NewTab
	if t.LastAccessed == 0 {
		t.LastAccessed = float64(e.Time)
	}
	t.Opened = float64(e.Time)
	b.index()[t.ID] = t
	return b.insert(t, t.WindowID, e.Index)
}

func (b *Browser) tabUpdated(e *Decoded) {
	id, change, page := e.TabID, e.Change, e.NewTab
	t := b.Tab(id)
	if t == nil {
		// Chrome may update a tab before announcing it; onCreated carries it all.
		return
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
}

func (b *Browser) tabPlaced(e *Decoded) error {
	id := e.TabID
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
		return b.insert(t, t.WindowID, e.Index)
	case TabAttached:
		return b.insert(t, e.WindowID, e.Index)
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

func (b *Browser) tabsSelected(e *Decoded) {
	w := b.Window(e.WindowID)
	if w == nil {
		return
	}
	for _, t := range w.Tabs {
		if e.Name == TabHighlighted {
			shown := t.Shown()
			t.Highlighted = slices.Contains(e.Highlighted, t.ID)
			if shown && !t.Shown() {
				t.LastAccessed = float64(e.Time)
			}
			continue
		}
		// No event carries lastAccessed, so stamp the tab shown and the one left.
		if t.ID == e.TabID {
			t.LastAccessed = float64(e.Time) + 0.5
		} else if t.Active {
			t.LastAccessed = float64(e.Time)
		}
		t.Active = t.ID == e.TabID
	}
}

func (b *Browser) windowChanged(e *Decoded) {
	if e.Name == WindowCreated {
		b.ensureWindow(e.WindowID)
	}
	if w := b.Window(e.WindowID); w != nil {
		w.Type = e.Window.Type
		w.Incognito = e.Window.Incognito
		w.Bounds = e.Window.Bounds
	}
}

func (b *Browser) windowRemoved(id WindowID) error {
	w := b.Window(id)
	if w == nil {
		return nil
	}
	b.Windows = slices.DeleteFunc(b.Windows, func(other *Window) bool { return other == w })
	delete(b.Notes.WindowNames, id)
	if len(w.Tabs) > 0 {
		return fmt.Errorf("window %d closed with %s left", id, Count(len(w.Tabs), "tab"))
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
