package safety_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// wiki serves pages that send whoever is signed out to a login page.
func wiki(w *bt.World, names string) (signedIn *atomic.Bool) {
	signedIn = new(atomic.Bool)
	for name := range strings.FieldsSeq(names) {
		w.Handle(name, func(rw http.ResponseWriter, r *http.Request) {
			if !signedIn.Load() {
				http.Redirect(rw, r, w.Address("login@sso"), http.StatusFound)
				return
			}
			fmt.Fprintf(rw, `<title>%s</title><link rel="icon" href="data:,">`, name)
		})
	}
	return signedIn
}

func TestRestoringAsksTheSiteOnlyForWhatIsShown(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a@worker")
	w.Handle("worker.js", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(rw, `onfetch = (e) => e.respondWith(fetch(e.request))`)
	})
	w.InPage(t, nil, "a@worker", `navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => 0)`)
	w.Handle("report.zip", func(rw http.ResponseWriter, _ *http.Request) { rw.Header().Set("Content-Disposition", "attachment") })
	names := "shown report.zip b@worker 日本#part " + pages("p", 20)
	save(t, w, "quiet", names)
	asleep := func(requests int) {
		t.Helper()
		w.Is(t, "a@worker | "+names)
		for _, tab := range w.Truth(t).Windows[1].Tabs[1:] {
			if !tab.Discarded || !strings.HasPrefix(tab.Title, "Saved ") {
				t.Errorf("%s is titled %q, and discarded: %t", tab.URL, tab.Title, tab.Discarded)
			}
		}
		if w.Loaded(t); w.Requests() != requests {
			t.Errorf("the site had %d requests too many", w.Requests()-requests)
		}
	}
	requests := w.Requests()
	says(t, w.Run(t, "layout", "restore", "quiet"), "opened 24 tabs")
	asleep(requests + 1)
	w.Run(t, "close", "--query", "window:2 !shown")
	w.Run(t, "undo")
	asleep(requests + 1)

	w.Run(t, "focus", w.ID(t, "p3"))
	w.Lists(t, "p3 !Saved !is:sleeping", "p3")
	same(t, "the length of its history", w.Run(t, "eval", w.ID(t, "p3"), "history.length").Out, "1\n")
}

func TestALoginPageIsNeverTakenForThePage(t *testing.T) {
	const names = "budget hiring launch"
	for _, noPages := range []bool{false, true} {
		t.Run(fmt.Sprint("no pages: ", noPages), func(t *testing.T) {
			w := bt.New(t, func(s *settings.Setup) { s.NoPages = noPages }).Start(t).Connected(t, 1).Arrange(t, "a")
			signedIn := wiki(w, names)
			save(t, w, "wiki", names)
			w.Run(t, "layout", "restore", "wiki")
			w.Loaded(t)
			w.KillHub(t)
			w.Connected(t, 1).Run(t, "layout", "save", "again", "--window", 2)
			same(t, "what is saved of them", saved(t, w, "again"), names)
			says(t, w.Run(t, "layout", "show", "again"), "Saved budget", "Saved launch")
			says(t, w.Run(t, "dedupe"), "no duplicates")

			w.Run(t, "close", "--query", "window:2")
			w.Run(t, "undo")
			w.Loaded(t)
			same(t, "the backup", saved(t, w, "--backup"), "a | "+names)

			signedIn.Store(true)
			w.Run(t, "layout", "restore", "wiki")
			w.Is(t, "a | "+names)
		})
	}
}

func TestARestoredTabIsThePersonsOnceTheyUseIt(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	wiki(w, "secret")
	save(t, w, "used", "secret")
	w.Run(t, "layout", "restore", "used")
	w.Is(t, "a | login@sso")
	w.Navigate(t, "login@sso", "elsewhere")
	w.Mirrored(t)
	w.Run(t, "layout", "save", "used since")
	same(t, "what is saved", saved(t, w, "used since"), "a | elsewhere")
}

func TestALateRedirectIsNotTakenForThePage(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	w.Page("late", `<title>late</title><script>setTimeout(() => location.replace("/login"), 2500)</script>`)
	wiki(w, "woken")
	save(t, w, "slow", "late woken")
	w.Run(t, "layout", "restore", "slow")
	w.Run(t, "reload", w.ID(t, "woken"))
	w.Is(t, "a | login login@sso")
	w.Mirrored(t)
	w.Run(t, "layout", "save", "slow again")
	same(t, "what is saved", saved(t, w, "slow again"), "a | late woken")
}

func TestARestoredAppIsSavedWhereThePersonTookIt(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	w.Handle("endless", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.Page("app", `<title>app</title><img src="/endless">
		<script>onkeyup = () => history.pushState(null, "", "/document")</script>`)
	save(t, w, "app", "app")
	w.Run(t, "layout", "restore", "app")
	bt.Eventually(t, func() error {
		if tab := w.Tab(t, "app"); tab.Title != "app" {
			return fmt.Errorf("the title is %q", tab.Title)
		}
		return nil
	})
	session := w.InPage(t, nil, "app", "0")
	for _, kind := range []string{"keyDown", "keyUp"} {
		bt.Must(t, w.Browser.CDP(t.Context(), session, "Input.dispatchKeyEvent", map[string]any{"type": kind, "key": "Enter"}, nil))
	}
	bt.Eventually(t, func() error {
		if have := saved(t, w, "--backup"); have != "a | document" {
			return fmt.Errorf("the backup is %s", have)
		}
		return nil
	})
}

func TestWithoutPagesTitlesAndCountsStayTrue(t *testing.T) {
	w := bt.New(t, func(s *settings.Setup) { s.NoPages = true }).Start(t).Connected(t, 1).Arrange(t, "a")
	bt.Must(t, w.Browser.CDP(t.Context(), "", "Browser.setDownloadBehavior", map[string]any{"behavior": "deny"}, nil))
	w.Page("late", `<title>Loading…</title><script>setTimeout(() => document.title = "Real", 60000)</script>`)
	w.Handle("report.zip", func(rw http.ResponseWriter, _ *http.Request) { rw.Header().Set("Content-Disposition", "attachment") })
	save(t, w, "rough", "first report.zip late")
	says(t, w.Run(t, "layout", "restore", "rough"), "opened 2 tabs", "1 tab did not stay open")
	w.Run(t, "layout", "save", "again")
	says(t, w.Run(t, "layout", "show", "again"), "Saved late")
	says(t, w.Run(t, "list"), "Saved late")
	says(t, w.Run(t, "close", w.ID(t, "a"), "--dry-run"), "cannot tell whether typed text would be lost")
}
