// Package intent is what someone wants, as data. A key, a command and an MCP
// tool build the same Intent, and Resolve turns it into a wish for the planner.
package intent

import (
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Kind names an intent.
type Kind string

// The kinds of intent.
const (
	Group       Kind = "group"       // the tabs, with Title and Color, or Into a group
	MakeGroups  Kind = "make-groups" // Groups, of tabs that are still loose
	Collapse    Kind = "collapse"    // the groups of the tabs, or with Collapsed false expands them
	Switch      Kind = "switch"      // to a Group or a Window
	Ungroup     Kind = "ungroup"     // the tabs
	Set         Kind = "set"         // Title, Color or Collapsed of Group; Title of Window
	Move        Kind = "move"        // the tabs To a window, at Index, or Into a group
	Nudge       Kind = "nudge"       // the tabs, by Steps
	Merge       Kind = "merge"       // every window, or that of the tabs, To one window
	Open        Kind = "open"        // URLs To a window or Into a group
	Reopen      Kind = "reopen"      // Closed tabs, and may Show the first
	Duplicate   Kind = "duplicate"   // the tabs
	Close       Kind = "close"
	Pin         Kind = "pin"
	Unpin       Kind = "unpin"
	Mute        Kind = "mute"
	Unmute      Kind = "unmute"
	Reload      Kind = "reload"
	Sleep       Kind = "sleep"
	Focus       Kind = "focus"
	Sort        Kind = "sort" // By site, title or recent; by default the current window
	GroupBySite Kind = "group-by-site"
	Dedupe      Kind = "dedupe"
	Tidy        Kind = "tidy"    // applies Rules
	Arrange     Kind = "arrange" // makes Edit, and closes Tabs
	Undo        Kind = "undo"
	Redo        Kind = "redo"

	// These have requests of their own, and name what the hub is doing.
	RestoreLayout Kind = "restore"
	Send          Kind = "send"
)

// Values of Intent.To and Intent.Into with a meaning of their own.
const (
	NewWindow = "new"
	NoGroup   = "-1"
)

// Intent is one change that someone wants: one step of the undo history.
type Intent struct {
	Kind Kind `json:"kind"`
	// Browser is a browser's id or name. It may be empty where the rest is unambiguous.
	Browser string `json:"browser,omitempty"`
	// Run, if set, refuses the intent when the browser has restarted since.
	Run string `json:"run,omitempty"`

	// The tabs are those that meet each of these four that is given. Groups
	// and windows are named by id or title.
	Tabs   []model.TabID `json:"tabs,omitempty"`
	Query  string        `json:"query,omitempty"`
	Group  string        `json:"group,omitempty"`
	Window string        `json:"window,omitempty"`

	// To is a window or NewWindow, and Into a group or NoGroup.
	To   string `json:"to,omitempty"`
	Into string `json:"into,omitempty"`
	// Index is where the first tab ends up.
	Index *int `json:"index,omitempty"`
	// Steps is how far to nudge: down if positive.
	Steps int `json:"steps,omitempty"`

	Title     *string `json:"title,omitempty"`
	Color     string  `json:"color,omitempty"`
	Collapsed *bool   `json:"collapsed,omitempty"`

	URLs       []string `json:"urls,omitempty"`
	Background bool     `json:"background,omitempty"`
	// Reuse takes a tab that has a page in place of a new one.
	Reuse bool `json:"reuse,omitempty"`
	// Previous has Focus show the tab that was in front before this one.
	Previous bool        `json:"previous,omitempty"`
	Groups   []GroupPlan `json:"groups,omitempty"`
	// WaitLoad, if not zero, is how long to wait for opened pages to load.
	WaitLoad time.Duration `json:"waitLoad,omitempty"`
	By       string        `json:"by,omitempty"`
	Rules    []Rule        `json:"rules,omitempty"`
	Edit     *plan.Edit    `json:"edit,omitempty"`
	Closed   []ClosedTab   `json:"closed,omitempty"`
	Show     bool          `json:"show,omitempty"`

	// Force also closes, sleeps or reloads the tabs that would be spared or refused.
	Force bool `json:"force,omitempty"`
	// Shown, if not nil, is what the person saw when they decided. No other tab is
	// closed or put to sleep, and none that has changed since.
	Shown map[model.TabID]model.Seen `json:"shown"`
	// Step, if not zero, is the only step of the history that may be undone or redone.
	Step int `json:"step,omitempty"`
	// DryRun returns the plan and sends nothing.
	DryRun bool `json:"dryRun,omitempty"`
}

// Call is one native call of a plan.
type Call struct {
	Method string `json:"method"`
	Args   []any  `json:"args"`
	// Text says it in clean words.
	Text string `json:"text"`
	// Tabs, in a dry run, names each tab of a call that is about several.
	Tabs   []string `json:"tabs,omitempty"`
	Millis float64  `json:"ms,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// Progress reports on an intent that takes a while.
type Progress struct {
	Done  int    `json:"done"`
	Total int    `json:"total"`
	Text  string `json:"text"`
}

// History is what can be undone, redone and reopened, each newest first.
type History struct {
	Steps  []HistoryStep `json:"steps"`
	Closed []ClosedTab   `json:"closed"`
}

// HistoryStep is one intent that was carried out.
type HistoryStep struct {
	ID     int       `json:"id"`
	Label  string    `json:"label"`
	Time   time.Time `json:"time"`
	Undone bool      `json:"undone"`
}
