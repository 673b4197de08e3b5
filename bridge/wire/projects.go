package wire

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
)

// The ops on topics and projects. The progress reports of OpSwitch are intent.Progress.
const (
	OpSuggest Op[SuggestRequest, []Suggestion]  = "suggest"
	OpSwitch  Op[SwitchRequest, intent.Outcome] = "switch"
	// OpStashes has the hub look at the layouts now, and returns the stashes that are put away.
	OpStashes Op[None, []model.Stash] = "stashes"
)

// Suggest says what to suggest. By default that is groups for all loose tabs.
type Suggest struct {
	// Which may narrow the tabs, by its Tabs, Query and Window.
	Which intent.Intent `json:"which"`
	// Grain is from topics.Coarsest to topics.Finest.
	Grain int `json:"grain,omitempty"`
	// Group asks only for the tabs that belong in the group with this id or title.
	Group string `json:"group,omitempty"`
	// Home asks only for the one group, old or new, that suits Which's Tabs, loose or not.
	Home bool `json:"home,omitempty"`
}

// SuggestRequest proposes groups, and changes nothing.
type SuggestRequest struct {
	Target
	Suggest
}

// Suggestion is the groups for one browser's run.
type Suggestion struct {
	Browser string          `json:"browser"`
	Run     string          `json:"run"`
	Groups  []suggest.Group `json:"groups"`
	Strays  []suggest.Tab   `json:"strays,omitempty"`
}

// Intent returns the intent that makes some groups in the suggestion's browser.
func (s Suggestion) Intent(groups []suggest.Group) intent.Intent {
	return intent.Intent{Kind: intent.MakeGroups, Browser: s.Browser, Run: s.Run, Groups: suggest.Plans(groups)}
}

// SwitchRequest goes to a project.
type SwitchRequest struct {
	Target
	// Name is that of a group, a named window or a stash, or "-" for the project before.
	Name string `json:"name"`
	// Stash says that the stash is meant, even if something that is open has its name.
	Stash  bool `json:"stash,omitempty"`
	DryRun bool `json:"dryRun,omitempty"`
}
