// Package eventlog describes events for people. It does no I/O and draws nothing. Making a
// Record is cheap: its Description is computed on first use.
package eventlog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
)

// Kind is the word that an event is listed, folded and filtered by.
type Kind string

// The kinds that are not a change to a tab, a group or a window.
const (
	Action  Kind = "action"
	Console Kind = "console"
	Watched Kind = "watch"
	Lost    Kind = "lost"
	Note    Kind = "note"
)

// Record is an event, with enough of the browser's state at the time to describe it later.
type Record struct {
	model.Event
	Kind Kind
	// Tab has meaning only in Run, the browser's run at the time.
	Tab model.TabID
	Run string
	// Level and Text are a console line's. A loss or a note has only Text.
	Level, Text string
	// Count is how many repeats were merged into it. The other fields are those of the last.
	Count int
	// Caused is how many of those came of tabtiller's own actions.
	Caused int

	// title and url are the tab's before the event, and place is the name of
	// the window or group concerned.
	title, url, place string
	look              model.Look
	description       *Description
	// loading says that the tab was loading before the event.
	loading    bool
	navigation *model.Navigation
}

// FromEvent records an event that is about to be applied to b. It returns nil for one that
// is not worth listing.
func FromEvent(e model.Event, b *model.Browser) *Record {
	r := &Record{Event: e, Tab: e.Tab(), Count: 1}
	r.Kind = r.classify(b)
	if r.Kind == "" {
		return nil
	}
	r.copyState(b)
	return r
}

// FromWatch records an event of an added watch or, if it has a level, a line of a console.
// B may be nil.
func FromWatch(e model.Event, b *model.Browser, tab model.TabID, level, text string) *Record {
	r := &Record{Event: e, Kind: Watched, Tab: tab, Level: level, Text: text, Count: 1}
	if level != "" {
		r.Kind = Console
	} else if tab == 0 {
		r.Tab = e.NamedTab()
	}
	r.copyState(b)
	return r
}

// NewNote makes a record of a loss or a note.
func NewNote(kind Kind, text string, at int64) *Record {
	return &Record{Event: model.Event{Time: at}, Kind: kind, Text: text, Count: 1}
}

// copyState copies the tab's title and URL, and the arguments, which would otherwise keep
// their whole batch in memory.
func (r *Record) copyState(b *model.Browser) {
	r.Args = slices.Clone(r.Args)
	for i, arg := range r.Args {
		r.Args[i] = bytes.Clone(arg)
	}
	if b == nil {
		return
	}
	r.Run = b.Run
	if b.Tab(r.Tab) != nil {
		r.title = b.Tab(r.Tab).Title
		r.url = b.Tab(r.Tab).Address()
		r.loading = b.Tab(r.Tab).Loading()
	}
}

// Size is about how many bytes the record holds.
func (r *Record) Size() int {
	size := 400 + len(r.Text) + len(r.title) + len(r.url)
	for _, arg := range r.Args {
		size += len(arg)
	}
	return size
}

// Repeats reports whether r is more of the same as an earlier record.
func (r *Record) Repeats(earlier *Record) bool {
	return r.Tab == earlier.Tab && r.Kind == earlier.Kind && r.Browser == earlier.Browser && r.Name == earlier.Name &&
		r.Text == earlier.Text && r.Level == earlier.Level && (r.Tab != 0 || r.Kind == Note)
}

func (r *Record) classify(b *model.Browser) Kind {
	var id int
	var info struct {
		WindowID, NewWindowID, OldWindowID model.WindowID
		TabIDs                             []model.TabID
	}
	switch r.Name {
	case model.Acted:
		return Action
	case model.TabUpdated:
		return r.classifyUpdate(b)
	case model.TabNavigated:
		return r.classifyNavigation()
	case model.TabCreated:
		var tab model.Tab
		// A new tab page has as its opener whatever tab was in front.
		if r.Decode(&tab) == nil && b.Tab(tab.OpenerTabID) != nil && !model.Blank(tab.Address()) {
			r.place = "from " + b.Tab(tab.OpenerTabID).Text().Title
		}
		return "opened"
	case model.TabRemoved:
		return "closed"
	case model.TabActivated:
		return "shown"
	case model.TabReplaced:
		return "new-id"
	case model.TabMoved, model.TabAttached, model.TabDetached:
		_ = r.Decode(&id, &info) // The mirror reports an event that cannot be read.
		r.place = b.WindowLabel(max(info.WindowID, info.NewWindowID, info.OldWindowID))
		return "moved"
	case model.TabHighlighted:
		// One highlighted tab is only the one that was just shown.
		if r.Decode(&info) == nil && len(info.TabIDs) > 1 {
			r.place = model.Count(len(info.TabIDs), "tab") + " in " + b.WindowLabel(info.WindowID)
			return "selected"
		}
	case model.GroupCreated, model.GroupUpdated, model.GroupMoved, model.GroupRemoved:
		var g model.Group
		if r.Decode(&g) == nil && b.Groups[g.ID] != nil {
			r.look = b.Groups[g.ID].Look
			if r.Name == model.GroupUpdated && g == *b.Groups[g.ID] {
				// Chrome also sends updates that change nothing, such as the hub's probe for a drag.
				return ""
			}
		}
		return "group"
	case model.WindowCreated, model.WindowRemoved, model.WindowFocused:
		if r.Decode(&id) == nil && b.Window(model.WindowID(id)) != nil {
			r.place = b.WindowLabel(model.WindowID(id))
		}
		return "window"
	}
	return ""
}

func (r *Record) change() (c model.Change) {
	_ = r.Decode(new(int), &c) // The mirror reports an event that cannot be read.
	return c
}

func (r *Record) classifyUpdate(b *model.Browser) Kind {
	switch c := r.change(); {
	case c.GroupID != nil:
		id := *c.GroupID
		if t := b.Tab(r.Tab); id == model.NoGroup && t != nil {
			id = t.GroupID
		}
		if g := b.Groups[id]; g != nil {
			r.place = g.Label()
		}
		return either(*c.GroupID != model.NoGroup, "joined", "left")
	case c.Pinned != nil:
		return either(*c.Pinned, "pinned", "unpinned")
	case c.Discarded != nil:
		return either(*c.Discarded, "asleep", "awake")
	case c.URL != nil:
		return "url"
	case c.Title != nil:
		return "title"
	case c.MutedInfo != nil:
		return either(c.MutedInfo.Muted, "muted", "unmuted")
	case c.Audible != nil:
		return either(*c.Audible, "playing", "silent")
	case c.Frozen != nil:
		return either(*c.Frozen, "frozen", "thawed")
	case c.Status != nil && *c.Status != "unloaded":
		return either(*c.Status == "loading", "loading", "loaded")
	case len(r.Args) > 1 && strings.HasPrefix(string(r.Args[1]), `{"favIconUrl"`):
		var icon struct{ FavIconURL string }
		if t := b.Tab(r.Tab); t != nil && r.Decode(new(int), &icon) == nil && icon.FavIconURL == t.FavIconURL {
			// Chrome announces the icon again after every navigation.
			return ""
		}
		return "icon"
	}
	return "changed"
}

func either(first bool, a, b Kind) Kind {
	if first {
		return a
	}
	return b
}
