package wire

import (
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// OpAgent makes a connection an agent's for good. From its reply on, the hub
// serves the connection OpAct, find, peek, eval and watches, each within the agent's
// limits; what the agent's Level adds; and nothing else.
const (
	OpAgent Op[Agent, None]    = "agent"
	OpAct   Op[Act, AgentView] = "agent.act"
)

// Level is what an agent may do beyond its own session.
type Level string

// The levels. Each includes those before it.
const (
	// OwnTabs is the default: only what its session holds, on allowed sites.
	OwnTabs Level = ""
	// Organize adds listing and arranging all tabs.
	Organize Level = "organize"
	// All adds native calls, CDP and any page.
	All Level = "all"
)

// Agent says who an agent is and what the person has allowed it.
type Agent struct {
	// ID is its own for as long as it runs. It finds the session again after a
	// break, even one that has been renamed.
	ID      string   `json:"id"`
	Session string   `json:"session"`
	Browser string   `json:"browser,omitempty"`
	Level   Level    `json:"level,omitempty"`
	Sites   []string `json:"sites,omitempty"`
	// Client is the name that its program gives itself, for the person to read.
	Client string `json:"client,omitempty"`
}

// Verb is what an agent does.
type Verb string

// The verbs, and the fields of Act that each reads.
const (
	ListTabs      Verb = "list"     // Text, a query
	HeldTabs      Verb = "held"     // ListTabs without the others
	OpenTab       Verb = "open"     // URL, Activate, Wait, Parsed
	SwitchTab     Verb = "switch"   // Tab
	CloseTab      Verb = "close"    // Tab
	RequestTab    Verb = "request"  // Text, the reason
	RequestSite   Verb = "site"     // URL, a host or an address; Text, the reason
	ReleaseTab    Verb = "release"  // Tab
	NameSession   Verb = "name"     // Text
	FinishWork    Verb = "finish"   // Keep
	Arrange       Verb = "organize" // Intent
	SuggestGroups Verb = "suggest"  // Intent, for which tabs
)

// Act is one thing that an agent does to tabs.
type Act struct {
	Verb     Verb          `json:"verb"`
	Tab      model.TabID   `json:"tabId,omitempty"`
	URL      string        `json:"url,omitempty"`
	Activate bool          `json:"activate,omitempty"`
	Wait     time.Duration `json:"wait,omitempty"`
	// Parsed ends the wait once the document is whole, before its images and frames have loaded.
	Parsed bool          `json:"parsed,omitempty"`
	Text   string        `json:"text,omitempty"`
	Keep   []model.TabID `json:"keep,omitempty"`
	Intent intent.Intent `json:"intent"`
}

// AgentView is all that an agent may know of the browser after an Act.
type AgentView struct {
	// Tab is the tab that the act was about.
	Tab     model.TabID `json:"tabId,omitempty"`
	Session string      `json:"session"`
	Tabs    []AgentTab  `json:"tabs"`
	// Current is null when the session holds no tab.
	Current *model.TabID `json:"activeTabId"`
	// Others are the tabs that the session does not hold, for ListTabs from Organize up.
	Others  []AgentTab      `json:"otherTabs,omitempty"`
	Outcome *intent.Outcome `json:"outcome,omitempty"`
	// Suggested answers SuggestGroups, and suits an intent.MakeGroups.
	Suggested []intent.GroupPlan `json:"groups,omitzero"`
	*own.Report
}

// AgentTab is a tab as an agent sees it. One on a site that the agent may not
// use has no title, and only the origin of its URL.
type AgentTab struct {
	ID          model.TabID `json:"id"`
	Title       string      `json:"title"`
	URL         string      `json:"url"`
	Status      string      `json:"status"`
	Muted       bool        `json:"muted"`
	Adopted     bool        `json:"adopted"`
	SiteAllowed bool        `json:"siteAllowed"`
	// Where it stands is given from Organize up.
	Window     model.WindowID `json:"windowId,omitempty"`
	Group      model.GroupID  `json:"groupId,omitempty"`
	GroupTitle string         `json:"groupTitle,omitempty"`
	Pinned     bool           `json:"pinned,omitempty"`
}
