package livetest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func TestPeek(t *testing.T) {
	w := browsertest.Shared(t)
	w.Page("article", `<title>Tides</title><h1>High water</h1><p>Twice a day.&#x202e;<h2 hidden>Secret</h2><h2>Tables</h2><a href="/next">Next <b>page</b></a><script>var unseen</script>`)
	tab := w.Arrange(t, "*a article").ID(t, "article")
	page, err := w.Client.Peek(within(t), tab)
	must(t, err)
	equal(t, fmt.Sprint(page.Title, page.Headings, page.Links), "Tides[{1 High water} {2 Tables}] [{Next page "+w.Address("next")+"}]")
	equal(t, page.URL, w.Address("article"))
	equal(t, strings.Join(strings.Fields(page.Text), " "), "High water Twice a day.\u202e Tables Next page")
	has(t, w.Run(t, "peek", tab).Out, "Tides\n", "Twice a day.\n", "    Tables\n", "Next page  http")
	equal(t, w.Tab(t, "article").Active, false)
	var attached bool
	w.Chrome(t, &attached, "return "+debugged(tab))
	equal(t, attached, false)
}

func TestEvalAndCDP(t *testing.T) {
	w := browsertest.Shared(t)
	w.Handle("strict", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-abc'")
		fmt.Fprint(out, `<title>strict</title><script nonce="abc">var own = 42</script>`)
	})
	tab := w.Arrange(t, "*a strict").ID(t, "strict")
	for expression, want := range map[string]string{
		"own": "42", "undefined": "null", "null": "null", "0/0": `"NaN"`, "2n ** 64n": `"18446744073709551616n"`, "document.body": `"body"`,
		"new Promise((done) => setTimeout(done, 10, {a: [1, 'b']}))":       `{"a":[1,"b"]}`,
		"const x = await Promise.resolve(2); x * 2":                        "4",
		"[new Date(0), new Map([[1, 2n]]), new Error('e'), document.body]": `["1970-01-01T00:00:00.000Z",[[1,"2n"]],"Error: e","body"]`,
		"const x = 3; [x]": "[3]", "'\u009b'": `"\u009b"`,
	} {
		equal(t, w.Run(t, "eval", tab, expression).Out, want+"\n")
	}
	w.Fails(t, 1, "Uncaught ReferenceError: nothing is not defined", "eval", tab, "nothing")
	w.Fails(t, 1, "SyntaxError", "eval", tab, "1 +")
	w.Fails(t, 1, "TypeError: no", "eval", tab, "Promise.reject(new TypeError('no'))")
	w.Fails(t, 1, "circular structure", "eval", tab, "const o = {}; o.o = o")
	w.Fails(t, 4, "not sent again", "eval", tab, "new Promise(() => {})", "--timeout", "500ms")

	w.Fails(t, 4, "not sent again", "eval", tab, "for (;;);", "--timeout", "300ms")

	has(t, w.Run(t, "cdp", tab, "Runtime.evaluate", `{"expression":"own + 1"}`).Out, `"value":43`)
	w.Fails(t, 1, "'Page.nothing' wasn't found", "cdp", tab, "Page.nothing")
	w.Fails(t, 2, "one JSON object", "cdp", tab, "Page.reload", "[]")
	w.Fails(t, 1, "TAB_NOT_FOUND", "eval", 7, "1", "--json")
	w.Fails(t, 1, "the page navigated", "eval", tab, "location.reload(); new Promise(() => {})")
	equal(t, w.Tab(t, "strict").Active, false)
}

func TestExpectedOriginFollowsNavigation(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a@one")
	tab, origin := w.ID(t, "a@one"), strings.TrimSuffix(w.Address("@one"), "/")
	result, err := w.Client.EvalAt(within(t), tab, origin, "document.title")
	must(t, err)
	equal(t, result.URL+string(result.Value), w.Address("a@one")+`"a"`)

	w.Run(t, "cdp", tab, "Page.navigate", fmt.Sprintf(`{"url":%q}`, w.Address("b@two")))
	w.Is(t, "b@two")
	w.Loaded(t)
	_, err = w.Client.EvalAt(within(t), tab, origin, "window.ran = true")
	refused(t, err, model.SiteNotAllowed, "no longer at")
	page, err := w.Client.PeekAt(within(t), tab, origin)
	refused(t, err, model.SiteNotAllowed, "no longer at")
	equal(t, page.Title, "")
	equal(t, w.Run(t, "eval", tab, "window.ran").Out, "null\n")

	// The first document comes back from the back/forward cache.
	w.Run(t, "eval", tab, "history.back()")
	eventually(t, func() error {
		_, err := w.Client.EvalAt(within(t), tab, origin, "1")
		return err
	})
}

func TestAttachmentIsSharedAndDroppedWhenIdle(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	held, idle := w.ID(t, "a"), w.ID(t, "b")
	console := watch(t, w.Client, bridge.WatchSpec{Source: wire.SourceConsole, Tab: held})
	ctx, failures := within(t), make(chan error)
	tabs := []model.TabID{held, held, idle, idle, idle, idle}
	for _, tab := range tabs {
		go func() {
			_, err := w.Client.Eval(ctx, tab, "new Promise((done) => setTimeout(done, 50))")
			failures <- err
		}()
	}
	for range tabs {
		must(t, <-failures)
	}
	becomes(t, w, true, debugged(idle))
	has(t, w.Run(t, "doctor").Out, fmt.Sprintf("tab %d in Chromium (1 user)", held), "1 open")
	eventually(t, func() error {
		open, err := w.Client.Activity(ctx)
		must(t, err)
		return count(len(open.Attachments), 1)
	})
	becomes(t, w, false, debugged(idle))
	becomes(t, w, true, debugged(held))
	must(t, console.Close(ctx))
	w.Run(t, "close", held)
	becomes(t, w, false, "chrome.debugger.onEvent.hasListeners()")
}

func TestUnreadablePages(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "*a sleeper hung@hung")
	w.Handle("broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	hung := w.ID(t, "hung@hung")
	var asleep, internal, cold, broken model.TabID
	w.Chrome(t, &asleep, `return (await chrome.tabs.discard(%s)).id`, w.ID(t, "sleeper"))
	// Chrome freezes only a tab that has not been shown lately.
	for id, url := range map[*model.TabID]string{&internal: "chrome://version", &cold: w.Address("cold@cold"), &broken: w.Address("broken")} {
		w.Chrome(t, id, `return (await chrome.tabs.create({url: %s, active: false})).id`, url)
	}
	w.Loaded(t)
	w.Run(t, "group", cold, "--title", "Ice")
	w.Run(t, "set", "--group", "Ice", "--collapsed=true")
	becomes(t, w, true, fmt.Sprintf("(await chrome.tabs.get(%d)).frozen", cold))
	w.Mirrored(t)
	// A request that is never answered hangs the page without heating the machine.
	stuck, ctx := make(chan bool, 1), within(t)
	w.Handle("never", func(_ http.ResponseWriter, r *http.Request) { stuck <- true; <-r.Context().Done() })
	w.Run(t, "eval", hung, `setTimeout(() => { const x = new XMLHttpRequest(); x.open("GET", "/never", false); x.send() })`)
	select {
	case <-stuck:
	case <-ctx.Done():
		t.Fatal("the page did not hang")
	}

	for tab, reason := range map[model.TabID]string{asleep: "asleep", cold: "frozen", internal: "chrome: pages", hung: "hung"} {
		failures, began := make(chan error), time.Now()
		go func() { _, err := w.Client.Peek(ctx, tab); failures <- err }()
		go func() { _, err := w.Client.Eval(ctx, tab, "1"); failures <- err }()
		go func() { _, err := w.Client.CDP(ctx, tab, "DOM.getDocument", nil); failures <- err }()
		for range 3 {
			refused(t, <-failures, model.NotReadable, reason)
		}
		if took := time.Since(began); took > 15*time.Second {
			t.Fatalf("a page that is %s took %v", reason, took)
		}
	}
	w.Fails(t, 1, "does not answer", "eval", hung, "1", "--timeout", "300ms")
	w.Fails(t, 1, "error page", "peek", broken)
	w.Fails(t, 1, "error page", "eval", broken, "1")
	equal(t, w.Tab(t, "sleeper").Discarded, true)
	w.CloseClientConnections()
}

func TestDialogCanBeAnswered(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	tab := w.ID(t, "a")
	events := watch(t, w.Client, bridge.WatchSpec{Source: wire.SourceCDP, Tab: tab})
	w.Run(t, "eval", tab, "setTimeout(() => window.agreed = confirm('Sure?'))")
	equal(t, entry(t, events, "Sure?").Origin+"/a", w.Address("a"))
	w.Run(t, "cdp", tab, "Page.handleJavaScriptDialog", `{"accept":true}`)
	equal(t, w.Run(t, "eval", tab, "agreed").Out, "true\n")
}

func TestTabClosesMidway(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	tab, failure := w.ID(t, "b"), make(chan error, 1)
	console := watch(t, w.Client, bridge.WatchSpec{Source: wire.SourceConsole, Tab: tab})
	go func(ctx context.Context) {
		_, err := w.Client.Eval(ctx, tab, "console.log('begun'); await new Promise((done) => setTimeout(done, 1e6))")
		failure <- err
	}(within(t))
	entry(t, console, "begun")
	w.Chrome(t, nil, `await chrome.tabs.remove(%s)`, tab)
	refused(t, <-failure, model.TabClosed, "closed before it answered")
	has(t, until(t, console, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Closed }).Reason, "closed")
}

func TestOpenWaitsForLoad(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	release := make(chan bool)
	w.Page("heavy", `<title>heavy</title><img src="/picture">`)
	w.Handle("picture", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	w.Fails(t, 1, "has not loaded in 300ms", "open", w.Address("heavy"), "--wait", "load", "--timeout", "300ms")
	time.AfterFunc(500*time.Millisecond, func() { close(release) })
	tab := strings.TrimSpace(w.Run(t, "open", w.Address("heavy"), "--wait", "load").Out)
	select {
	case <-release:
	default:
		t.Fatal("it returned before the picture was sent")
	}
	equal(t, w.Run(t, "eval", tab, "document.readyState").Out, "\"complete\"\n")
}
