package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// holding is the part of every reply about tabs that lists the session's.
type holding struct {
	Tabs    []wire.AgentTab `json:"tabs"`
	Current *model.TabID    `json:"activeTabId"`
}

// holding lists the session's tabs after a call, which may have changed them.
func (s *server) holding(ctx context.Context) holding {
	view, _ := s.hub.Act(ctx, wire.Act{Verb: wire.HeldTabs}) // The call's own result matters more.
	return holding{view.Tabs, view.Current}
}

type (
	peeked struct {
		wire.Page
		holding
	}
	evaluated struct {
		wire.Evaluation
		holding
	}
	called struct {
		Result json.RawMessage `json:"result"`
		holding
	}
	described struct {
		apiref.Member
		Browsers []wire.Presence `json:"browsers,omitempty"`
	}
)

func (s *server) pageTools() {
	add(s, "peek", reads, "Read a tab's title, URL, text, headings and links, without showing it.", func(ctx context.Context, in oneTab) (peeked, error) {
		page, err := s.hub.Peek(ctx, in.Tab)
		return peeked{page, s.holding(ctx)}, err
	})
	add(s, "evaluate", acts, "Run JavaScript in a tab's page and return its value, awaiting a promise. Popups that it opens are the session's.",
		func(ctx context.Context, in struct {
			oneTab
			Expression string `json:"expression"`
		}) (evaluated, error) {
			result, err := s.hub.Eval(ctx, in.Tab, in.Expression)
			return evaluated{result, s.holding(ctx)}, err
		})
}

func (s *server) rawTools() {
	add(s, "call", acts, "Make any chrome.* extension call. It cannot be undone.", func(ctx context.Context, in struct {
		Method string `json:"method" jsonschema:"such as tabs.query"`
		Args   []any  `json:"args,omitempty" jsonschema:"its positional arguments"`
	}) (called, error) {
		result, err := s.hub.Call(ctx, in.Method, in.Args...)
		return called{result, s.holding(ctx)}, err
	})
	add(s, "cdp", acts, "Send one DevTools protocol command to a tab.", func(ctx context.Context, in struct {
		oneTab
		Method string         `json:"method" jsonschema:"such as Page.captureScreenshot"`
		Params map[string]any `json:"params,omitempty"`
	}) (called, error) {
		result, err := s.hub.CDP(ctx, in.Tab, in.Method, in.Params)
		return called{result, s.holding(ctx)}, err
	})
	add(s, "describe", reads, "Give the reference for a chrome.* method or event.", func(ctx context.Context, in struct {
		Method string `json:"method"`
	}) (described, error) {
		member, known := apiref.Lookup(in.Method)
		if !known {
			return described{}, model.Errorf(model.Usage, "the reference has no %.80q: %s", in.Method, apiref.Advice(in.Method))
		}
		browsers, _ := s.hub.Presence(ctx, in.Method) // The reference stands without a browser.
		return described{member, browsers}, nil
	})
}
