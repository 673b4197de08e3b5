package wire

import (
	"time"

	"github.com/segmentio/encoding/json"
)

// The ops of JavaScript sessions. The hub runs the person's, and OpJS's progress reports
// are the lines that console.log wrote. An agent runs its own, and sends only OpJSReport.
const (
	OpJS       Op[JSRequest, JSResult] = "js"
	OpJSReset  Op[Target, JSReset]     = "js.reset"
	OpJSReport Op[JSCleanup, None]     = "js.report"
	OpJSStatus Op[None, JSStatus]      = "js.status"
)

// JSRequest runs code in the JavaScript of the target's session.
type JSRequest struct {
	Target
	Code string `json:"code"`
	// Timeout, if not zero, replaces the usual limit.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// JSResult is what code came to. Its text is uncleaned.
type JSResult struct {
	// Value is the last expression's, and empty for undefined.
	Value json.RawMessage `json:"value,omitempty"`
	// Session is the session's name afterwards, if the hub ran the code.
	Session string `json:"session,omitempty"`
}

// JSReset says what a reset did.
type JSReset struct {
	// Calls counts those that it waited for, and Watches those that it closed.
	Calls   int `json:"calls"`
	Watches int `json:"watches"`
	// Failures are the calls that got no answer, and the watches that stayed open.
	Failures []string `json:"failures,omitempty"`
}

// JSCleanup is how a reset stands. With no calls and no failures, it is over.
type JSCleanup struct {
	Session string `json:"session"`
	// Draining names the calls that it waits for.
	Draining []string `json:"draining,omitempty"`
	Failures []string `json:"failures,omitempty"`
}

// JSStatus describes all JavaScript sessions that the hub knows of.
type JSStatus struct {
	// Sessions are those whose bindings the hub holds.
	Sessions []string    `json:"sessions"`
	Cleanups []JSCleanup `json:"cleanups"`
}
