package mcpserver_test

import (
	"fmt"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func code(format string, values ...any) args { return args{"code": fmt.Sprintf(format, values...)} }

func TestJSHasTheAgentsLimits(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*private")
	a := start(t, w, "--allow-site", "localhost", "--session", "scripted")
	w.Run(t, "js", "--session", "scripted", "secret = 1")
	defer w.Run(t, "js", "--session", "scripted", "--reset")
	a.does("js", code("const tab = await browser.tabs.open(%q)", w.Address("alpha")))
	a.does("js", code("console.log(typeof secret); (await tab.peek()).text")).says(t, `{"value":"alpha","logs":["undefined"]}`)
	a.does("js", code("browser.tabs.list()")).says(t, "alpha", "private")
	a.fails(model.Failed, "js", code("console.log('so far'); missing")).says(t, "so far")

	// A tab is only an id, so it is the hub that must refuse.
	a.does("js", code("const stolen = new tab.constructor({id: %d})", w.ID(t, "private")))
	for _, call := range []string{
		"chrome.tabs.query({})", "browser.chrome.call('tabs.query', [{}])", "tab.cdp('Page.reload')", "tab.cdp.watch()",
		"browser.logs.read()", "browser.chrome.watch('history.onVisited')",
		"stolen.peek()", "stolen.evaluate('1')", "stolen.console.read()", "stolen.release()",
		"stolen.snapshot()", "stolen.click('h1')", "browser.tabs.get(stolen.id)",
	} {
		a.fails(model.NotOwned, "js", code("await %s", call)).says(t, "", "private")
	}
	w.Navigate(t, "alpha", "hidden@elsewhere")
	w.Mirrored(t)
	for _, call := range []string{
		"peek()", "evaluate('document.title')", "console.read()", "snapshot()", "screenshot()",
		"click('h1')", "fill('h1', 'x')", "press('a')", "wait({text: 'hid', timeoutMs: 200})",
	} {
		a.fails(model.SiteNotAllowed, "js", code("await tab.%s", call)).says(t, "", "hidden")
	}
	a.does("js", code("browser.tabs.get(tab.id)")).says(t, "elsewhere", "hidden")

	a.does("js", code("await browser.chrome.watch('tabs.onUpdated'); await browser.finish()"))
	w.Is(t, "private")
	a.does("js_reset", nil).says(t, `"watches":1`)
	a.fails(model.Failed, "js", code("tab")).says(t, "ReferenceError")

	// The hub's own JavaScript acts as the person, so no agent may reach it.
	client := w.Client.NewAgent(wire.Agent{ID: "direct", Session: "direct", Level: wire.All})
	defer client.Close()
	if _, err := client.As("main").JS(bt.Context(t), "1", 0, nil); model.CodeOf(err) != model.NotOwned {
		t.Errorf("an agent's request for the hub's JavaScript ended with %v", err)
	}
}

func TestJSCallsChromeIfAllIsAllowed(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*a b")
	start(t, w, "--allow", "all").does("js", code("(await chrome.tabs.query({})).map(t => t.title)")).says(t, `["a","b"]`)
}
