package wire

import (
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Op names something that a client asks of the hub, with the types of the
// request and of the reply.
type Op[Request, Reply any] string

// None is the request or reply of an op that has none.
type None struct{}

// The hub's core ops.
const (
	OpStatus  Op[StatusRequest, Status]        = "status"
	OpStop    Op[StopRequest, None]            = "stop"
	OpFollow  Op[FollowRequest, Update]        = "follow"
	OpState   Op[Target, model.State]          = "state"
	OpList    Op[ListRequest, Verbatim]        = "list"
	OpCall    Op[CallRequest, json.RawMessage] = "call"
	OpDo      Op[DoRequest, intent.Outcome]    = "do"
	OpHistory Op[Target, intent.History]       = "history"
	OpName    Op[NameRequest, None]            = "name"
	OpAdopt   Op[TabsRequest, []model.TabID]   = "adopt"
	OpRelease Op[TabsRequest, []model.TabID]   = "release"
)

// Target says which browser a request is for, and on whose behalf.
type Target struct {
	// Browser is an id or a name. Empty means all, or the only one that fits.
	Browser string `json:"browser,omitempty"`
	// Session is the session that asks. Empty means the person.
	Session string `json:"session,omitempty"`
}

// StatusRequest asks how the hub is.
type StatusRequest struct {
	// Wait gives browsers a moment to find a hub that has just started, and
	// makes it an error if none does.
	Wait bool `json:"wait,omitempty"`
}

// Status describes a running hub.
type Status struct {
	PID      int           `json:"pid"`
	Port     int           `json:"port"`
	URL      string        `json:"url"`
	Version  string        `json:"version"`
	Started  time.Time     `json:"started"`
	Clients  int           `json:"clients"`
	Browsers []BrowserInfo `json:"browsers"`
	// Problems are clean sentences on what is wrong and how to fix it.
	Problems []string `json:"problems,omitempty"`
}

// BrowserInfo describes a connected browser.
type BrowserInfo struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Run     string `json:"run"`
	Brand   string `json:"brand"`
	Version string `json:"version"`
	Windows int    `json:"windows"`
	Groups  int    `json:"groups"`
	Tabs    int    `json:"tabs"`
	Pages   bool   `json:"pages"`
	// Outdated says that its extension is not the one that this hub carries.
	Outdated bool `json:"outdated,omitempty"`
}

// StopRequest ends the hub.
type StopRequest struct {
	// Stay asks running clients not to start it again.
	Stay bool `json:"stay,omitempty"`
}

// FollowRequest waits for what has happened since the connection last asked.
type FollowRequest struct {
	// Fresh asks for a snapshot instead.
	Fresh bool `json:"fresh,omitempty"`
}

// Update is a new snapshot, or the events since the last update.
type Update struct {
	State  *model.State  `json:"state,omitempty"`
	Events []model.Event `json:"events,omitempty"`
	// Lost counts the events that a snapshot stands in for because the client fell behind.
	Lost int `json:"lost,omitempty"`
	// Seq counts the changes published up to here. It never falls, even across hubs.
	Seq int64 `json:"seq"`
}

// ListRequest reads rows from the mirror.
type ListRequest struct {
	Target
	// Of is "tabs", "groups" or "windows".
	Of    string `json:"of"`
	Query string `json:"query,omitempty"`
	// Sort, if given, is one of intent.Orders for the tabs, in place of strip order.
	Sort string `json:"sort,omitempty"`
	// Columns, if given, asks for lines of clean, tab-separated text instead of JSON.
	Columns []string `json:"columns,omitempty"`
}

// TabRow is a tab as `list` gives it.
type TabRow struct {
	// Behind an embedded pointer, the JSON library would judge omitempty by the wrong bytes.
	model.Tab
	Index      int    `json:"index"`
	Browser    string `json:"browser"`
	GroupTitle string `json:"groupTitle"`
	Session    string `json:"session"`
}

// GroupRow is a group as `groups` gives it.
type GroupRow struct {
	*model.Group
	Tabs    int    `json:"tabs"`
	Browser string `json:"browser"`
}

// WindowRow is a window as `windows` gives it.
type WindowRow struct {
	ID        model.WindowID `json:"id"`
	Type      string         `json:"type"`
	Focused   bool           `json:"focused"`
	Incognito bool           `json:"incognito"`
	Title     string         `json:"title"`
	Groups    int            `json:"groups"`
	Tabs      int            `json:"tabs"`
	Browser   string         `json:"browser"`
}

// CallRequest makes one native call.
type CallRequest struct {
	Target
	Method string            `json:"method"`
	Args   []json.RawMessage `json:"args"`
	// Timeout, if not zero, replaces the usual deadline.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// DoRequest carries out an intent. Its progress reports are intent.Progress.
type DoRequest struct {
	Target
	Intent intent.Intent `json:"intent"`
}

// NameRequest gives a browser a lasting name.
type NameRequest struct {
	Target
	Name string `json:"name"`
}

// TabsRequest is about some tabs, named by id or by a query.
type TabsRequest struct {
	Target
	Tabs   []model.TabID `json:"tabs,omitempty"`
	Query  string        `json:"query,omitempty"`
	DryRun bool          `json:"dryRun,omitempty"`
}
