package mcpserver

import (
	"context"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

const (
	loadTime   = 30 * time.Second
	maxResults = 30
)

type oneTab struct {
	Tab model.TabID `json:"tabId" jsonschema:"the id of a tab"`
}

// addAct offers a tool that is one act of the agent, and so answers with its tabs.
func addAct[In any](s *server, name string, readOnly access, about string, parse func(In) (wire.Act, error)) {
	add(s, name, readOnly, about, func(ctx context.Context, in In) (wire.AgentView, error) {
		act, err := parse(in)
		if err != nil {
			return wire.AgentView{}, err
		}
		return s.hub.Act(ctx, act)
	})
}

func onTab(verb wire.Verb) func(oneTab) (wire.Act, error) {
	return func(in oneTab) (wire.Act, error) { return wire.Act{Verb: verb, Tab: in.Tab}, nil }
}

func (s *server) tabTools() {
	addAct(s, "list_tabs", reads, "List the session's tabs and its current one. If you may organize, otherTabs lists the rest.",
		func(struct{}) (wire.Act, error) { return wire.Act{Verb: wire.ListTabs}, nil })
	add(s, "find_tabs", reads, "Search the tabs that you may list, best first. text:WORD searches the pages that you may read.",
		func(ctx context.Context, in struct {
			Query string `json:"query"`
		}) (wire.Found, error) {
			return s.hub.Find(ctx, wire.Search{Query: in.Query, Limit: maxResults})
		})
	addAct(s, "open_tab", acts, "Open a tab of the session's own and make it current. For a site that is not allowed yet, this asks the person and waits for their answer.",
		func(in struct {
			URL       string `json:"url,omitempty" jsonschema:"an http(s) URL; a blank tab without one"`
			Activate  bool   `json:"activate,omitempty" jsonschema:"show it to the person; by default it opens muted in the background"`
			WaitUntil string `json:"waitUntil,omitempty" jsonschema:"load (the default) or none"`
		}) (wire.Act, error) {
			wait, known := map[string]time.Duration{"": loadTime, "load": loadTime, "domcontentloaded": loadTime, "none": 0}[in.WaitUntil]
			if !known {
				return wire.Act{}, model.Errorf(model.Usage, `waitUntil is "load" or "none"`)
			}
			return wire.Act{Verb: wire.OpenTab, URL: in.URL, Activate: in.Activate, Wait: wait}, nil
		})
	addAct(s, "switch_tab", acts, "Make one of the session's tabs current, and bring it to the front of its window.", onTab(wire.SwitchTab))
	addAct(s, "close_tab", acts, "Close a tab that the session opened. A lent tab cannot be closed.", onTab(wire.CloseTab))
	addAct(s, "release_tab", acts, "Give a tab to the person, open. A lent tab goes back where it came from.", onTab(wire.ReleaseTab))
	addAct(s, "request_tab", acts, "Ask the person to lend one of their tabs, and wait until they do or refuse. Lending a tab allows its site.",
		func(in struct {
			Reason string `json:"reason" jsonschema:"which tab you need and why; the person reads this"`
		}) (wire.Act, error) {
			if strings.TrimSpace(in.Reason) == "" {
				return wire.Act{}, model.Errorf(model.Usage, "give the person a reason")
			}
			return wire.Act{Verb: wire.RequestTab, Text: in.Reason}, nil
		})
	addAct(s, "name_session", acts, "Name the session after its task. The name is the title of its tab group.",
		func(in struct {
			Name string `json:"name"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.NameSession, Text: in.Name}, nil
		})
	addAct(s, "finish", acts, "End the session: close its own tabs but those kept, give back the lent ones, and close its watches.",
		func(in struct {
			Keep []model.TabID `json:"keep,omitempty" jsonschema:"ids of tabs to leave open for the person"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.FinishWork, Keep: in.Keep}, nil
		})
}

type arrangement struct {
	Kind      intent.Kind   `json:"kind" jsonschema:"group, ungroup, set, move, merge, pin, unpin, mute, unmute, sort or group-by-site"`
	Tabs      []model.TabID `json:"tabs,omitempty" jsonschema:"the ids of the tabs to act on"`
	Query     string        `json:"query,omitempty" jsonschema:"or the tabs that match, such as: site:example.com is:ungrouped older:3d word"`
	Group     string        `json:"group,omitempty" jsonschema:"or the tabs of this group, by id or title; for set, the group to change"`
	Window    string        `json:"window,omitempty" jsonschema:"or the tabs of this window, by id or name; for set, the window to name"`
	To        string        `json:"to,omitempty" jsonschema:"for move and merge, the window to go to, or new"`
	Into      string        `json:"into,omitempty" jsonschema:"for group and move, the group to join"`
	Index     *int          `json:"index,omitempty" jsonschema:"for move, where the first tab ends up"`
	Title     *string       `json:"title,omitempty" jsonschema:"for group and set"`
	Color     string        `json:"color,omitempty" jsonschema:"grey, blue, red, yellow, green, pink, purple, cyan or orange"`
	Collapsed *bool         `json:"collapsed,omitempty" jsonschema:"for set"`
	By        string        `json:"by,omitempty" jsonschema:"for sort: site, title or recent"`
	DryRun    bool          `json:"dryRun,omitempty" jsonschema:"only return the plan"`
}

func (s *server) organizeTools() {
	addAct(s, "organize", acts, "Arrange any of the browser's tabs, in one step that can be undone. It never opens or closes a tab.",
		func(in arrangement) (wire.Act, error) {
			return wire.Act{Verb: wire.Arrange, Intent: intent.Intent{
				Kind: in.Kind, Tabs: in.Tabs, Query: in.Query, Group: in.Group, Window: in.Window, To: in.To, Into: in.Into,
				Index: in.Index, Title: in.Title, Color: in.Color, Collapsed: in.Collapsed, By: in.By, DryRun: in.DryRun,
			}}, nil
		})
	addAct(s, "undo", acts, "Undo your latest organize, unless someone else has made a change since.",
		func(struct{}) (wire.Act, error) {
			return wire.Act{Verb: wire.Arrange, Intent: intent.Intent{Kind: intent.Undo}}, nil
		})
}
