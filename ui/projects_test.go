package ui_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestAGroupIsStashedShownDimmedAndSwitchedTo(t *testing.T) {
	u := start(t, "x [Journey/green: a b] [Work/red: c]")
	u.keys("2 j enter").is("x [Journey: *a b] [Work: c]")
	u.keys("g j enter").is("*x [Journey: a b] [Work: c]")
	u.keys("] d").is("x [Work: c]")
	u.Sees("≡ Journey", "stashed")
	u.keys("G").at("≡ Journey")
	u.keys("r 'Voyage' enter").Sees("≡ Voyage")
	u.keys("G enter").is("x [Work/red/collapsed: c] [Voyage/green: *a b]")
	u.Lacks("stashed")

	u.keys("P 'wo' enter").is("x [Work/red: *c] [Voyage/green/collapsed: a b]")
	u.keys("P enter").is("x [Work/red/collapsed: c] [Voyage/green: *a b]")
	u.keys("`").is("x [Work: *c] [Voyage: a b]")

	// A tab that was closed while the project was open does not come back with it.
	u.w.Close(t, "b")
	u.w.Mirrored(t)
	u.keys("G d").Sees("≡ Voyage")
	u.keys("P 'voy' enter").is("x [Work: c] [Voyage: *a]")
	u.w.Run(t, "layout", "delete", "Voyage")
}

func TestTheReviewClosesAllButWhatIsSpared(t *testing.T) {
	u := start(t, "a b b c c d d")
	u.keys("s c").Sees("3 of 3 to close", "duplicate")
	u.keys("space").Sees("2 of 3 to close", "keep")
	// The copy of d that was to stay closes meanwhile, so the other is no longer spare.
	u.w.Chrome(t, nil, `await chrome.tabs.remove((await chrome.tabs.query({title: "d"})).sort((x, y) => y.lastAccessed - x.lastAccessed)[0].id)`)
	u.Sees("6 tabs")
	u.keys("enter").is("a b b c d")
	u.keys("u").is("a b b c c d")
}

func TestAQuitBrowserIsNotMetWithTheFirstSteps(t *testing.T) {
	w := browsertest.New(t, nil).Start(t).Connected(t, 1).Arrange(t, "a")
	u := launch(t, w, nil)
	u.Sees("Window 1")
	browsertest.Must(t, w.Browser.Close())
	u.Sees("Start Chromium again", "f finds the tabs")
	u.Lacks("chrome://extensions")
}
