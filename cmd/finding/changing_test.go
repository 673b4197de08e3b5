package finding

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

// menu is enough text for a page to look complete.
var menu = strings.Repeat("Home Products Pricing About ", 30)

// held serves a text, but only once the channel that it returns is closed.
func held(t *testing.T, w *bt.World, name, text string) (release chan struct{}) {
	release = make(chan struct{})
	w.Handle(name, func(rw http.ResponseWriter, _ *http.Request) {
		select {
		case <-release:
			fmt.Fprint(rw, text)
		case <-t.Context().Done():
		}
	})
	return release
}

// fetching serves a page whose body comes from another address.
func fetching(w *bt.World, name, source string) {
	says(w, name, menu+`<p id=p>Loading…</p><script>fetch("/`+source+`").then(r => r.text()).then(text => p.textContent = text)</script>`)
}

// known waits until the hub holds some text of a tab, without a search, which would read it.
func known(t *testing.T, w *bt.World, name, text string) {
	t.Helper()
	id := w.ID(t, name)
	bt.Eventually(t, func() error {
		client := w.NewClient()
		defer client.Close()
		page, err := client.KnownText(bt.Context(t), id)
		if err == nil && !strings.Contains(page.Text, text) {
			err = fmt.Errorf("%q is not in the text of %s", text, name)
		}
		return err
	})
}

func TestTextThatComesLateIsKnownOnceTheTabSleeps(t *testing.T) {
	w := shared(t, "")
	fetching(w, "late", "body")
	fetching(w, "waiting", "never")
	release := held(t, w, "body", "keepme")
	held(t, w, "never", "keepme")
	says(w, "junk", menu)
	w.Arrange(t, "*a late junk")
	w.Lists(t, "late|junk !text:keepme", "late junk")
	close(release)
	w.Detach(t, w.InPage(t, nil, "late", `new Promise(done => p.textContent == "keepme" ? done() : new MutationObserver(() => done()).observe(p, {childList: true}))`))
	w.Run(t, "sleep", w.ID(t, "late"), w.ID(t, "junk"))

	// This one sleeps as soon as it has been read, with its body still to come.
	w.Chrome(t, nil, `await chrome.tabs.create({url: %s, active: false})`, w.Address("waiting"))
	w.Loaded(t)
	known(t, w, "waiting", "Loading")
	discard(t, w, "waiting")

	w.Run(t, "close", "--query", "is:asleep !text:keepme")
	w.Is(t, "a late waiting")
	w.Lists(t, "text:keepme", "late")
}

func TestIndexWaitsForAPageToFillItselfIn(t *testing.T) {
	w := shared(t, "")
	says(w, "late", `<p id=p>Loading…</p><script>setTimeout(() => p.textContent = "keepme", 500)</script>`)
	w.Arrange(t, "*a late")
	discard(t, w, "late")
	restartHub(t, w)
	w.Run(t, "index")
	w.Run(t, "close", "--query", "late !text:keepme")
	w.Is(t, "a late")
	w.Lists(t, "is:asleep text:keepme", "late")
}

func TestAPageThatAScriptWentToIsFoundByItsOwnText(t *testing.T) {
	w := shared(t, "")
	says(w, "app", menu+"<p id=p>firstpage</p>")
	w.Arrange(t, "a *app")
	known(t, w, "app", "firstpage")
	w.Detach(t, w.InPage(t, nil, "app", `history.pushState({}, "", "/second")`))
	w.Mirrored(t)
	known(t, w, "second", "firstpage")
	w.Detach(t, w.InPage(t, nil, "second", `p.textContent = "secondpage"`))
	known(t, w, "second", "secondpage")
	w.Close(t, "second")
	finds(t, w, "closed:app", "text:secondpage")
	finds(t, w, "", "text:firstpage")
}

func TestAPageThatDoesNotAnswerIsNotClosedByItsOldText(t *testing.T) {
	w := shared(t, "")
	says(w, "busy", menu+"<p id=p></p>")
	blocked := make(chan struct{})
	w.Handle("block", func(http.ResponseWriter, *http.Request) {
		close(blocked)
		<-t.Context().Done()
	})
	w.Arrange(t, "*a busy@slow")
	w.Lists(t, "busy !text:keepme", "busy@slow")
	w.Detach(t, w.InPage(t, nil, "busy@slow", `setTimeout(() => {
		p.append("keepme");
		const request = new XMLHttpRequest();
		request.open("GET", "/block", false);
		request.send();
	})`))
	<-blocked
	w.Fails(t, 0, "1 tab is not known", "close", "--dry-run", "--query", "busy !text:keepme")
}
