package javascript

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

// arrange returns the shared world, whose main session is reset when the test ends.
func arrange(t *testing.T, scene string) *bt.World {
	w := bt.Shared(t).Arrange(t, scene)
	t.Cleanup(func() { w.Run(t, "js", "--reset") })
	return w
}

func gives(t *testing.T, w *bt.World, code, want string, flags ...any) {
	t.Helper()
	if got := strings.TrimSpace(w.Run(t, append([]any{"js", code}, flags...)...).Out); got != want {
		t.Errorf("%s\nprinted %q, not %q", code, got, want)
	}
}

func doctorSays(t *testing.T, w *bt.World, text string) {
	t.Helper()
	bt.Eventually(t, func() error {
		if r := w.Try(t, "", "doctor"); !strings.Contains(r.Out, text) {
			return fmt.Errorf("doctor does not say %q:\n%s", text, r.Out)
		}
		return nil
	})
}

func TestBindingsLastBetweenCommands(t *testing.T) {
	w := arrange(t, "*a b")
	gives(t, w, "const tabs = await chrome.tabs.query({})", "")
	gives(t, w, "console.log(tabs.length); tabs.map(t => t.title)", "2\n[\"a\",\"b\"]")
	gives(t, w, "console.log('x'); tabs.length", `{"value":2,"logs":["x"]}`, "--json")
	gives(t, w, "(await Promise.all(Array.from({length: 2000}, () => chrome.tabs.get(tabs[0].id)))).length", "2000")
	gives(t, w, "(await browser.chrome.describe('tabs.query')).browsers[0].exists", "true")
	if r := w.Try(t, "const n = tabs.length\nn + 1\n", "js", "-"); r.Out != "3\n" {
		t.Errorf("code on stdin gave %+v", r)
	}
	w.Fails(t, 1, "time limit of 50ms", "js", "--timeout", "50ms", "for (;;);")
	w.Fails(t, 1, "TAB_NOT_FOUND", "js", "--json", "browser.tabs.get(7)")
	w.Fails(t, 2, "tabId cannot be this string", "js", "browser.tabs.get('a')")
	w.Fails(t, 2, "give either", "js")
	gives(t, w, "chrome.tabs.get(7).catch(e => e.code)", `"BROWSER_ERROR"`)

	gives(t, w, "own = typeof tabs; await browser.nameSession('two')", "", "--session", "one")
	w.Run(t, "session", "rename", "two", "three")
	gives(t, w, "own", `"undefined"`, "--session", "three")
	w.Fails(t, 2, "is taken", "js", "browser.nameSession('three')")
	w.Run(t, "js", "--reset", "--session", "three")
	w.Run(t, "js", "--reset")
	doctorSays(t, w, "holds no bindings")
	w.Fails(t, 1, "ReferenceError", "js", "tabs")
}

func TestTabsAndFinishing(t *testing.T) {
	w := arrange(t, "*a")
	w.Page("noisy", `<title>noisy</title><script>console.error("boom"); text = "x\x1b[2J\x9by"</script>`)
	gives(t, w, fmt.Sprintf("const tab = await browser.tabs.open(%q); tab.title", w.Address("noisy")), `"noisy"`)
	gives(t, w, "[await tab.evaluate((a, b) => a + b, 1, 2), (await tab.peek()).title]", `[3,"noisy"]`)
	gives(t, w, "(await tab.cdp('Runtime.evaluate', {expression: '4'})).result.value", "4")
	gives(t, w, "(await tab.console.read({levels: ['error']})).entries.map(e => e.text)", `["boom"]`)
	gives(t, w, "(await browser.logs.read()).entries.length > 0", "true")
	gives(t, w, "const network = await tab.cdp.watch('Network'); await tab.evaluate('fetch(\"/b\").then(() => 0)');"+
		"(await network.read({waitMs: 20000, limit: 1})).entries.length", "1")
	for _, code := range []string{"console.log(text); text", "throw new Error(text)"} {
		r := w.Try(t, "", "js", "const text = await tab.evaluate('text');"+code)
		if all := r.Out + r.Err; !strings.Contains(all, "[2J") || strings.ContainsAny(all, "\x1b\u009b") {
			t.Errorf("%s printed %q", code, all)
		}
	}
	gives(t, w, fmt.Sprintf("const kept = await browser.tabs.open(%q); await kept.release()", w.Address("kept")), "")
	gives(t, w, "const events = await browser.chrome.watch('tabs.onMoved'); (await browser.finish()).closed[0] === tab.id", "true")
	w.Is(t, "a kept")
	gives(t, w, "(await events.read()).closed", "true")
}

func TestPageActions(t *testing.T) {
	w := arrange(t, "*a")
	w.Page("form", `<title>form</title><input id="n" aria-label="Nights"><p id="said"></p>
		<button onclick="said.textContent = prompt('Who?') + ' stays ' + n.value">Book</button>`)
	gives(t, w, fmt.Sprintf("const tab = await browser.tabs.open(); (await tab.navigate(%q)).status", w.Address("form")), "200")
	defer w.Run(t, "js", "browser.finish()")
	gives(t, w, "(await tab.snapshot()).snapshot.includes('Nights')", "true")
	gives(t, w, "await tab.fill('#n', 1); await tab.press('2'); (await tab.click('button')).dialog.message", `"Who?"`)
	gives(t, w, "await tab.dialog(true, 'Ada'); await tab.wait({text: 'stays'}); tab.evaluate('said.textContent')", `"Ada stays 12"`)
	gives(t, w, "(await tab.screenshot()).image.slice(0, 5)", `"iVBOR"`)
	w.Fails(t, 2, "maxChars cannot be this string", "js", "tab.snapshot({maxChars: 'all'})")
}

func TestWatchesLastUntilClosedOrReset(t *testing.T) {
	w := arrange(t, "*a")
	gives(t, w, "const made = await browser.chrome.watch('tabs.onCreated', {capacity: 1}), log = await browser.logs.watch()", "")
	w.Open(t, "b", "c")
	w.Mirrored(t)
	gives(t, w, "const {entries, dropped} = await made.read(); [entries.length, dropped]", "[1,1]")
	doctorSays(t, w, "2 open")
	gives(t, w, "await log.close(); (await log.read()).closed", "true")
	doctorSays(t, w, "1 open")
	gives(t, w, "const w = await browser.logs.watch(); await browser.finish(); (await w.read()).closed", "true", "--session", "tabless")
	w.Run(t, "js", "--reset", "--session", "tabless")
	gives(t, w, "void made.read({waitMs: 3600000}); void browser.chrome.watch('tabs.onMoved')", "")
	w.Run(t, "js", "--reset")
	doctorSays(t, w, "0 open")
}

func TestResetWaitsForCallsAlreadySent(t *testing.T) {
	w := arrange(t, "*a")
	asked, answer := make(chan struct{}), make(chan struct{})
	release := sync.OnceFunc(func() { close(answer) })
	defer release()
	w.Handle("held", func(http.ResponseWriter, *http.Request) {
		close(asked)
		<-answer
	})
	id := w.ID(t, "a")
	getTab := fmt.Sprintf("const tab = await browser.tabs.get(%d);", id)
	gives(t, w, getTab+`void tab.evaluate("fetch('/held')").then(() => chrome.tabs.create({}))`, "")
	select {
	case <-asked:
	case <-bt.Context(t).Done():
		t.Fatal("the page made no request")
	}
	reset := make(chan bt.Result, 1)
	go func() { reset <- w.Try(t, "", "js", "--reset") }()
	doctorSays(t, w, fmt.Sprintf("the reset of main waits for 1 call: evaluate in tab %d", id))
	w.Fails(t, 1, "a reset is still waiting", "js", "--timeout", "50ms", "1")
	release()
	if r := <-reset; r.Code != 0 || !strings.Contains(r.Err, "waited for 1 call") {
		t.Errorf("the reset ended with %+v", r)
	}
	w.Is(t, "a")

	gives(t, w, getTab+"void tab.evaluate('new Promise(() => {})', {timeoutMs: 2000}); void await tab.peek()", "")
	w.Fails(t, 4, "evaluate in tab", "js", "--reset")
	w.Fails(t, 1, "the reset of main did not clean up", "doctor")
	w.Run(t, "js", "--reset")
	doctorSays(t, w, "holds no bindings")
}
