package wire

import (
	"github.com/tabtiller/tabtiller/model"
)

// OpDrive does one action in a page.
const OpDrive Op[DriveRequest, Driven] = "drive"

// ExtDrive takes a DriveStep, and runs it in one document.
const ExtDrive = "drive"

// PageAction is something to do in a page.
type PageAction string

// The actions, and the fields of Drive that each reads beside Tab and TimeoutMS.
const (
	Snapshot     PageAction = "snapshot"   // Selector, MaxChars, Offset
	Click        PageAction = "click"      // a target
	Fill         PageAction = "fill"       // a target, Text
	Press        PageAction = "press"      // Key, and a target if it is to get the focus first
	Navigate     PageAction = "navigate"   // URL, WaitUntil, Force
	Wait         PageAction = "wait"       // one of Text, Selector and URL; Gone
	AnswerDialog PageAction = "dialog"     // Accept, Text
	Screenshot   PageAction = "screenshot" // none
)

// Drive is one action in a page.
type Drive struct {
	Action PageAction `json:"action"`
	// Tab is 0 for the session's current tab.
	Tab model.TabID `json:"tabId,omitempty"`
	// A target is a snapshot's Ref or a CSS Selector. Target may be either.
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
	Target   string `json:"target,omitempty"`
	Text     string `json:"text,omitempty"`
	// Key is such as "Enter", "a" or "Control+Shift+ArrowLeft".
	Key string `json:"key,omitempty"`
	// URL may be "back" or "forward" for Navigate. For Wait it is a part of the address.
	URL string `json:"url,omitempty"`
	// WaitUntil is "load", which is the default, "domcontentloaded" or "none".
	WaitUntil string `json:"waitUntil,omitempty"`
	Gone      bool   `json:"gone,omitempty"`
	Accept    bool   `json:"accept,omitempty"`
	// Force leaves a page although the person has typed into it. An agent cannot set it.
	Force     bool `json:"force,omitempty"`
	TimeoutMS int  `json:"timeoutMs,omitempty"`
	// MaxChars and Offset choose a part of a snapshot. With no MaxChars it is whole.
	MaxChars int `json:"maxChars,omitempty"`
	Offset   int `json:"offset,omitempty"`
}

// DriveRequest is a Drive for a client's target.
type DriveRequest struct {
	Target
	Drive Drive `json:"drive"`
}

// Driven is what came of an action. Its text is uncleaned, but has no password of a URL.
type Driven struct {
	Tab model.TabID `json:"tabId"`
	// URL and Title are given with a Snapshot, and when they have changed. Status is that of
	// the HTTP response, for a page that has just loaded.
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`
	Status int    `json:"status,omitempty"`
	// Snapshot is the outline of the page, also after an action that led to a new one.
	Snapshot string `json:"snapshot,omitempty"`
	// NextOffset, if not 0, is where the rest of the snapshot starts.
	NextOffset int `json:"nextOffset,omitempty"`
	// Changes has the outline's new lines after "+", those that have gone after "-", and after "~" those that only changed places.
	Changes string `json:"changes,omitempty"`
	// Dialog is the one that the page shows now. Until it is answered, nothing else works.
	Dialog *Dialog `json:"dialog,omitempty"`
	// Opened has the tabs that the page opened meanwhile, and Closed says that its own closed.
	Opened []model.TabID `json:"opened,omitempty"`
	Closed bool          `json:"closed,omitempty"`
	// Note says what else there is to know, such as that the page is still loading.
	Note string `json:"note,omitempty"`
	// Image is a PNG.
	Image []byte `json:"image,omitempty"`
}

// Dialog is an alert, a confirm, a prompt or a beforeunload.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Default string `json:"defaultPrompt,omitempty"`
	// URL is that of the document that shows it.
	URL string `json:"url,omitempty"`
}

// DriveStep is one of the fixed functions that page actions are made of.
type DriveStep struct {
	Tab model.TabID `json:"tabId"`
	// Document is "" for whichever the top frame has.
	Document string `json:"documentId,omitempty"`
	// Token, if set, is what that document said of itself. The step runs in no other.
	Token    string `json:"token,omitempty"`
	Step     string `json:"step"`
	Argument any    `json:"argument,omitempty"`
}
