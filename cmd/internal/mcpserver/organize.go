package mcpserver

import (
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// suggestKind asks for groups, and is no intent.
const suggestKind = "suggest"

type arrangement struct {
	Kind      intent.Kind        `json:"kind" jsonschema:"group, ungroup, set, move, merge, pin, unpin, mute, unmute, sort, group-by-site, make-groups, or suggest, which only proposes groups by topic"`
	Tabs      []model.TabID      `json:"tabs,omitempty" jsonschema:"the ids of the tabs to act on"`
	Query     string             `json:"query,omitempty" jsonschema:"or the tabs that match, such as: site:example.com is:ungrouped older:3d word"`
	Group     string             `json:"group,omitempty" jsonschema:"or the tabs of this group, by id or title; for set, the group to change"`
	Window    string             `json:"window,omitempty" jsonschema:"or the tabs of this window, by id or name; for set, the window to name"`
	To        string             `json:"to,omitempty" jsonschema:"for move and merge, the window to go to, or new"`
	Into      string             `json:"into,omitempty" jsonschema:"for group and move, the group to join"`
	Index     *int               `json:"index,omitempty" jsonschema:"for move, where the first tab ends up"`
	Title     *string            `json:"title,omitempty" jsonschema:"for group and set"`
	Color     string             `json:"color,omitempty" jsonschema:"grey, blue, red, yellow, green, pink, purple, cyan or orange"`
	Collapsed *bool              `json:"collapsed,omitempty" jsonschema:"for set"`
	By        string             `json:"by,omitempty" jsonschema:"for sort: site, title or recent"`
	Groups    []intent.GroupPlan `json:"groups,omitempty" jsonschema:"for make-groups: several groups of ungrouped tabs, as suggest gives them"`
	DryRun    bool               `json:"dryRun,omitempty" jsonschema:"only return the plan"`
}

func (in arrangement) act() (wire.Act, error) {
	act := wire.Act{Verb: wire.Arrange, Intent: intent.Intent{
		Kind: in.Kind, Tabs: in.Tabs, Query: in.Query, Group: in.Group, Window: in.Window, To: in.To, Into: in.Into,
		Index: in.Index, Title: in.Title, Color: in.Color, Collapsed: in.Collapsed, By: in.By, Groups: in.Groups,
		DryRun: in.DryRun,
	}}
	if in.Kind == suggestKind {
		act.Verb = wire.SuggestGroups
	}
	if (in.Kind == intent.MakeGroups) != (len(in.Groups) > 0) {
		return act, model.Errorf(model.Usage, "groups goes with the kind make-groups, and each needs the other")
	}
	for _, g := range in.Groups {
		if _, err := model.ParseColor(string(g.Color)); g.Color != "" && err != nil {
			return act, err
		}
	}
	return act, nil
}

func (s *server) organizeTools() {
	addAct(s, "organize", acts, "Arrange any of the browser's tabs, in one step that can be undone. It never opens or closes a tab.",
		arrangement.act)
	addAct(s, "undo", acts, "Undo your latest organize, unless someone else has made a change since.",
		func(struct{}) (wire.Act, error) {
			return wire.Act{Verb: wire.Arrange, Intent: intent.Intent{Kind: intent.Undo}}, nil
		})
}
