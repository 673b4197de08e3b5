package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func TestMain(m *testing.M) { bt.Main(m) }

type args = map[string]any

// agent is an MCP client of a `tabtiller mcp` of its own.
type agent struct {
	*mcp.ClientSession
	t     *testing.T
	cmd   *exec.Cmd
	stdin io.Closer
}

type reply struct {
	Tab     model.TabID  `json:"tabId"`
	Current *model.TabID `json:"activeTabId"`
	Tabs    []wire.AgentTab
	Error   model.Error
	WatchID string
	text    string
	content []mcp.Content
}

func start(t *testing.T, w *bt.World, flags ...any) *agent {
	cmd := w.Command(append([]any{"mcp"}, flags...)...)
	in, err := cmd.StdinPipe()
	bt.Must(t, err)
	out, err := cmd.StdoutPipe()
	bt.Must(t, err)
	cmd.Stderr = os.Stderr
	bt.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(bt.Context(t), &mcp.IOTransport{Reader: out, Writer: in}, nil)
	bt.Must(t, err)
	return &agent{session, t, cmd, in}
}

// begin starts a call that may wait for the person, and returns the wait for its reply.
func (a *agent) begin(tool string, in args) func(model.Code) reply {
	return a.beginWithin(bt.Patience, tool, in)
}

func (a *agent) beginWithin(limit time.Duration, tool string, in args) func(model.Code) reply {
	var result *mcp.CallToolResult
	done := make(chan error, 1)
	ctx, stop := context.WithTimeout(a.t.Context(), limit)
	go func() {
		defer stop()
		var err error
		result, err = a.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: in})
		done <- err
	}()
	return func(code model.Code) (r reply) {
		a.t.Helper()
		bt.Must(a.t, <-done)
		r.content = result.Content
		r.text = result.Content[0].(*mcp.TextContent).Text
		if err := json.Unmarshal([]byte(r.text), &r); err != nil || r.Error.Code != code || result.IsError != (code != "") {
			a.t.Fatalf("%s %v should end with %q: %s", tool, in, code, r.text)
		}
		return r
	}
}

func (a *agent) does(tool string, in args) reply {
	a.t.Helper()
	return a.begin(tool, in)("")
}

func (a *agent) fails(code model.Code, tool string, in args) reply {
	a.t.Helper()
	return a.begin(tool, in)(code)
}

func (r reply) says(t *testing.T, text string, never ...string) {
	t.Helper()
	if !strings.Contains(r.text, text) || slices.ContainsFunc(never, func(secret string) bool { return strings.Contains(r.text, secret) }) {
		t.Errorf("the reply should have %q and none of %q: %s", text, never, r.text)
	}
}

// notes waits until the notes that a follower gets pass a test.
func notes(t *testing.T, w *bt.World, pass func(model.Notes) bool) (n model.Notes) {
	t.Helper()
	bt.Eventually(t, func() error {
		state, err := w.Client.State(bt.Context(t))
		if err != nil {
			return err
		}
		if n = state.Browsers[0].Notes; !pass(n) {
			return fmt.Errorf("the notes are %+v", n)
		}
		return nil
	})
	return n
}

func TestTwoAgentsAreBlind(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*private")
	one, two := start(t, w, "--allow-site", "localhost"), start(t, w, "--allow-site", "localhost", "--session", "two")
	watch := one.does("watch", nil).WatchID
	first, second := one.begin("open_tab", args{"url": w.Address("alpha")}), two.begin("open_tab", args{"url": w.Address("beta")})
	alpha, beta, private := first("").Tab, second("").Tab, w.ID(t, "private")
	one.does("name_session", args{"name": "one"})
	one.fails(model.Usage, "name_session", args{"name": "two"})
	one.fails(model.Usage, "name_session", args{"name": "main"})
	w.Run(t, "reload", private, beta)
	w.Loaded(t)

	one.does("list_tabs", nil).says(t, fmt.Sprint(`"activeTabId":`, alpha), "beta", "private")
	two.does("peek", args{"tabId": beta}).says(t, `"text":"beta"`, "alpha", "private")
	one.does("read_watch", args{"watchId": watch}).says(t, "tabs.onCreated", "beta", "private", fmt.Sprint(`"tabId":`, beta))
	for _, id := range []model.TabID{beta, private, 7} {
		for _, tool := range []string{"peek", "switch_tab", "close_tab", "release_tab"} {
			one.fails(model.NotOwned, tool, args{"tabId": id}).says(t, "does not hold", "beta", "private")
		}
		one.fails(model.NotOwned, "evaluate", args{"tabId": id, "expression": "document.title"})
		one.fails(model.NotOwned, "watch", args{"source": "console", "tabId": id})
		one.fails(model.NotOwned, "finish", args{"keep": []model.TabID{id}})
	}
	one.fails(model.NotOwned, "watch", args{"events": []string{"webNavigation.onCommitted"}})
	one.fails(model.NotOwned, "watch", args{"source": "cdp", "tabId": alpha})

	popup := one.does("evaluate", args{"tabId": alpha, "expression": "void open('/popup')"}).Current
	one.does("switch_tab", args{"tabId": alpha}).says(t, fmt.Sprint(`"activeTabId":`, alpha))
	one.does("close_tab", args{"tabId": alpha}).says(t, fmt.Sprint(`"activeTabId":`, *popup))
	one.fails(model.TabNotFound, "peek", args{"tabId": alpha})
	one.does("finish", nil).says(t, `"tabs":[],"activeTabId":null`)
	one.does("read_watch", args{"watchId": watch}).says(t, `"closed":true`)
	w.Is(t, "private [two: beta]")

	// An agent finds its session again under a new hub, with the same limits.
	w.Run(t, "session", "rename", "two", "renamed")
	w.KillHub(t)
	notes(t, w, func(n model.Notes) bool { return n.Sessions["renamed"].Attended })
	two.does("list_tabs", nil).says(t, "beta", "private")
	two.fails(model.NotOwned, "peek", args{"tabId": private})
	bt.Must(t, two.cmd.Process.Kill())
	notes(t, w, func(n model.Notes) bool { return n.Sessions["renamed"].LeftOver() })
	w.Fails(t, 0, "renamed\tleft over\t1", "session", "list")
	w.Run(t, "session", "finish", "renamed")
	w.Is(t, "private")
}

func TestSitesNeedThePerson(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*mail@bank")
	a := start(t, w, "--allow-site", "localhost", "--session", "s")
	for _, address := range []string{"file:///", "chrome://version", "data:text/html,x", "view-source:" + w.Address("x")} {
		a.fails(model.SiteNotAllowed, "open_tab", args{"url": address})
	}
	w.Handle("away", func(rw http.ResponseWriter, r *http.Request) {
		http.Redirect(rw, r, w.Address("secret@bank"), http.StatusFound)
	})
	watch := a.does("watch", nil).WatchID
	away := a.does("open_tab", args{"url": w.Address("away")})
	away.says(t, `"siteAllowed":false`, "secret")
	a.fails(model.SiteNotAllowed, "peek", args{"tabId": away.Tab}).says(t, "bank.localhost", "secret")
	a.fails(model.SiteNotAllowed, "evaluate", args{"tabId": away.Tab, "expression": "1"})
	a.does("read_watch", args{"watchId": watch}).says(t, "/away", "secret")
	a.does("close_tab", args{"tabId": away.Tab})

	asked := func(n model.Notes) bool { return len(n.Prompts) == 1 }
	wait := a.begin("open_tab", args{"url": w.Address("x@no")})
	bt.Must(t, w.Client.Answer(bt.Context(t), notes(t, w, asked).Prompts[0].ID, false))
	wait(model.SiteNotAllowed)
	a.fails(model.SiteNotAllowed, "open_tab", args{"url": w.Address("x@no")})
	wait = a.begin("open_tab", args{"url": w.Address("y@yes")})
	bt.Eventually(t, func() error {
		const click = "document.getElementById('allow').disabled ? '' : (setTimeout(() => document.getElementById('allow').click(), 50), document.body.innerText)"
		if text := w.OnAskPage(t, click); !strings.Contains(text, "“s” use yes.localhost?") {
			return fmt.Errorf("the page says %q", text)
		}
		return nil
	})
	yes := wait("").Tab
	a.does("peek", args{"tabId": yes})
	w.Is(t, "*mail@bank [s: y@yes]")

	wait = a.begin("request_tab", args{"reason": "the invoice"})
	adoption := notes(t, w, func(n model.Notes) bool { return len(n.Adoptions) == 1 && n.Adoptions[0].Anchor != 0 }).Adoptions[0]
	if adoption.Reason != "the invoice" || !strings.Contains(adoption.Asker, "agent") {
		t.Errorf("followers are told %+v", adoption)
	}
	// A popup from the session's own page lands in the group, and is no loan.
	w.Run(t, "eval", yes, fmt.Sprintf("void open(%q)", w.Address("popup@other")))
	w.Loaded(t)
	mail := w.ID(t, "mail@bank")
	w.Chrome(t, nil, "await chrome.tabs.group({groupId: %s, tabIds: %s})", adoption.Group, mail)
	if lent := wait(""); lent.Tab != mail {
		t.Errorf("the loan is %s", lent.text)
	}
	a.does("evaluate", args{"tabId": mail, "expression": "document.title"}).says(t, `"value":"mail"`)
	a.fails(model.NotOwned, "close_tab", args{"tabId": mail})
	w.Chrome(t, nil, "await chrome.tabs.update(%s, {url: %s})", mail, w.Address("moved@other"))
	w.Loaded(t)
	a.fails(model.SiteNotAllowed, "peek", args{"tabId": mail})
	a.does("release_tab", args{"tabId": mail})
	a.fails(model.NotOwned, "peek", args{"tabId": mail})
	a.does("finish", nil)
	w.Is(t, "moved@other")

	a.begin("request_tab", args{"reason": "never answered"})
	notes(t, w, func(n model.Notes) bool { return len(n.Adoptions) == 1 && n.Adoptions[0].Anchor != 0 })
	bt.Must(t, a.stdin.Close())
	notes(t, w, func(n model.Notes) bool { return len(n.Adoptions)+len(n.Sessions) == 0 })
	bt.Must(t, a.cmd.Wait())
	w.Is(t, "moved@other")
}

func TestLevels(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b")
	a, b := w.ID(t, "a"), w.ID(t, "b")
	organizer, all := start(t, w, "--allow", "organize"), start(t, w, "--allow", "all")
	for agent, count := range map[*agent]int{start(t, w): 26, organizer: 28, all: 31} {
		if tools, err := agent.ListTools(bt.Context(t), nil); err != nil || len(tools.Tools) != count {
			t.Errorf("there should be %d tools: %v, %v", count, tools, err)
		}
	}
	organizer.does("list_tabs", nil).says(t, w.Address("b"))
	organizer.fails(model.NotOwned, "peek", args{"tabId": a})
	organizer.fails(model.SiteNotAllowed, "open_tab", args{"url": "file:///"})
	organizer.fails(model.Usage, "organize", args{"kind": "close", "tabs": []model.TabID{a}})
	w.Run(t, "pin", a)
	organizer.does("organize", args{"kind": "group", "tabs": []model.TabID{b}, "title": "G"})
	w.Is(t, "^a [G: b]")
	organizer.does("undo", nil)
	organizer.fails(model.NotOwned, "undo", nil)
	w.Is(t, "^a b")

	wait := organizer.begin("request_tab", args{"reason": "any"})
	adoption := notes(t, w, func(n model.Notes) bool { return len(n.Adoptions) == 1 && n.Adoptions[0].Anchor != 0 }).Adoptions[0]
	organizer.fails(model.Failed, "organize", args{"kind": "group", "tabs": []model.TabID{b}, "into": fmt.Sprint(adoption.Group)})
	bt.Must(t, w.Client.CancelAdoption(bt.Context(t), adoption.ID))
	wait(model.Cancelled)

	all.does("peek", args{"tabId": a}).says(t, `"text":"a"`)
	all.does("cdp", args{"tabId": a, "method": "Runtime.evaluate", "params": args{"expression": "6*7"}}).says(t, `"value":42`)
	all.does("describe", args{"method": "tabs.query"}).says(t, "queryInfo")
	if made := all.does("call", args{"method": "tabs.create", "args": []any{args{"url": w.Address("c")}}}); len(made.Tabs) != 1 {
		t.Errorf("the session should hold the tab: %s", made.text)
	}
	all.does("finish", nil)
	w.Is(t, "^a b")
}

// The limits are the hub's, whatever program speaks to it.
func TestHubRefusesAnAgentAllElse(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	w.Run(t, "adopt", w.ID(t, "a"), "--session", "theirs")
	defer w.Run(t, "session", "finish", "theirs")
	client, ctx := w.Client.NewAgent(wire.Agent{ID: "raw", Session: "raw", Level: wire.Organize}), bt.Context(t)
	defer client.Close()
	failure := func(_ any, err error) error { return err }
	for i, err := range []error{
		failure(client.State(ctx)), failure(client.Next(ctx, true)), failure(client.History(ctx)), failure(client.Sessions(ctx)),
		failure(client.Call(ctx, "tabs.query", args{})), failure(client.CDP(ctx, w.ID(t, "a"), "Page.reload", nil)),
		failure(client.Adopt(ctx, bridge.Selection{Query: "a"})), failure(client.As("theirs").Peek(ctx, w.ID(t, "a"))),
		client.Answer(ctx, "any", true), client.Pick(ctx, "any", w.ID(t, "a")),
	} {
		if model.CodeOf(err) != model.NotOwned {
			t.Errorf("request %d ended with %v", i, err)
		}
	}
}
