package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// holding is the part of every reply about tabs that lists the session's.
type holding struct {
	Tabs    []wire.AgentTab `json:"tabs"`
	Current *model.TabID    `json:"activeTabId"`
	// MoreTabs counts those that a reply had no room for.
	MoreTabs int `json:"moreTabs,omitempty"`
}

// holding lists the session's tabs after a call, which may have changed them.
func (s *server) holding(ctx context.Context) holding {
	view, _ := s.hub.Act(ctx, wire.Act{Verb: wire.HeldTabs}) // The call's own result matters more.
	return holding{Tabs: view.Tabs, Current: view.Current}
}

type (
	peeked struct {
		wire.Page
		rest
		holding
	}
	evaluated struct {
		wire.Evaluation
		holding
	}
	called struct {
		Result json.RawMessage `json:"result"`
		holding
		pictures
	}
	described struct {
		apiref.Member
		Browsers []wire.Presence `json:"browsers,omitempty"`
	}
)

// tabOrCurrent is the argument of a tool that works in the session's current tab unless it is given another.
type tabOrCurrent struct {
	Tab model.TabID `json:"tabId,omitempty"`
}

func (s *server) tabOf(ctx context.Context, in tabOrCurrent) (model.TabID, error) {
	if in.Tab != 0 {
		return in.Tab, nil
	}
	view, err := s.hub.Act(ctx, wire.Act{Verb: wire.HeldTabs})
	if err != nil || view.Current == nil {
		return 0, cmp.Or(err, model.Errorf(model.Usage, "the session has no tab yet: open_tab or request_tab gets one"))
	}
	return *view.Current, nil
}

func (s *server) pageTools() {
	add(s, "peek", reads, "Read a page's text, headings and links.", s.peek)
	add(s, "evaluate", acts, "Run JavaScript in a page and return its awaited value.",
		func(ctx context.Context, in struct {
			tabOrCurrent
			Expression string `json:"expression"`
		}) (evaluated, error) {
			tab, err := s.tabOf(ctx, in.tabOrCurrent)
			if err != nil {
				return evaluated{}, err
			}
			result, err := s.hub.Eval(ctx, tab, in.Expression)
			return evaluated{result, s.holding(ctx)}, err
		})
}

type peekArgs struct {
	tabOrCurrent
	part
}

// peek counts the characters of the text, then the headings and then the links as one list.
func (s *server) peek(ctx context.Context, in peekArgs) (peeked, error) {
	tab, err := s.tabOf(ctx, in.tabOrCurrent)
	if err != nil {
		return peeked{}, err
	}
	page, err := s.hub.Peek(ctx, tab)
	if err != nil {
		return peeked{}, err
	}
	held := s.holding(ctx)
	text := []rune(page.Text)
	firstLink := len(text) + len(page.Headings)
	total := firstLink + len(page.Links)
	start := int(min(in.Offset, uint(total)))
	first := func(n int) peeked {
		end := start + n
		out := peeked{Page: page}
		out.Text = string(within(text, 0, start, end))
		out.Headings = within(page.Headings, len(text), start, end)
		out.Links = within(page.Links, firstLink, start, end)
		if end < total {
			out.rest = restOf(fmt.Sprintf("%d characters of text, %d headings and %d links (which start at offset %d)",
				len(within(text, 0, end, total)), len(within(page.Headings, len(text), end, total)),
				len(within(page.Links, firstLink, end, total)), firstLink), end)
		}
		out.holding = held
		return out
	}
	// However many tabs the session holds, they leave half of the budget to the page.
	for len(held.Tabs) > 0 && size(mustEncode(held)) > budgetOf(ctx)/2 {
		held.Tabs = held.Tabs[:len(held.Tabs)-1]
		held.MoreTabs++
	}
	return mostThatFit(ctx, total-start, first), nil
}

// withScreenshot moves the image of a DevTools screenshot out of a result.
func withScreenshot(out called) called {
	fields := fieldsOf(out.Result)
	var data []byte
	if json.Unmarshal(fields.take("data"), &data) != nil {
		return out
	}
	if kind := http.DetectContentType(data); strings.HasPrefix(kind, "image/") {
		out.Result = fields.encode()
		out.pictures = picture(kind, data)
	}
	return out
}

func (s *server) rawTools() {
	add(s, "call", acts, "Make any chrome.* extension call. It cannot be undone.", func(ctx context.Context, in struct {
		Method string `json:"method" jsonschema:"such as tabs.query"`
		Args   []any  `json:"args,omitempty" jsonschema:"its positional arguments"`
	}) (called, error) {
		result, err := s.hub.Call(ctx, in.Method, in.Args...)
		return called{Result: result, holding: s.holding(ctx)}, err
	})
	add(s, "cdp", acts, "Send one DevTools protocol command to a tab.", func(ctx context.Context, in struct {
		tabOrCurrent
		Method string         `json:"method" jsonschema:"such as Page.captureScreenshot"`
		Params map[string]any `json:"params,omitempty"`
	}) (called, error) {
		tab, err := s.tabOf(ctx, in.tabOrCurrent)
		if err != nil {
			return called{}, err
		}
		result, err := s.hub.CDP(ctx, tab, in.Method, in.Params)
		out := called{Result: result, holding: s.holding(ctx)}
		if in.Method == "Page.captureScreenshot" {
			out = withScreenshot(out)
		}
		return out, err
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
