package bench

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (s stage) goClient(b *testing.B) {
	ctx, tab := b.Context(), s.loose(b)[:1]
	checked := func(work func() (ok bool, err error)) func() time.Duration {
		return func() time.Duration {
			var ok bool
			var err error
			took := timed(func() { ok, err = work() })
			if err != nil || !ok {
				b.Fatalf("a wrong result: %v", err)
			}
			return took
		}
	}
	do := func(in intent.Intent) func() time.Duration {
		return checked(func() (bool, error) { o, err := s.Client.Do(ctx, in, nil); return o.Changed, err })
	}
	t := sample(51,
		checked(func() (bool, error) { r, err := s.Client.Call(ctx, "runtime.getPlatformInfo"); return len(r) > 2, err }),
		checked(func() (bool, error) { tabs, err := s.Client.Tabs(ctx, ""); return len(tabs) == s.size, err }),
		checked(func() (bool, error) { page, err := s.Client.Peek(ctx, s.live); return page.Title != "", err }),
		checked(func() (bool, error) { r, err := s.Client.Eval(ctx, s.live, "6*7"); return string(r.Value) == "42", err }))
	t = append(t, sample(11, do(intent.Intent{Kind: intent.Pin, Tabs: tab}), do(intent.Intent{Kind: intent.Undo}))...)
	for i, name := range []string{"Call", "Tabs", "Peek", "Eval", "Do (pin)", "Do (undo)"} {
		row(s.name("Go client "+name), ms(t[i].median()), "")
	}

	const events = 20_000
	watch, err := s.Client.Watch(ctx, bridge.WatchSpec{Events: []string{"storage.session.onChanged"}, Buffer: events})
	browsertest.Must(b, err)
	took := timed(func() {
		s.Chrome(b, nil, `(async () => { // Not awaited, so that reading goes on meanwhile.
			for (let i = 0; i < %s; i++) {
				const stored = chrome.storage.session.set({bench: i});
				if (i %% 200 === 0) await stored;
			}
		})()`, events)
		for read := 0; read < events; {
			batch, err := watch.Read(ctx, bridge.ReadOptions{Wait: time.Second})
			if read += len(batch.Entries); err != nil || batch.Dropped > 0 {
				b.Fatalf("%d dropped: %v", batch.Dropped, err)
			}
		}
	})
	browsertest.Must(b, watch.Close(ctx))
	row(s.name("watch throughput, from Chrome to the Go client"), fmt.Sprintf("%.0f/s", events/took.Seconds()), "none dropped")
}

func (s stage) mcp(b *testing.B) {
	var agent *mcp.ClientSession
	started := timed(func() {
		var err error
		agent, err = mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: s.Command("mcp", "--allow", "organize", "--allow-site", "localhost")}, nil)
		browsertest.Must(b, err)
	})
	defer agent.Close()
	row(s.name("MCP start"), ms(started), "")
	var last struct{ ActiveTabID model.TabID }
	tool := func(name, want string, args func() map[string]any) func() time.Duration {
		return func() time.Duration {
			var result *mcp.CallToolResult
			var err error
			took := timed(func() { result, err = agent.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: args()}) })
			browsertest.Must(b, err)
			text := result.Content[0].(*mcp.TextContent).Text
			if result.IsError || !strings.Contains(text, want) {
				b.Fatalf("%s answered %.300s", name, text)
			}
			_ = json.Unmarshal([]byte(text), &last) // Not every answer is about tabs.
			return took
		}
	}
	onTab := func() map[string]any { return map[string]any{"tabId": last.ActiveTabID} }
	t := sample(11,
		tool("open_tab", "agent", func() map[string]any { return map[string]any{"url": s.Address("agent"), "waitUntil": "load"} }),
		tool("list_tabs", fmt.Sprint(s.live), func() map[string]any { return map[string]any{"maxChars": 1 << 24} }),
		tool("peek", "agent", onTab),
		tool("evaluate", "42", func() map[string]any { return map[string]any{"tabId": last.ActiveTabID, "expression": "6*7"} }),
		tool("switch_tab", "agent", onTab), tool("close_tab", "tabs", onTab))
	for i, name := range []string{"open_tab", "list_tabs", "peek", "evaluate", "switch_tab", "close_tab"} {
		row(s.name("MCP "+name), ms(t[i].median()), "")
	}
}
