package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// fits decodes a reply that must be within a budget.
func fits[T any](t *testing.T, r reply, budget int) (value T) {
	t.Helper()
	if size := utf8.RuneCountInString(r.text); size > budget {
		t.Fatalf("the reply has %d characters: %.300s", size, r.text)
	}
	bt.Must(t, json.Unmarshal([]byte(r.text), &value))
	return value
}

func TestRepliesKeepToABudgetAndLoseNothing(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "mine")
	words := strings.TrimSpace(strings.Repeat(`東京 "and" back `, 5000))
	w.Page("long", "<meta charset=utf-8><title>long</title><p>"+words+"</p>"+strings.Repeat(`<a href="/x">link</a> `, 600))
	a := start(t, w, "--allow-site", "localhost")
	tab := a.does("open_tab", args{"url": w.Address("long")}).Tab
	text, links := "", 0
	for offset, more := 0, true; more; more = offset > 0 {
		page := fits[struct {
			wire.Page
			NextOffset int
		}](t, a.does("peek", args{"offset": offset}), 20_000)
		text += page.Text
		links += len(page.Links)
		offset = page.NextOffset
	}
	if !strings.HasPrefix(text, words) || links != 600 {
		t.Errorf("the parts have %d bytes and %d links", len(text), links)
	}
	short := a.does("peek", args{"maxChars": 1000})
	fits[any](t, short, 1000)
	short.says(t, "600 links (which start at offset")

	for expression, says := range map[string]string{
		`"é\n".repeat(1e6)`:                                                     "characters of value",
		`Array.from({length: 1e4}, (_, i) => ({i}))`:                            "items of value",
		`Object.fromEntries(Array.from({length: 1e4}, (_, i) => ["k" + i, i]))`: "fields of value",
		`({a: [["x".repeat(1e5)]], b: "y".repeat(1e5), c: 1})`:                  `"c":1`,
	} {
		r := a.does("evaluate", args{"expression": expression})
		fits[any](t, r, 20_000)
		r.says(t, says)
		r.says(t, `"activeTabId"`)
	}
	a.does("evaluate", args{"expression": `"x".repeat(3e4)`, "maxChars": 40_000}).says(t, "xxx", "omitted")

	watch := a.does("watch", args{"source": "console", "tabId": tab}).WatchID
	a.does("evaluate", args{"expression": `for (let i = 0; i < 30; i++) console.log(i + " " + "z".repeat(1000))`})
	for seen := 0; seen < 30; {
		batch := fits[wire.Batch](t, a.does("read_watch", args{"watchId": watch, "waitMs": 5000, "filter": "zzz"}), 20_000)
		if len(batch.Entries) == 0 || !strings.HasPrefix(batch.Entries[0].Text, fmt.Sprint(seen, " ")) {
			t.Fatalf("after %d entries came %.200v", seen, batch)
		}
		seen += len(batch.Entries)
	}

	two := a.does("batch", args{"commands": []args{{"method": "peek"}, {"method": "peek"}}})
	for _, page := range fits[struct{ Results [2]wire.Page }](t, two, 20_000).Results {
		if len(page.Text) < 5000 {
			t.Errorf("one of two pages got %d bytes", len(page.Text))
		}
	}
	a.does("finish", nil)
}

func TestListingInParts(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b c@shop d@shop e@shop")
	a := start(t, w, "--allow", "organize")
	a.does("list_tabs", args{"query": "site:shop.localhost", "limit": 1, "offset": 1}).
		says(t, `"total":3,"omitted":"1 more tab: call again with offset 2"`, w.Address("c@shop"), w.Address("e@shop"))
	a.does("list_tabs", args{"offset": 99}).says(t, `"total":5`, "omitted")
	a.fails(model.Usage, "list_tabs", args{"offset": -1})
	seen := 0
	for offset, more := 0, true; more; more = offset > 0 {
		page := fits[struct {
			wire.AgentView
			NextOffset int
		}](t, a.does("list_tabs", args{"offset": offset, "maxChars": 600}), 600)
		seen += len(page.Others)
		offset = page.NextOffset
	}
	if seen != 5 {
		t.Errorf("the parts have %d tabs", seen)
	}

	plain := start(t, w, "--session", "plain")
	plain.does("list_tabs", args{"query": "site:shop.localhost"}).says(t, `"total":0`)
	w.Run(t, "open", "--session", "plain", w.Address("secret@bank"))
	plain.does("list_tabs", nil).says(t, `"total":1`, "secret")
	plain.does("list_tabs", args{"query": "secret"}).says(t, `"total":0`)
	plain.does("finish", nil)
}

func TestABatchStopsAtTheFirstFailure(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "mine")
	a := start(t, w, "--allow", "all", "--session", "s")
	open := func(name string) args { return args{"method": "open_tab", "params": args{"url": w.Address(name)}} }
	for _, bad := range []args{{"method": "fly"}, {"method": "batch"}, {"method": "close_tab"}} {
		a.fails(model.Usage, "batch", args{"commands": []args{open("never"), bad}}).says(t, "nothing was done: command 2")
	}
	r := a.fails(model.NotOwned, "batch", args{"commands": []args{
		open("one"), {"method": "peek", "params": nil}, {"method": "close_tab", "params": args{"tabId": 7}}, open("never"),
	}})
	r.says(t, "command 3 (close_tab) failed")
	r.says(t, `"done":2`)
	r.says(t, `"text":"one"`)
	if strings.Count(r.text, `"tabs"`) != 1 || len(r.Tabs) != 1 {
		t.Errorf("the tabs should come once: %s", r.text)
	}
	w.Is(t, "mine [s: one]")

	shot := args{"method": "cdp", "params": args{"method": "Page.captureScreenshot"}}
	r = a.does("batch", args{"commands": []args{{"method": "switch_tab", "params": args{"tabId": r.Current}}, shot, {"method": "finish"}}})
	r.says(t, `"tabs":[],"activeTabId":null`, `"data"`)
	if image, ok := r.content[len(r.content)-1].(*mcp.ImageContent); !ok || image.MIMEType != "image/png" {
		t.Errorf("there is no image beside %s", r.text)
	}
	w.Is(t, "mine")
}

func TestSeveralGroupsAreOneStep(t *testing.T) {
	w := bt.Shared(t).ArrangeTopics(t)
	a := start(t, w, "--allow", "organize")
	grouped := func() int { return len(w.Truth(t).Groups) }
	before := grouped()
	groups := fits[struct{ Groups []args }](t, a.does("organize", args{"kind": "suggest"}), 20_000).Groups
	if len(groups) < 2 || grouped() != before {
		t.Fatalf("it suggests %v, and there are %d groups", groups, grouped())
	}
	a.does("organize", args{"kind": "make-groups", "groups": groups})
	if grouped() < before+2 {
		t.Errorf("there are %d groups", grouped())
	}
	a.does("undo", nil)
	if grouped() != before {
		t.Errorf("the undo left %d groups", grouped())
	}
	a.fails(model.Usage, "organize", args{"kind": "make-groups"})
	a.fails(model.Usage, "organize", args{"kind": "make-groups", "groups": []args{{"title": "x", "tabs": []int{1}, "color": "mauve"}}})
}
