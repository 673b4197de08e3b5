package wire

import (
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// What the hub asks of the extension.
const (
	// ExtAbout returns About.
	ExtAbout = "about"
	// ExtNewID has the browser draw and store another id, and returns it.
	ExtNewID = "newID"
	// ExtCall takes a NativeCall and returns Chrome's result.
	ExtCall = "call"
	// ExtWatch takes a NativeWatch, and answers once it is listening.
	ExtWatch = "watch"
	// ExtUnwatch takes a NativeWatch's key.
	ExtUnwatch = "unwatch"
	// ExtPage takes a PageCall and returns what the page function does.
	ExtPage = "page"
	// ExtExtras returns Extras.
	ExtExtras = "extras"
	// ExtInherit takes model.Extras by tab id, and keeps what it does not know better.
	ExtInherit = "inherit"
	// ExtAsleep takes a tab's id, and answers once it is no longer being made to sleep.
	ExtAsleep = "asleep"
	// ExtCopies returns each Copy that the extension holds, oldest first.
	ExtCopies = "copies"
	// ExtHandOver takes a HandOver. The extension drops its copies, and makes no more
	// while the connection lasts.
	ExtHandOver = "handOver"
	// ExtText takes a tab's id, and returns a PageText.
	ExtText = "text"
	// ExtClosed returns each intent.ClosedTab that closed while no hub was there. The extension
	// stores no more while the connection lasts.
	ExtClosed = "closed"
	// ExtNameWindows takes the windows' names by their ids, for it to note with those tabs.
	ExtNameWindows = "nameWindows"
	// ExtDropClosed has it drop those, and any that it remembers in case the hub missed them.
	ExtDropClosed = "dropClosed"
	// ExtPing is answered at once. It is how each end notices a dead socket.
	ExtPing = "ping"
)

// ExtTextChanged is the event, with a tab's id, of a page changing for the first time since ExtText read it.
const ExtTextChanged = "tabtiller.onTextChanged"

// CallTimeout is how long Chrome has to answer a call.
const CallTimeout = 30 * time.Second

// ExtEvent is the notice by which the extension sends a NativeEvent.
const ExtEvent = "event"

// About is what an extension says of itself and its browser.
type About struct {
	Protocol int `json:"protocol"`
	// Files is the fingerprint of the extension's code as it was loaded.
	Files   string `json:"files"`
	ID      string `json:"id"`
	Run     string `json:"run"`
	Brand   string `json:"brand"`
	Version string `json:"version"`
	// Pages says whether the extension has access to pages.
	Pages bool `json:"pages"`
	// KeepsExtras says that it answers the ops from ExtExtras to ExtHandOver. One
	// that has not been reloaded since an upgrade may not.
	KeepsExtras bool `json:"keepsExtras"`
	// Archives says that it answers the ops from ExtText to ExtDropClosed.
	Archives bool `json:"archives"`
	// Lineage lists the profile's latest runs, oldest first.
	Lineage []string `json:"lineage"`
	// Replaced holds the run's latest changes of tab id, as [old, new].
	Replaced [][2]model.TabID `json:"replaced"`
}

// NativeCall is one chrome.* call.
type NativeCall struct {
	Method string `json:"method"`
	Args   []any  `json:"args"`
	// Callback marks a method that answers through a callback only.
	Callback bool `json:"callback,omitempty"`
	// Receipt has the extension keep the ids of what the call makes.
	Receipt *Receipt `json:"receipt,omitempty"`
	// Restores is the page that the call brings back. The extension remembers it
	// through redirects, and if it is Asleep makes the tab without loading it.
	Restores *plan.Page `json:"restores,omitempty"`
}

// Receipt says what a call made, to a hub that was gone before the answer.
type Receipt struct {
	// Step is the step of the history that the call is part of.
	Step int `json:"step"`
	// Asked has the ids by which the step knows the things, and Made their real ones.
	Asked IDs `json:"asked"`
	Made  IDs `json:"made"`
}

// IDs are the ids of a tab, a group and a window. Any may be zero.
type IDs struct {
	Tab    model.TabID    `json:"tab,omitempty"`
	Group  model.GroupID  `json:"group,omitempty"`
	Window model.WindowID `json:"window,omitempty"`
}

// Extras is what the extension knows of the run and Chrome does not.
type Extras struct {
	Tabs     map[model.TabID]model.Extras `json:"tabs"`
	Receipts []Receipt                    `json:"receipts"`
	// Fresh says that no hub has asked since the extension was loaded, which empties them.
	Fresh bool `json:"fresh"`
}

// Copy is what the extension saw of a run while no hub was connected.
type Copy struct {
	Run string `json:"run"`
	// Time is that of its last change, in Unix milliseconds.
	Time int64 `json:"time"`
	// Open is the last state; nil if that is the present one.
	Open *CopiedState `json:"open"`
	// Opened has each window with every page that it was seen with, and Closed those that were closed
	// since the person last worked.
	Opened []CopiedState `json:"opened"`
	Closed []CopiedState `json:"closed"`
	// Worked says that they did any work, and Visits counts the pages that they went to.
	Worked bool `json:"worked"`
	Visits int  `json:"visits"`
}

// CopiedState is some windows of a Copy.
type CopiedState struct {
	Windows []*model.Window              `json:"windows"`
	Groups  []*model.Group               `json:"groups"`
	Extras  map[model.TabID]model.Extras `json:"extras"`
}

// HandOver tells the extension that the hub has taken over the backups.
type HandOver struct {
	// On is the config's backups setting.
	On bool `json:"on"`
}

// NativeWatch is one listener on a chrome.* event.
type NativeWatch struct {
	Key   string `json:"key"`
	Event string `json:"event"`
	// Args follow the listener in addListener.
	Args []any `json:"args,omitempty"`
}

// NativeEvent is one firing of a watched event.
type NativeEvent struct {
	Key  string            `json:"key"`
	Args []json.RawMessage `json:"args"`
	Time int64             `json:"time"`
}

// PageCall runs one of the extension's fixed functions in a tab.
type PageCall struct {
	Function string      `json:"function"`
	Tab      model.TabID `json:"tabId"`
}

// PageText is the text of a tab's documents, the top one first. It is uncleaned.
type PageText []struct {
	URL    string `json:"url"`
	Origin string `json:"origin"`
	Text   string `json:"text"`
	// Partial says that there is more.
	Partial bool `json:"partial"`
}
