package model

import "cmp"

// Decoded is an event with its arguments read. Only the fields that its kind has are set.
type Decoded struct {
	Event
	// TabID is the tab that it is about, and OldID the id that the tab had before TabReplaced.
	TabID, OldID TabID
	// NewTab is the tab as TabCreated or TabUpdated gives it.
	NewTab *Tab
	// WindowID is the window that it is about, or that its tab or group is in.
	WindowID WindowID
	// Index is the position that a tab was created at, or has moved to.
	Index  int
	Change Change
	// WindowClosing says that a tab was removed with its window.
	WindowClosing bool
	Highlighted   []TabID
	Group         Group
	Window        Window
	Extras        Extras
	Notes         Notes
}

// eventInfo has the fields of the objects that Chrome's tab events carry.
type eventInfo struct {
	TabID           TabID    `json:"tabId"`
	TabIDs          []TabID  `json:"tabIds"`
	WindowID        WindowID `json:"windowId"`
	OldWindowID     WindowID `json:"oldWindowId"`
	NewWindowID     WindowID `json:"newWindowId"`
	ToIndex         int      `json:"toIndex"`
	NewPosition     int      `json:"newPosition"`
	IsWindowClosing bool     `json:"isWindowClosing"`
}

// DecodeEvent reads the arguments of an event that the mirror follows. Any other
// event is returned with only its Event set.
func DecodeEvent(e Event) (d Decoded, err error) {
	d.Event = e
	var info eventInfo
	switch e.Name {
	case TabCreated:
		var created struct {
			Tab
			Index int `json:"index"`
		}
		err = e.Decode(&created)
		d.NewTab = &created.Tab
		d.TabID = created.ID
		d.WindowID = created.WindowID
		d.Index = created.Index
	case TabUpdated:
		d.NewTab = &Tab{}
		err = e.Decode(&d.TabID, &d.Change, d.NewTab)
		d.WindowID = d.NewTab.WindowID
	case TabMoved, TabDetached, TabAttached, TabRemoved:
		err = e.Decode(&d.TabID, &info)
		d.WindowID = cmp.Or(info.WindowID, info.NewWindowID, info.OldWindowID)
		d.Index = cmp.Or(info.ToIndex, info.NewPosition)
		d.WindowClosing = info.IsWindowClosing
	case TabActivated, TabHighlighted:
		err = e.Decode(&info)
		d.TabID = info.TabID
		d.Highlighted = info.TabIDs
		d.WindowID = info.WindowID
	case TabReplaced:
		err = e.Decode(&d.TabID, &d.OldID)
	case GroupCreated, GroupUpdated, GroupMoved, GroupRemoved:
		err = e.Decode(&d.Group)
		d.WindowID = d.Group.WindowID
	case WindowCreated, WindowBoundsChanged:
		err = e.Decode(&d.Window)
		d.WindowID = d.Window.ID
	case WindowRemoved, WindowFocused:
		err = e.Decode(&d.WindowID)
	case ExtrasChanged:
		err = e.Decode(&d.TabID, &d.Extras)
	case PageVisited:
		err = e.Decode(&d.TabID)
	case NotesChanged:
		err = e.Decode(&d.Notes)
	}
	return d, err
}
