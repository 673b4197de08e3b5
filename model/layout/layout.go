// Package layout is a saved arrangement of windows, groups and tabs, and its
// versioned JSON. It touches no file and no browser. Package formats converts
// layouts from and to other tools' files.
package layout

import (
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Version is the format version that Encode writes and the newest Decode reads.
const Version = 1

// Layout is an arrangement of tabs that can be restored.
type Layout struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// Saved is zero for an import that does not say when it was made.
	Saved   time.Time `json:"saved,omitzero"`
	Windows []Window  `json:"windows"`
	// Stash is set for tabs that were put away, and not only saved.
	Stash *Stash `json:"stash,omitempty"`
}

// Stash says where a layout was stashed from, and when it comes back.
type Stash struct {
	// Browser is the id of the browser.
	Browser string `json:"browser,omitempty"`
	// Until is when it comes back by itself, or nil.
	Until *time.Time `json:"until,omitempty"`
}

// Window holds tabs in strip order, and the groups that they refer to.
type Window struct {
	// ID is the browser's id for it. Only a backup has it, to keep windows in order.
	ID   model.WindowID `json:"id,omitempty"`
	Name string         `json:"name,omitempty"`
	// Part marks tabs that were only some of their window's. They are restored
	// into a window that is open, not a new one.
	Part bool `json:"part,omitempty"`
	// Type is "popup" or "app", and empty for a normal window.
	Type   string       `json:"type,omitempty"`
	Bounds model.Bounds `json:"bounds,omitzero"`
	Groups []Group      `json:"groups"`
	Tabs   []Tab        `json:"tabs"`
}

// GroupID names a group within one Window. Titles cannot: they may be empty or
// the same. It has nothing to do with the id that the browser gave the group.
type GroupID int

// NoGroup is the group of an ungrouped tab. In JSON it is null.
const NoGroup GroupID = 0

// MarshalJSON implements json.Marshaler.
func (id GroupID) MarshalJSON() ([]byte, error) {
	if id == NoGroup {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(id), 10), nil
}

// Group is a tab group.
type Group struct {
	ID        GroupID     `json:"id"`
	Title     string      `json:"title"`
	Color     model.Color `json:"color"`
	Collapsed bool        `json:"collapsed"`
}

// Tab is a page to open. Its text is as the browser or the file gave it, so it
// goes through model.Clean before it is shown.
type Tab struct {
	URL    string  `json:"url"`
	Title  string  `json:"title"`
	Pinned bool    `json:"pinned"`
	Active bool    `json:"active,omitempty"`
	Group  GroupID `json:"group"`
	// Used is when it was last used, in Unix milliseconds. Only a backup has it, and
	// not for a tab that was in use at the time.
	Used float64 `json:"used,omitempty"`
	// Last marks the tab of a stash that was used last.
	Last bool `json:"last,omitempty"`
	// Back marks, among the tabs that a backup still owes, one that has come back.
	Back bool `json:"back,omitempty"`
}

// TabCount is the number of tabs in all windows.
func (l Layout) TabCount() int {
	n := 0
	for _, w := range l.Windows {
		n += len(w.Tabs)
	}
	return n
}

// BackupPrefix starts the name of every backup.
const BackupPrefix = "backup:"

// Title names the layout in a clean sentence.
func (l Layout) Title() string {
	if strings.HasPrefix(l.Name, BackupPrefix) {
		return "the backup of " + l.Saved.Local().Format("Mon 2 Jan 15:04")
	}
	return "“" + model.Clean(l.Name) + "”"
}
