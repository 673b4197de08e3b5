// Package model is the state of the connected browsers and the one function,
// Apply, that keeps it true from Chrome's events. It does no I/O, and its types
// are not safe for concurrent use.
package model

import "time"

// TabID is Chrome's id of a tab. It dies with the browser's run, and changes
// when the tab is put to sleep.
type TabID int

// GroupID is Chrome's id of a tab group.
type GroupID int

// WindowID is Chrome's id of a window.
type WindowID int

// Chrome's values for "none".
const (
	NoGroup  GroupID  = -1
	NoWindow WindowID = -1
)

// Tab holds Chrome's own tab fields. It has no index, because neighbours get
// no event when theirs shifts: order is the position in Window.Tabs.
type Tab struct {
	ID              TabID     `json:"id"`
	WindowID        WindowID  `json:"windowId"`
	GroupID         GroupID   `json:"groupId"`
	OpenerTabID     TabID     `json:"openerTabId,omitempty"`
	SplitViewID     int       `json:"splitViewId"`
	Title           string    `json:"title"`
	URL             string    `json:"url"`
	PendingURL      string    `json:"pendingUrl,omitempty"`
	FavIconURL      string    `json:"favIconUrl,omitempty"`
	Status          string    `json:"status"`
	Active          bool      `json:"active"`
	Highlighted     bool      `json:"highlighted"`
	Pinned          bool      `json:"pinned"`
	Audible         bool      `json:"audible"`
	MutedInfo       MutedInfo `json:"mutedInfo"`
	Discarded       bool      `json:"discarded"`
	AutoDiscardable bool      `json:"autoDiscardable"`
	Frozen          bool      `json:"frozen"`
	Incognito       bool      `json:"incognito"`
	// LastAccessed is when the tab was last shown or left, in Unix milliseconds.
	LastAccessed float64 `json:"lastAccessed"`
	// Opened is when it was made, in Unix milliseconds, and Opener the id that the tab which
	// opened it had then. Chrome forgets OpenerTabID. Both are 0 if they are not known.
	Opened float64 `json:"opened,omitempty"`
	Opener TabID   `json:"opener,omitempty"`
	// Edited says that its page holds text that was typed and not yet sent.
	Edited bool `json:"edited"`
	// TypedByHand says that the person typed some of that, and not only a script. Only the hub knows.
	TypedByHand bool `json:"-"`
	// Restored is the page that it was reopened for, until the person uses it.
	Restored *Page `json:"restored,omitempty"`

	left *Departure
	// unpinned is when it last lost its pin, in Unix milliseconds.
	unpinned int64
	text     *Text
}

// MutedInfo says whether a tab is muted, and by whom.
type MutedInfo struct {
	Muted       bool   `json:"muted"`
	Reason      string `json:"reason,omitempty"`
	ExtensionID string `json:"extensionId,omitempty"`
}

// Departure records a tab leaving a group.
type Departure struct {
	Group Group
	At    time.Time
	// By is the Event.By of the event that said so.
	By string
}

// Left returns the tab's latest departure from a group, or nil.
func (t *Tab) Left() *Departure { return t.left }

// closingTime is how soon after losing its group or its pin a tab must close for
// that to have been part of the closing.
const closingTime = 200 * time.Millisecond

// AtClose returns the group, or nil, and the pin of a tab that is closing at a
// time. Chrome takes both away just before it closes a tab.
func (b *Browser) AtClose(t *Tab, at time.Time) (group *Group, pinned bool) {
	if g := b.Groups[t.GroupID]; g != nil {
		group = new(*g)
	} else if t.left != nil && at.Sub(t.left.At) < closingTime {
		group = &t.left.Group
	}
	return group, t.Pinned || group == nil && at.UnixMilli()-t.unpinned < closingTime.Milliseconds()
}

// Address is the tab's URL, or the one it is on its way to if it has none yet.
func (t *Tab) Address() string {
	if t.URL == "" {
		return t.PendingURL
	}
	return t.URL
}

// Loading reports whether the page is still loading.
func (t *Tab) Loading() bool { return t.Status == "loading" }

// Asleep reports whether the tab has no page in memory: it was discarded, or
// came back with the browser and has not been shown yet.
func (t *Tab) Asleep() bool { return t.Discarded || t.Status == "unloaded" }

// Shown reports whether the tab's window shows it. Only one half of a split view
// is active, but both are highlighted.
func (t *Tab) Shown() bool { return t.Active || t.SplitViewID > 0 && t.Highlighted }

// Idle is how long the tab has been out of sight.
func (t *Tab) Idle(now time.Time) time.Duration {
	if t.Shown() {
		return 0
	}
	return max(0, now.Sub(time.UnixMilli(int64(t.LastAccessed))))
}

// Look is what a person can change about a group.
type Look struct {
	Title     string `json:"title"`
	Color     Color  `json:"color"`
	Collapsed bool   `json:"collapsed"`
}

// Label names a group on a terminal, even one without a title.
func (l Look) Label() string {
	if l.Title == "" {
		return "(" + string(l.Color) + " group)"
	}
	return Clean(l.Title)
}

// Group is a native tab group.
type Group struct {
	ID       GroupID  `json:"id"`
	WindowID WindowID `json:"windowId"`
	Look
	Shared bool `json:"shared"`
}

// Window is a browser window with its tabs in strip order.
type Window struct {
	ID        WindowID `json:"id"`
	Type      string   `json:"type"`
	Focused   bool     `json:"focused"`
	Incognito bool     `json:"incognito"`
	Bounds
	Tabs []*Tab `json:"tabs"`
}

// Bounds is a window's size and place on the screen. It is zero if unknown.
type Bounds struct {
	// State is "normal", "minimized", "maximized" or "fullscreen".
	State  string `json:"state,omitempty"`
	Left   int    `json:"left,omitempty"`
	Top    int    `json:"top,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// Normal reports whether the window has a tab strip. Popup and app windows
// refuse groups and incoming tabs.
func (w *Window) Normal() bool { return w.Type == "normal" }

// Index returns the tab's position in the window, or -1.
func (w *Window) Index(id TabID) int {
	for i, t := range w.Tabs {
		if t.ID == id {
			return i
		}
	}
	return -1
}

// IDs lists the ids of tabs, in order.
func IDs(tabs []*Tab) []TabID {
	ids := make([]TabID, len(tabs))
	for i, t := range tabs {
		ids[i] = t.ID
	}
	return ids
}
