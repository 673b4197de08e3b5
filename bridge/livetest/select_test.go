package livetest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestWatchByQuery(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a@docs b c@docs")
	a := w.ID(t, "a@docs")
	b := w.ID(t, "b")
	docs := stream(t, w, nil, "watch", "--query", "site:docs.localhost")
	muted := stream(t, w, nil, "watch", "tabs.onUpdated", "--query", "is:muted", "--limit", 2, "--timeout", "1m")
	loads := stream(t, w, nil, "watch", "webNavigation.onCommitted", "--query", "site:docs.localhost", "--limit", 1)
	w.Run(t, "pin", b)
	w.Run(t, "mute", a)
	w.Chrome(t, nil, "await chrome.tabs.update(%s, {muted: false})", a)
	muted.ends(t, 0)
	lines := strings.Split(muted.out.String(), "\n")
	has(t, lines[0], `"muted":true`, `"who":"tabtiller"`)
	has(t, lines[1], `"muted":false`)
	equal(t, strings.Contains(lines[1], `"who"`), false)

	w.Navigate(t, "b", "next")
	w.Run(t, "reload", a)
	loads.ends(t, 0)
	has(t, loads.out.String(), fmt.Sprint(`"tabId":`, a))
	w.Close(t, "c@docs")
	docs.out.shows(t, "tabs.onRemoved")
	equal(t, strings.Contains(docs.out.String(), fmt.Sprint(`"args":[`, b)), false)

	w.Fails(t, 2, "is:", "watch", "--query", "is:nonsense")
	w.Fails(t, 2, "query", "watch", "--query", "a", "--cdp", a)
}

func TestWatchTimeout(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	w.Run(t, "watch", "tabs.onRemoved", "--timeout", "50ms")
	w.Fails(t, 1, "0 of 1 line came in 50ms", "watch", "tabs.onRemoved", "--timeout", "50ms", "--limit", 1)
	w.Fails(t, 2, "--timeout is a time", "watch", "--timeout", "0s")
	becomes(t, w, false, listened)
}

func TestNavigationsSayHowAndWhy(t *testing.T) {
	w := browsertest.Shared(t)
	w.Handle("moved", http.RedirectHandler("/target", http.StatusFound).ServeHTTP)
	w.Page("hop", `<meta http-equiv="refresh" content="0;url=/landed">`)
	w.Page("again", `<script>if (!sessionStorage.once) document.write('<meta http-equiv="refresh" content="0">'); sessionStorage.once = 1</script>`)
	tab := w.Arrange(t, "a").ID(t, "a")
	const inPage = "await chrome.scripting.executeScript({target: {tabId: %%s}, world: 'MAIN', func: () => {%s}})"
	for _, c := range [][2]string{
		{"await chrome.tabs.update(%s, {url: '" + w.Address("b") + "'})", `"how":"load"`},
		{"await chrome.tabs.reload(%s)", `"how":"reload","url"`},
		{fmt.Sprintf(inPage, "location.reload()"), `"how":"reload","cause":"page"`},
		{fmt.Sprintf(inPage, "history.pushState(0, '', '?page=2')"), `"how":"pushState","cause":"page"`},
		{fmt.Sprintf(inPage, "location.hash = 'top'"), `"how":"fragment"`},
		{fmt.Sprintf(inPage, "history.back()"), `"cause":"history"`},
		{"await chrome.tabs.update(%s, {url: '" + w.Address("moved") + "'})", `"how":"redirect","cause":"server"`},
		{"await chrome.tabs.update(%s, {url: '" + w.Address("hop") + "'})", `"how":"redirect","cause":"page"`},
		{"await chrome.tabs.update(%s, {url: '" + w.Address("again") + "'})", `"how":"reload","cause":"page"`},
	} {
		watch := stream(t, w, nil, "watch", "tabtiller.onNavigated", "--filter", c[1], "--limit", 1)
		w.Chrome(t, nil, c[0], tab)
		watch.out.shows(t, c[1])
		w.Loaded(t)
	}
}

func TestPeekAndEvalOnSeveralTabs(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "*a@docs b c@docs dozing")
	a := w.ID(t, "a@docs")
	c := w.ID(t, "c@docs")
	both := fmt.Sprintf(`[{"tabId":%d,"value":"a"},{"tabId":%d,"value":"c"}]`+"\n", a, c)
	file := filepath.Join(t.TempDir(), "title.js")
	must(t, os.WriteFile(file, []byte("\ufeff// The title.\r\ndocument.title\r\n"), 0o600))
	listed := w.Run(t, "list", "site:docs.localhost").Out

	equal(t, w.Run(t, "eval", a, "--file", file).Out, `"a"`+"\n")
	equal(t, w.Try(t, "document.title", "eval", a, "-").Out, `"a"`+"\n")
	equal(t, w.Run(t, "eval", "--query", "site:docs.localhost", "document.title").Out, both)
	equal(t, w.Try(t, listed, "eval", "-", "--file", file).Out, both)
	equal(t, w.Try(t, "", "eval", "-", "1").Out, "[]\n")
	equal(t, w.Run(t, "peek", "--query", "nowhere", "--json").Out, "[]\n")
	has(t, w.Try(t, listed, "peek", "-").Out, fmt.Sprintf("==> %d <==\na\n", a), fmt.Sprintf("\n\n==> %d <==\nc\n", c))
	has(t, w.Run(t, "peek", "--query", "site:docs.localhost", "--json").Out, fmt.Sprintf(`[{"tabId":%d,"page":{`, a), `"title":"c"`)

	// One tab's failure leaves the others' answers, and each has the whole of the time.
	w.Run(t, "sleep", w.ID(t, "dozing"))
	has(t, w.Fails(t, 1, "asleep", "peek", w.ID(t, "dozing"), c, "--json").Out, `"code":"NOT_READABLE"`, `"title":"c"`)
	hangs := `document.title == "a" ? new Promise(() => {}) : 7`
	has(t, w.Fails(t, 4, fmt.Sprint("tab ", a), "eval", a, c, hangs, "--timeout", "2s").Out, `"OUTCOME_UNKNOWN"`, `"value":7`)

	w.Fails(t, 2, "say which tab", "peek")
	w.Fails(t, 2, "say which tab", "eval", "--file", file)
	w.Fails(t, 2, "no code", "eval", a)
	w.Fails(t, 2, "no code", "eval", a, "-")
	w.Fails(t, 2, "not both", "eval", "-", "-")
	w.Fails(t, 1, "missing.js", "eval", a, "--file", file+"missing.js")
}
