package wire

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// The ops on layouts. The progress reports of the last two are intent.Progress.
const (
	OpCapture Op[CaptureRequest, Captured]       = "capture"
	OpRestore Op[RestoreRequest, intent.Outcome] = "restore"
	OpSend    Op[SendRequest, intent.Outcome]    = "send"
)

// The ops on what is stored.
const (
	// OpFlush writes the backups that are due, and returns the hub's status.
	OpFlush Op[None, Status] = "backups.flush"
	// OpDismiss stops offering a browser's lost tabs.
	OpDismiss Op[Target, intent.Outcome] = "backups.dismiss"
	// OpDelete deletes the layout or backup with a name, as a step of the history.
	OpDelete Op[string, intent.Outcome] = "layout.delete"
)

// CaptureRequest reads tabs as a layout.
type CaptureRequest struct {
	Target
	// Which selects the tabs; all of them if it names none. With the kind
	// intent.Close it leaves out those that a close would spare.
	Which intent.Intent `json:"which"`
}

// Captured is a layout and the tabs that it was made from.
type Captured struct {
	Layout  layout.Layout `json:"layout"`
	Sources []RunTabs     `json:"sources"`
	// Incognito counts the tabs that were left out for being incognito.
	Incognito int `json:"incognito"`
	// Unsearched counts those whose text a query needed and did not have.
	Unsearched int `json:"unsearched,omitempty"`
	// Spared are those left out of a stash, and Notes say so.
	Spared []intent.Spared `json:"spared,omitempty"`
	Notes  []string        `json:"notes,omitempty"`
}

// RunTabs is some tabs of one browser's run.
type RunTabs struct {
	Browser string        `json:"browser"`
	Run     string        `json:"run"`
	Tabs    []model.TabID `json:"tabs"`
	// Seen has the tabs as they were when they were read.
	Seen map[model.TabID]model.Seen `json:"seen"`
}

// RestoreRequest opens a layout.
type RestoreRequest struct {
	Target
	Layout layout.Layout `json:"layout"`
	DryRun bool          `json:"dryRun,omitempty"`
	// Enter also switches to it.
	Enter bool `json:"enter,omitempty"`
}

// SendRequest moves tabs to another browser.
type SendRequest struct {
	Target
	// Which selects the tabs, and may ask for a dry run.
	Which intent.Intent `json:"which"`
	// To is the id or name of the browser that takes them.
	To string `json:"to"`
}
