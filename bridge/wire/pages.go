package wire

import (
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
)

// The ops that read and drive pages, and that look into the bridge itself.
const (
	OpPeek     Op[PageRequest, Page]           = "peek"
	OpEval     Op[EvalRequest, Evaluation]     = "eval"
	OpCDP      Op[CDPRequest, json.RawMessage] = "cdp"
	OpPresence Op[PresenceRequest, []Presence] = "presence"
	OpActivity Op[Target, Activity]            = "activity"
)

// ExtHas takes a dotted name, and returns whether chrome has such a member.
const ExtHas = "has"

// ExtLog is the event by which the extension's own log is watched.
const ExtLog = "tabtiller.onLog"

// PageRequest is about the page in one tab.
type PageRequest struct {
	Target
	Tab model.TabID `json:"tabId"`
	// Origin, if set, is what the document's location.origin must be, such as
	// "https://example.com". Otherwise nothing runs: SITE_NOT_ALLOWED.
	Origin string `json:"origin,omitempty"`
}

// Page is what a tab's document says. Its text is uncleaned.
type Page struct {
	Title string `json:"title"`
	// URL and Origin are those of the document that was read.
	URL      string    `json:"url"`
	Origin   string    `json:"origin"`
	Text     string    `json:"text"`
	Headings []Heading `json:"headings"`
	Links    []Link    `json:"links"`
	// Type is the document's MIME type.
	Type string `json:"type,omitempty"`
	// Truncated says that the page has more than is given here.
	Truncated bool `json:"truncated,omitempty"`
}

// Heading is a heading of a page, with a level from 1 to 6.
type Heading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
}

// Link is a link on a page.
type Link struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

// EvalRequest runs JavaScript in a page's main world.
type EvalRequest struct {
	PageRequest
	Expression string `json:"expression"`
	// Timeout, if not zero, replaces the usual deadline.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// Evaluation is what an expression came to.
type Evaluation struct {
	// Value is null for undefined, and a description of what JSON cannot hold.
	Value json.RawMessage `json:"value"`
	// Type is JavaScript's typeof.
	Type string `json:"type"`
	// URL is that of the document that it ran in.
	URL string `json:"url"`
}

// CDPRequest sends one DevTools protocol command to a tab.
type CDPRequest struct {
	Target
	Tab    model.TabID     `json:"tabId"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params,omitempty"`
	// Timeout, if not zero, replaces the usual deadline.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// PresenceRequest asks what each browser has of a method or an event.
type PresenceRequest struct {
	Target
	Name string `json:"name"`
}

// Presence is one browser's answer to a PresenceRequest.
type Presence struct {
	Browser string `json:"browser"`
	Exists  bool   `json:"exists"`
	// Declared are the manifest's permissions, and Granted those in force. Both
	// include host patterns.
	Declared []string `json:"declared"`
	Granted  []string `json:"granted"`
}

// Activity is what the hub holds open in browsers.
type Activity struct {
	Watches     []OpenWatch  `json:"watches"`
	Attachments []Attachment `json:"attachments"`
}

// OpenWatch describes a watch that has not ended.
type OpenWatch struct {
	WatchSpec
	Session string `json:"session,omitempty"`
}

// Attachment describes the debugger on one tab. With no users it is about to go.
type Attachment struct {
	Browser string      `json:"browser"`
	Tab     model.TabID `json:"tabId"`
	Users   int         `json:"users"`
}
