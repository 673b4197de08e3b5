package hub_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func seeded(t *testing.T) *rand.Rand { return rand.New(rand.NewPCG(browsertest.Seed(t), 1)) }

func TestMirrorFollowsRandomChanges(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "^a b [G: c d e] f g | h [H: i j] k l | m n")
	follower := w.NewClient()
	defer follower.Close()
	update, err := follower.Next(t.Context(), false)
	browsertest.Must(t, err)
	state, random, made := update.State, seeded(t), 0
	for range 40 {
		made += w.Stir(t, random, 10, true)
		w.Mirrored(t)
	}
	if made < 300 {
		t.Errorf("Chrome took only %d of the 400 changes", made)
	}

	// A client that applied the same events, and no second snapshot, agrees too.
	for truth := browsertest.Dump(w.Truth(t)); browsertest.Dump(state.Browsers[0]) != truth; truth = browsertest.Dump(w.Truth(t)) {
		update, err := follower.Next(browsertest.Context(t), false)
		browsertest.Must(t, err)
		if update.State != nil {
			log, _ := os.ReadFile(w.Paths.Log())
			t.Fatalf("the events did not suffice, and the browser was read again:\n%s", log)
		}
		for _, e := range update.Events {
			browsertest.Must(t, state.Apply(e))
		}
	}
}

func TestLastUseFollowsSwitching(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "*a b c d")
	matches := func(query string) (titles string) {
		tabs, err := w.Client.Tabs(t.Context(), query)
		browsertest.Must(t, err)
		for _, tab := range tabs {
			titles += tab.Title
		}
		return titles
	}
	becomes := func(query, want string) {
		browsertest.Eventually(t, func() error {
			if have := matches(query); have != want {
				return fmt.Errorf("%s matches %q, not %q", query, have, want)
			}
			return nil
		})
	}
	becomes("older:2s", "bcd")
	for _, name := range []string{"d", "c"} {
		w.Chrome(t, nil, `await chrome.tabs.update(%s, {active: true})`, w.ID(t, name))
	}
	// a was shown long ago but left just now; d was shown after the mirror was built.
	if have := matches("older:2s"); have != "b" {
		t.Errorf("older:2s matches %q, not only b", have)
	}
	w.Run(t, "sort", "--by", "recent")
	w.Is(t, "c d a b")
}

func TestPopupsRefuseWhatChromeWould(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	w.Chrome(t, nil, `await chrome.windows.create({url: %s, type: "popup"})`, w.Address("pop"))
	w.Loaded(t)
	w.Mirrored(t)
	popup := w.Tab(t, "pop")
	w.Fails(t, 1, "a popup window cannot hold groups", "group", popup.ID)
	w.Fails(t, 1, "a popup window cannot take in tabs", "move", w.ID(t, "a"), "--window", popup.WindowID)
	w.Run(t, "move", popup.ID, "--window", w.Tab(t, "a").WindowID, "--index", 1)
	w.Is(t, "a pop b")
}

func TestEitherSideMayStartFirstAndComeBack(t *testing.T) {
	w := browsertest.New(t, nil)
	w.Fails(t, 3, string(model.NoBrowser), "list", "--json")
	w.Start(t).Connected(t, 1).Arrange(t, "a b c")
	window := w.Tab(t, "a").WindowID
	w.Run(t, "set", "--window", window, "--title", "Work")
	w.Run(t, "adopt", w.ID(t, "b"))
	w.Run(t, "group", w.ID(t, "b"), "--title", "G")

	w.KillHub(t)
	w.Chrome(t, nil, `await chrome.tabs.discard(%s)`, w.ID(t, "b"))
	if out := w.Run(t, "list", "window:Work", "session:main", "--columns", "id").Out; out != fmt.Sprintln(w.ID(t, "b")) {
		t.Errorf("after the hub was killed and b slept, the session holds %q", out)
	}
	w.Run(t, "undo")
	w.Is(t, "a b c")

	w.StopWorker(t)
	w.Connected(t, 1).Mirrored(t)

	w.Run(t, "close", w.ID(t, "c"))
	w.Browser.Kill()
	w.Fails(t, 3, "no browser is connected", "list")
	w.Start(t).Connected(t, 1).Mirrored(t)
	if out := w.Run(t, "list", "is:adopted").Out; out != "" {
		t.Errorf("ownership outlived the browser's run: %s", out)
	}
	w.Run(t, "undo")
	w.Tab(t, "c")
}
