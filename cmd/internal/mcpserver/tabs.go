package mcpserver

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	loadTime   = 30 * time.Second
	maxResults = 30
)

type oneTab struct {
	Tab model.TabID `json:"tabId"`
}

// addAct offers a tool that is one act of the agent, and so answers with its tabs.
func addAct[In any](s *server, name string, changes access, about string, parse func(In) (wire.Act, error)) {
	add(s, name, changes, about, func(ctx context.Context, in In) (wire.AgentView, error) {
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
	add(s, "list_tabs", reads, "List the session's tabs, and otherTabs if you may organize.", s.listTabs)
	add(s, "find_tabs", reads, "Search tabs, best first. text:WORD searches their pages.",
		func(ctx context.Context, in struct {
			Query string `json:"query"`
		}) (wire.Found, error) {
			return s.hub.Find(ctx, wire.Search{Query: in.Query, Limit: maxResults})
		})
	addAct(s, "open_tab", adds, "Open a tab; only the first, or a shown one, becomes current. Asks the person for a new site.",
		func(in struct {
			URL       string `json:"url,omitempty"`
			Activate  bool   `json:"activate,omitempty" jsonschema:"show it"`
			WaitUntil string `json:"waitUntil,omitempty" jsonschema:"load, domcontentloaded or none"`
		}) (wire.Act, error) {
			wait, known := map[string]time.Duration{"": loadTime, "load": loadTime, "domcontentloaded": loadTime, "none": 0}[in.WaitUntil]
			if !known {
				return wire.Act{}, model.Errorf(model.Usage, `waitUntil is "load", "domcontentloaded" or "none"`)
			}
			return wire.Act{Verb: wire.OpenTab, URL: in.URL, Activate: in.Activate, Wait: wait, Parsed: in.WaitUntil == "domcontentloaded"}, nil
		})
	addAct(s, "switch_tab", adds, "Make a tab current, and show it.", onTab(wire.SwitchTab))
	addAct(s, "close_tab", acts, "Close a tab that you opened.", onTab(wire.CloseTab))
	addAct(s, "release_tab", adds, "Give a tab to the person.", onTab(wire.ReleaseTab))
	addAct(s, "request_tab", adds, "Ask the person to lend one of their tabs.",
		func(in struct {
			Reason string `json:"reason" jsonschema:"which and why"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.RequestTab, Text: in.Reason}, needReason(in.Reason)
		})
	addAct(s, "request_site", adds, "Ask the person to allow a host.",
		func(in struct {
			Site   string `json:"site"`
			Reason string `json:"reason"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.RequestSite, URL: in.Site, Text: in.Reason}, needReason(in.Reason)
		})
	addAct(s, "name_session", adds, "Name the session and its tab group.",
		func(in struct {
			Name string `json:"name"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.NameSession, Text: in.Name}, nil
		})
	addAct(s, "finish", acts, "End the session: close its tabs but those in keep, and give back lent ones.",
		func(in struct {
			Keep []model.TabID `json:"keep,omitempty"`
		}) (wire.Act, error) {
			return wire.Act{Verb: wire.FinishWork, Keep: in.Keep}, nil
		})
}

func needReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return model.Errorf(model.Usage, "give the person a reason")
	}
	return nil
}

type listing struct {
	Query  string `json:"query,omitempty" jsonschema:"such as: site:a.com word"`
	Limit  uint   `json:"limit,omitempty"`
	Offset uint   `json:"offset,omitempty"`
}

type listed struct {
	wire.AgentView
	Total int `json:"total"`
	rest
}

// listTabs counts the session's tabs and then the others as one list.
func (s *server) listTabs(ctx context.Context, in listing) (listed, error) {
	view, err := s.hub.Act(ctx, wire.Act{Verb: wire.ListTabs, Text: in.Query})
	if err != nil {
		return listed{}, err
	}
	total := len(view.Tabs) + len(view.Others)
	start := int(min(in.Offset, uint(total)))
	count := int(min(cmp.Or(in.Limit, uint(total)), uint(total-start)))
	return mostThatFit(ctx, count, func(n int) listed {
		end := start + n
		out := listed{AgentView: view, Total: total}
		out.Tabs = within(view.Tabs, 0, start, end)
		out.Others = within(view.Others, len(view.Tabs), start, end)
		if end < total {
			out.rest = restOf(model.Count(total-end, "more tab"), end)
		}
		return out
	}), nil
}
