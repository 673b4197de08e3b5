package model

import (
	"fmt"

	"github.com/segmentio/encoding/json"
)

// Event is one notification from a browser, or from the hub about a browser.
type Event struct {
	Browser string `json:"browser,omitempty"`
	// Name is Chrome's name for it, such as "tabs.onUpdated".
	Name string            `json:"event"`
	Args []json.RawMessage `json:"args"`
	// Time is when it happened, in Unix milliseconds.
	Time int64 `json:"time"`
	// By is the kind of intent that tabtiller was carrying out, if any.
	// It is empty for a change from outside.
	By string `json:"by,omitempty"`
	// Who asked for that intent: PersonsClient, "agent NAME", "a session" or "automatic".
	Who string `json:"who,omitempty"`
}

// PersonsClient is the Who of what a UI, a command or a Go program asked for.
const PersonsClient = "tabtiller"

// The events that keep the mirror true.
const (
	TabCreated     = "tabs.onCreated"
	TabUpdated     = "tabs.onUpdated"
	TabMoved       = "tabs.onMoved"
	TabActivated   = "tabs.onActivated"
	TabHighlighted = "tabs.onHighlighted"
	TabDetached    = "tabs.onDetached"
	TabAttached    = "tabs.onAttached"
	TabRemoved     = "tabs.onRemoved"
	TabReplaced    = "tabs.onReplaced"
	GroupCreated   = "tabGroups.onCreated"
	GroupUpdated   = "tabGroups.onUpdated"
	GroupMoved     = "tabGroups.onMoved"
	GroupRemoved   = "tabGroups.onRemoved"
	WindowCreated  = "windows.onCreated"
	WindowRemoved  = "windows.onRemoved"
	WindowFocused  = "windows.onFocusChanged"
)

// More events that the mirror follows. A watch gets them only by name.
const (
	WindowBoundsChanged = "windows.onBoundsChanged"
	// ExtrasChanged comes from the extension, with a tab's id and its Extras.
	ExtrasChanged = "tabtiller.onTabExtras"
	// PageVisited comes from the extension, with the id of a shown tab in which the
	// person has gone to another page. A page that changes its own address is no visit.
	PageVisited = "tabtiller.onVisit"
)

// The hub's own events.
const (
	// NotesChanged carries a browser's new Notes.
	NotesChanged = "tabtiller.onNotes"
	// Acted carries the intent.Outcome of something that a client did.
	Acted = "tabtiller.onAction"
)

// MirrorEvents lists the Chrome events that Apply needs.
var MirrorEvents = []string{
	TabCreated, TabUpdated, TabMoved, TabActivated, TabHighlighted, TabDetached, TabAttached, TabRemoved, TabReplaced,
	GroupCreated, GroupUpdated, GroupMoved, GroupRemoved, WindowCreated, WindowRemoved, WindowFocused,
}

// NewEvent makes an event from values that can be written as JSON.
func NewEvent(name string, args ...any) Event {
	e := Event{Name: name, Args: make([]json.RawMessage, len(args))}
	for i, arg := range args {
		raw, err := json.Marshal(arg)
		if err != nil {
			panic(fmt.Sprintf("argument %d of %s: %v", i, name, err))
		}
		e.Args[i] = raw
	}
	return e
}

// Decode reads the event's leading arguments into targets.
func (e Event) Decode(targets ...any) error {
	if len(e.Args) < len(targets) {
		return fmt.Errorf("%s has %s, not %d", e.Name, Count(len(e.Args), "argument"), len(targets))
	}
	for i, target := range targets {
		if err := json.Unmarshal(e.Args[i], target); err != nil {
			return fmt.Errorf("argument %d of %s: %w", i, e.Name, err)
		}
	}
	return nil
}

// Tab returns the id of the tab that a mirror event is about, or 0.
func (e Event) Tab() TabID {
	var id TabID
	var about struct{ ID, TabID TabID }
	switch e.Name {
	case TabCreated, TabActivated:
		_ = e.Decode(&about) // An event that cannot be read is about no tab.
		return max(about.ID, about.TabID)
	case TabUpdated, TabMoved, TabDetached, TabAttached, TabRemoved, TabReplaced:
		_ = e.Decode(&id)
	}
	return id
}

// NamedTab is Tab for any event, many of which start with an object that has a tabId.
func (e Event) NamedTab() TabID {
	if id := e.Tab(); id != 0 {
		return id
	}
	var about struct{ TabID TabID }
	_ = e.Decode(&about) // An event that starts with anything else names no tab.
	return max(0, about.TabID)
}

// Change is the changeInfo of tabs.onUpdated: only what changed is set.
type Change struct {
	GroupID   *GroupID   `json:"groupId,omitempty"`
	Pinned    *bool      `json:"pinned,omitempty"`
	Title     *string    `json:"title,omitempty"`
	URL       *string    `json:"url,omitempty"`
	Status    *string    `json:"status,omitempty"`
	Audible   *bool      `json:"audible,omitempty"`
	Discarded *bool      `json:"discarded,omitempty"`
	Frozen    *bool      `json:"frozen,omitempty"`
	MutedInfo *MutedInfo `json:"mutedInfo,omitempty"`
}
