package livetest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
)

func config(t *testing.T, w *browsertest.World, text string) {
	t.Helper()
	must(t, os.WriteFile(w.Paths.Config, []byte(text), 0o600))
	t.Cleanup(func() { _ = os.Remove(w.Paths.Config) }) // It may have been written twice.
}

func TestCall(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	has(t, w.Run(t, "call", "chrome.tabs.get", fmt.Sprintf("[%d]", w.ID(t, "a"))).Out, `"title":"a"`)
	equal(t, w.Run(t, "call", "storage.local.remove", `["nothing"]`).Out, "null\n")
	w.Fails(t, 1, `{"error":{"code":"BROWSER_ERROR","message":"No tab with id: 7."}}`, "call", "tabs.get", "[7]", "--json")
	w.Fails(t, 1, "did you mean tabs.query", "call", "tabs.qeury")
	w.Fails(t, 2, "is an event", "call", "tabs.onCreated")
	w.Fails(t, 2, "one JSON array", "call", "tabs.query", "{}")

	const unlisted = "tabs.onCreated.hasListeners"
	if _, known := apiref.Lookup(unlisted); known {
		t.Fatal("the reference has " + unlisted)
	}
	equal(t, w.Run(t, "call", unlisted).Out, "true\n")
	has(t, w.Run(t, "describe", unlisted).Out, "not in the reference", "Chromium has it")

	// Chrome gives this extension none of the reference's callback-only methods.
	w.Chrome(t, nil, `globalThis.calls = 0; chrome.pageAction = {getTitle(details, done) { setTimeout(done, 1, [details, ++calls]) }}`)
	equal(t, w.Run(t, "call", "pageAction.getTitle", `[{"tabId":1}]`).Out, `[{"tabId":1},1]`+"\n")
	becomes(t, w, true, "delete chrome.pageAction && calls === 1")
}

func TestUnansweredCallIsNotSentAgain(t *testing.T) {
	w := browsertest.Shared(t)
	w.Chrome(t, nil, `globalThis.calls = 0; chrome.silent = () => new Promise(() => calls++)`)
	w.Fails(t, 4, "OUTCOME_UNKNOWN", "call", "silent", "--timeout", "500ms", "--json")
	failure, ctx := make(chan error, 1), within(t)
	go func() { _, err := w.Client.Call(ctx, "silent"); failure <- err }()
	becomes(t, w, true, "calls === 2")
	w.KillHub(t)
	refused(t, <-failure, model.OutcomeUnknown, "not sent again")
	w.Connected(t, 1).Run(t, "call", "runtime.getPlatformInfo")
	becomes(t, w, true, "calls === 2")
}

func TestDescribe(t *testing.T) {
	w := browsertest.Shared(t)
	has(t, w.Run(t, "describe", "tabs.query").Out, "queryInfo", "lastFocusedWindow?", "favIconUrl?", "https://developer.chrome.com/", "Chromium has it", "Granted:", "tabGroups")
	has(t, w.Run(t, "describe", "bookmarks.onCreated").Out, "(event)", "does not have it", "setup --permission bookmarks")
	has(t, w.Run(t, "describe", "tabs.get", "--json").Out, `"exists":true`, `"declared":[`, `"docUrl"`)
	w.Fails(t, 2, "did you mean tabs.query", "describe", "tabs.qurey")
	equal(t, strings.Count(w.Run(t, "__complete", "describe", "").Out, "\n"), len(apiref.Names(""))+1)
	has(t, w.Run(t, "__complete", "call", "tabs.q").Out, "tabs.query\n")
	has(t, w.Run(t, "__complete", "watch", "tabs.onCreated", "tabs.onM").Out, "tabs.onMoved\n")
}

func TestNoPagesAndAddedPermissions(t *testing.T) {
	w := browsertest.New(t, nil)
	w.Run(t, "setup", "--no-pages", "--permission", "bookmarks")
	tab := w.Start(t).Connected(t, 1).Arrange(t, "a b").ID(t, "a")
	w.Run(t, "group", tab, "--title", "G")
	w.Is(t, "[G: a] b")
	for _, args := range [][]any{{"peek", tab}, {"eval", tab, "1"}, {"cdp", tab, "Page.reload"}, {"console", tab}, {"call", "debugger.getTargets"}} {
		w.Fails(t, 1, "no access to pages; run `tabtiller setup --no-pages=false`", args...)
	}
	becomes(t, w, true, `!chrome.debugger && !chrome.scripting && !(await chrome.permissions.getAll()).origins.length`)
	has(t, w.Run(t, "doctor").Out, "bookmarks", "no pages")

	marks, command := watch(t, w.Client, bridge.WatchSpec{Events: []string{"bookmarks.onCreated"}}), stream(t, w, nil, "watch", "bookmarks.onCreated", "--limit", 1)
	other := w.Another(t).Connected(t, 2)
	until(t, marks, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Browsers == 2 })
	command.err.shows(t, "Chromium 2 has connected")
	w.Run(t, "call", "bookmarks.create", `[{"title":"Tides"}]`, "--browser", "Chromium 2")
	equal(t, entry(t, marks, "Tides").Browser, "Chromium 2")
	command.ends(t, 0)
	has(t, command.out.String(), `"browser":"Chromium 2"`)

	other.Browser.Kill()
	until(t, marks, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Reset && b.Browsers == 1 })

	all := watch(t, w.Client, bridge.WatchSpec{})
	w.Browser.Kill()
	w.Start(t)
	until(t, all, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Reset && b.Browsers == 1 })

	w.Run(t, "setup", "--permission", "history")
	has(t, w.Fails(t, 1, "has not granted history", "doctor").Out, "runs another version of the extension", "reload")
}

func TestDoctorAndDescribeWithNothingWorking(t *testing.T) {
	w := browsertest.New(t, nil)
	config(t, w, "[keys]\nclose = \"j\"")
	must(t, os.Remove(filepath.Join(w.Setup.ExtensionDir, "ops.js")))
	listener, err := net.Listen("tcp", w.Setup.Address())
	must(t, err)
	stranger := &http.Server{Handler: http.NotFoundHandler()}
	go func() { _ = stranger.Serve(listener) }() // It ends with Close.
	out := w.Fails(t, 1, "", "doctor").Out
	stranger.Close()
	has(t, out, "✗ keys", "line 2", "✗ extension", "ops.js", "✗ port", "setup --port")
	equal(t, strings.Count(out, "→"), 3)

	config(t, w, "theme = ")
	has(t, w.Fails(t, 1, "", "doctor").Out, "✗ config", "line 1", "✓ port", "✓ hub", "✓ version", "✗ browser", "start your browser")
	has(t, w.Run(t, "describe", "tabs.move").Out, "moveProperties")

	bare := *w
	bare.Paths = settings.Under(t.TempDir())
	has(t, bare.Fails(t, 1, `"ok":false`, "doctor", "--json").Out, `"cure":"run `+"`tabtiller setup`")
	has(t, bare.Run(t, "describe", "tabs.onMoved").Out, "fromIndex")
}
