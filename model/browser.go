package model

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
)

// Browser mirrors one connected profile of a Chromium-family browser.
type Browser struct {
	// ID lasts as long as the profile. Run changes when the browser restarts,
	// and every tab, group and window id changes meaning with it.
	ID   string `json:"id"`
	Run  string `json:"run"`
	Name string `json:"name"`
	// SeesTyping says that its extension can tell which tabs are edited.
	SeesTyping bool `json:"seesTyping,omitempty"`
	// Windows are in the order they were opened. One may be briefly empty.
	Windows     []*Window          `json:"windows"`
	Groups      map[GroupID]*Group `json:"groups"`
	LastFocused WindowID           `json:"lastFocused"`
	Notes       Notes              `json:"notes"`
	// InTransit holds tabs that have left one window and not yet reached another.
	InTransit []*Tab `json:"inTransit,omitempty"`

	// SearchText says whether a tab's page has a phrase, as fulltext.Fold gives it. While it
	// is nil, no page's text is known.
	SearchText func(t *Tab, phrase string) Answer `json:"-"`

	tabs     map[TabID]*Tab
	replaced map[TabID]TabID
	oldIDs   []TabID
}

// keptReplacements bounds the memory of old ids.
const keptReplacements = 20000

// SetWindows replaces the windows and their tabs with a fresh reading.
func (b *Browser) SetWindows(windows []*Window) {
	slices.SortFunc(windows, func(x, y *Window) int { return cmp.Compare(x.ID, y.ID) })
	b.Windows = windows
	b.InTransit = nil
	b.tabs = nil
}

// SetGroup adds a group, or replaces the one with its id.
func (b *Browser) SetGroup(g *Group) {
	if b.Groups == nil {
		b.Groups = map[GroupID]*Group{}
	}
	b.Groups[g.ID] = g
}

func (b *Browser) index() map[TabID]*Tab {
	if b.tabs == nil {
		b.tabs = make(map[TabID]*Tab, b.TabCount())
		for t := range b.Tabs() {
			b.tabs[t.ID] = t
		}
		for _, t := range b.InTransit {
			b.tabs[t.ID] = t
		}
	}
	return b.tabs
}

// Tab returns the tab that has, or once had, this id; nil if it is closed.
func (b *Browser) Tab(id TabID) *Tab { return b.index()[b.Follow(id)] }

// Follow returns the id that a tab has now, given any id that it had.
func (b *Browser) Follow(id TabID) TabID {
	for range len(b.replaced) {
		next, ok := b.replaced[id]
		if !ok {
			break
		}
		id = next
	}
	return id
}

// Replace records that a tab's id changed from old to id.
func (b *Browser) Replace(old, id TabID) {
	if b.replaced[old] == id || id == 0 {
		return
	}
	if t := b.index()[old]; t != nil {
		delete(b.tabs, old)
		t.ID = id
		b.tabs[id] = t
	}
	if b.replaced == nil {
		b.replaced = map[TabID]TabID{}
	}
	b.replaced[old] = id
	b.oldIDs = append(b.oldIDs, old)
	if len(b.oldIDs) > keptReplacements {
		delete(b.replaced, b.oldIDs[0])
		b.oldIDs = b.oldIDs[1:]
	}
	b.Notes.replace(old, id)
}

// Inherit takes from an earlier mirror of the same run what no query to Chrome
// can tell: the notes, the old ids, when tabs were last left, and which groups
// they were taken from.
func (b *Browser) Inherit(earlier *Browser) {
	for _, old := range earlier.oldIDs {
		b.Replace(old, earlier.replaced[old])
	}
	b.Notes = earlier.Notes.Only(b, func(*Window) bool { return true })
	for old := range earlier.Tabs() {
		if t := b.Tab(old.ID); t != nil {
			t.LastAccessed = max(t.LastAccessed, old.LastAccessed)
			t.Opened = old.Opened
			t.Opener = old.Opener
			t.left = old.left
		}
	}
}

// Tabs yields every tab in strip order, window by window.
func (b *Browser) Tabs() iter.Seq[*Tab] {
	return func(yield func(*Tab) bool) {
		for _, w := range b.Windows {
			for _, t := range w.Tabs {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// Lookup returns the tabs that have these ids, without those that have closed.
func (b *Browser) Lookup(ids []TabID) (tabs []*Tab) {
	for _, id := range ids {
		if t := b.Tab(id); t != nil {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

// TabCount is the number of tabs in all windows.
func (b *Browser) TabCount() (n int) {
	for _, w := range b.Windows {
		n += len(w.Tabs)
	}
	return n
}

// Window returns the window with this id, or nil.
func (b *Browser) Window(id WindowID) *Window {
	for _, w := range b.Windows {
		if w.ID == id {
			return w
		}
	}
	return nil
}

// CurrentWindow is where new tabs belong: the normal window focused last, or nil.
func (b *Browser) CurrentWindow() *Window {
	if w := b.Window(b.LastFocused); w != nil && w.Normal() && len(w.Tabs) > 0 {
		return w
	}
	for _, w := range slices.Backward(b.Windows) {
		if w.Normal() && !w.Incognito && len(w.Tabs) > 0 {
			return w
		}
	}
	return nil
}

// WindowLabel is the window's given name, or else "Window 2". It is clean.
func (b *Browser) WindowLabel(id WindowID) string {
	if name := b.Notes.WindowNames[id]; name != "" {
		return Clean(name)
	}
	return "Window " + strconv.Itoa(b.WindowNumber(id))
}

// WindowNumber counts windows from 1 in the order they were opened.
func (b *Browser) WindowNumber(id WindowID) int {
	return 1 + slices.IndexFunc(b.Windows, func(w *Window) bool { return w.ID == id })
}

// Members returns a group's tabs in strip order.
func (b *Browser) Members(g *Group) (tabs []*Tab) {
	if w := b.Window(g.WindowID); w != nil {
		for _, t := range w.Tabs {
			if t.GroupID == g.ID {
				tabs = append(tabs, t)
			}
		}
	}
	return tabs
}

// OrderedGroups returns the groups in strip order.
func (b *Browser) OrderedGroups() (groups []*Group) {
	seen := make(map[GroupID]bool, len(b.Groups))
	for t := range b.Tabs() {
		if g := b.Groups[t.GroupID]; g != nil && g.WindowID == t.WindowID && !seen[g.ID] {
			seen[g.ID] = true
			groups = append(groups, g)
		}
	}
	return groups
}

// Settled reports whether the state is one Chrome can rest in. Between the
// events of one change it briefly is not, and should not be drawn or planned on.
func (b *Browser) Settled() bool {
	if len(b.InTransit) > 0 {
		return false
	}
	seen := make(map[GroupID]bool, len(b.Groups))
	for _, w := range b.Windows {
		for i, t := range w.Tabs {
			if t.Pinned && (t.GroupID != NoGroup || i > 0 && !w.Tabs[i-1].Pinned) {
				return false
			}
			if t.GroupID != NoGroup && (i == 0 || w.Tabs[i-1].GroupID != t.GroupID) {
				if seen[t.GroupID] || b.Groups[t.GroupID] == nil {
					return false
				}
				seen[t.GroupID] = true
			}
		}
	}
	return true
}
