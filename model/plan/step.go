package plan

import (
	"fmt"

	"github.com/tabtiller/tabtiller/model"
)

// Op is what a step does.
type Op int

// The kinds of step. Those up to NewGroup make something, and Chrome's answer
// gives its id.
const (
	OpenTab Op = iota
	CopyTab
	OpenWindow
	TearOff
	NewGroup
	Join
	Ungroup
	MoveTabs
	MoveGroup
	Pin
	Mute
	Activate
	Restyle
	NameWindow
	Sleep
	Reload
	Revisit
	Raise
	Close
)

// Step is one native call, with ids that may still be placeholders.
type Step struct {
	Op        Op
	Tabs      []model.TabID
	Group     model.GroupID
	Window    model.WindowID
	Index     int
	On        bool // for Pin and Mute; pinned for OpenTab
	Incognito bool
	Popup     bool
	// Across marks a move to another window.
	Across bool
	Page   Page
	Look   model.Look
	Name   string
}

// Opens reports whether the step opens a tab.
func (s Step) Opens() bool { return s.Op <= OpenWindow }

// Makes reports whether Chrome's answer to the step holds a new id.
func (s Step) Makes() bool { return s.Op <= NewGroup }

type props = map[string]any

// Native returns the call that carries out the step. Chrome cannot name
// windows, so NameWindow is the hub's to do.
func (s Step) Native() (method string, args []any) {
	switch s.Op {
	case OpenTab:
		return "tabs.create", []any{props{
			"url": s.Page.URL, "windowId": s.Window, "index": s.Index, "pinned": s.On, "active": false,
		}}
	case CopyTab:
		return "tabs.duplicate", []any{s.Page.Copy}
	case OpenWindow:
		return "windows.create", []any{props{
			"url": s.Page.URL, "incognito": s.Incognito, "type": s.windowType(), "focused": false,
		}}
	case TearOff:
		return "windows.create", []any{props{
			"tabId": s.Tabs[0], "incognito": s.Incognito, "type": s.windowType(), "focused": false,
		}}
	case NewGroup:
		// Without a window, Chrome pulls the tabs into the current one.
		return "tabs.group", []any{props{"tabIds": s.Tabs, "createProperties": props{"windowId": s.Window}}}
	case Join:
		return "tabs.group", []any{props{"tabIds": s.Tabs, "groupId": s.Group}}
	case Ungroup:
		return "tabs.ungroup", []any{s.Tabs}
	case MoveTabs:
		return "tabs.move", []any{s.Tabs, s.destination()}
	case MoveGroup:
		return "tabGroups.move", []any{s.Group, s.destination()}
	case Pin:
		return "tabs.update", []any{s.Tabs[0], props{"pinned": s.On}}
	case Mute:
		return "tabs.update", []any{s.Tabs[0], props{"muted": s.On}}
	case Activate:
		return "tabs.update", []any{s.Tabs[0], props{"active": true}}
	case Restyle:
		return "tabGroups.update", []any{s.Group, s.Look}
	case NameWindow:
		return "tabtiller.nameWindow", []any{s.Window, s.Name}
	case Sleep:
		return "tabs.discard", []any{s.Tabs[0]}
	case Reload:
		return "tabs.reload", []any{s.Tabs[0]}
	case Revisit:
		return "tabs.update", []any{s.Tabs[0], props{"url": s.Page.URL}}
	case Raise:
		return "windows.update", []any{s.Window, props{"focused": true}}
	}
	return "tabs.remove", []any{s.Tabs}
}

// windowType makes an app's window a popup, since an extension can make no other kind.
func (s Step) windowType() string { return either(s.Popup, "popup", "normal") }

func (s Step) destination() props {
	if s.Across {
		return props{"windowId": s.Window, "index": s.Index}
	}
	return props{"index": s.Index}
}

// Describe says in clean words what the step does to b, on the way to want.
func (s Step) Describe(b *model.Browser, want Wish) string {
	tabs := model.Count(len(s.Tabs), "tab")
	if len(s.Tabs) == 1 {
		if t := b.Tab(s.Tabs[0]); t != nil {
			tabs = fmt.Sprintf("“%s”", t.Text().Title)
		}
	}
	group := want.Looks[s.Group].Label()
	window := "the new window"
	if b.Window(s.Window) != nil {
		window = b.WindowLabel(s.Window)
	}
	address := model.Clean(model.Redact(s.Page.URL))
	switch s.Op {
	case OpenTab:
		return "open " + address + " in " + window
	case CopyTab:
		return "duplicate " + address
	case Revisit:
		return "send " + tabs + " back to " + address
	case OpenWindow:
		return "open a window on " + address
	case TearOff:
		return "move " + tabs + " to a new window"
	case NewGroup:
		return "group " + tabs + " as " + group
	case Join:
		return "add " + tabs + " to " + group
	case MoveTabs:
		return fmt.Sprintf("move %s to place %d in %s", tabs, s.Index, window)
	case MoveGroup:
		return fmt.Sprintf("move the group %s to place %d in %s", group, s.Index, window)
	case Restyle:
		state := either(s.Look.Collapsed, "collapsed", "expanded")
		return fmt.Sprintf("make the group %s %s and %s", group, s.Look.Color, state)
	case NameWindow:
		return fmt.Sprintf("name %s “%s”", window, model.Clean(s.Name))
	case Raise:
		return "raise " + window
	case Ungroup:
		return "ungroup " + tabs
	case Pin:
		return either(s.On, "pin ", "unpin ") + tabs
	case Mute:
		return either(s.On, "mute ", "unmute ") + tabs
	case Activate:
		return "show " + tabs
	case Sleep:
		return "put to sleep " + tabs
	case Reload:
		return "reload " + tabs
	}
	return "close " + tabs
}

func either(which bool, yes, no string) string {
	if which {
		return yes
	}
	return no
}
