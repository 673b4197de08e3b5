package wire

import (
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
)

// The ops of watches. A watch belongs to the connection that made it.
const (
	OpWatch      Op[WatchRequest, WatchInfo] = "watch"
	OpReadWatch  Op[ReadRequest, Batch]      = "readWatch"
	OpCloseWatch Op[WatchRef, None]          = "closeWatch"
)

// Limits on watches.
const (
	MaxWatches       = 256 // in the hub
	MaxClientWatches = 64  // for one connection
	MaxWatchEvents   = 64  // names in one watch
	MaxWatchBuffer   = 100_000
	// MaxWatchBytes bounds what one watch retains, and MaxEntryBytes one entry.
	MaxWatchBytes = 4 << 20
	MaxEntryBytes = 64 << 10
)

// Source is where a watch's entries come from.
type Source string

// The sources.
const (
	// SourceEvents is chrome.* events.
	SourceEvents Source = ""
	// SourceCDP is a tab's DevTools protocol events.
	SourceCDP Source = "cdp"
	// SourceConsole is a tab's console.
	SourceConsole Source = "console"
	// SourceNetwork is a tab's requests: method, URL, type, and status or failure.
	SourceNetwork Source = "network"
	// SourceLogs is the extension's own log.
	SourceLogs Source = "logs"
)

// Levels are those of console and log entries, from the least severe.
var Levels = []string{"debug", "info", "warning", "error"}

// WatchSpec says what to watch. The zero value watches model.MirrorEvents.
type WatchSpec struct {
	Source Source `json:"source,omitempty"`
	// Events are names such as "tabs.onUpdated". For SourceCDP they are events
	// or whole domains, such as "Network", and none means all that are enabled.
	Events []string `json:"events,omitempty"`
	// Args follow the listener in addListener: Chrome's own filters.
	Args []json.RawMessage `json:"args,omitempty"`
	// Tab is the tab of SourceCDP, SourceConsole and SourceNetwork.
	Tab model.TabID `json:"tabId,omitempty"`
	// Query keeps only the events of SourceEvents whose tab matches it, just before or after.
	Query string `json:"query,omitempty"`
	// Buffer is how many entries to retain; by default the config's watch_buffer.
	Buffer int `json:"buffer,omitempty"`
}

// WatchRequest makes a watch, and is answered once it listens.
type WatchRequest struct {
	Target
	WatchSpec
	// Resumes is the watch that ended with an earlier connection, if this one
	// takes its place. It then waits for a browser that is away.
	Resumes *WatchInfo `json:"resumes,omitempty"`
}

// WatchInfo describes a watch.
type WatchInfo struct {
	ID string `json:"id"`
	// Cursor is its beginning.
	Cursor string `json:"cursor"`
	// Browser is the id of its one browser, if it is not for all.
	Browser string `json:"browser,omitempty"`
	// Run is the run of the browser in which its tab's id has meaning.
	Run string `json:"run,omitempty"`
}

// WatchRef names a watch.
type WatchRef struct {
	Target
	Watch string `json:"watch"`
}

// ReadOptions says what to read from a watch.
type ReadOptions struct {
	// Cursor reads what is retained after it, not after the last read.
	Cursor string `json:"cursor,omitempty"`
	// Limit is the most entries to return; all if zero.
	Limit int `json:"limit,omitempty"`
	// Levels keeps only entries of these Levels.
	Levels []string `json:"levels,omitempty"`
	// Filter keeps only entries that contain it: in their Text if they have a
	// Level, and otherwise in their name and arguments.
	Filter string `json:"filter,omitempty"`
	// Wait is how long to wait for a Batch that Tells something.
	Wait time.Duration `json:"wait,omitempty"`
}

// ReadRequest reads from a watch.
type ReadRequest struct {
	WatchRef
	ReadOptions
}

// Batch is one read. Dropped and Reset are about the time before its entries.
type Batch struct {
	Entries []Entry `json:"entries"`
	// Cursor is past all that was looked at, matching or not.
	Cursor  string `json:"cursor"`
	HasMore bool   `json:"hasMore"`
	// Dropped counts the records that overflowed unread, matching or not.
	Dropped int `json:"dropped"`
	// Reset says that an unknown number of events may have been missed.
	Reset bool `json:"reset"`
	// Closed says that the watch has ended and all of it has been read.
	Closed bool `json:"closed"`
	// Reason explains Closed, or else Reset.
	Reason string `json:"reason,omitempty"`
	// Browsers counts those that it listens to now. With none, another Reset
	// follows when one is back.
	Browsers int `json:"browsers"`
}

// Entry is one thing that happened. Its text comes from pages, uncleaned.
type Entry struct {
	Event string            `json:"event"`
	Args  []json.RawMessage `json:"args"`
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`
	// Cursor reads on from just after this entry.
	Cursor string `json:"cursor"`
	// Browser is the name of the browser that it happened in.
	Browser string `json:"browser,omitempty"`
	// Tab is set for model.MirrorEvents about one tab, CDP and the console.
	Tab model.TabID `json:"tabId,omitempty"`
	// Who is the model.Event.Who of one of model.MirrorEvents that tabtiller caused.
	Who string `json:"who,omitempty"`
	// Origin is that of the tab's document at the time for CDP, and that of the
	// frame whose script wrote it for the console.
	Origin string `json:"origin,omitempty"`
	// Level and Text are set for the console and the log.
	Level string `json:"level,omitempty"`
	Text  string `json:"text,omitempty"`
	// Truncated says that it was over MaxEntryBytes. Arguments that did not
	// fit are then strings that hold the beginning of their JSON.
	Truncated bool `json:"truncated,omitempty"`
}

// HasNews reports whether the batch holds any news.
func (b Batch) HasNews() bool { return len(b.Entries) > 0 || b.Dropped > 0 || b.Reset || b.Closed }
