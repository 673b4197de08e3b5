package ui_test

import (
	"strings"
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

func (u *user) layoutHas(name string, pages ...string) {
	u.t.Helper()
	out := u.w.Run(u.t, "layout", "show", name).Out
	for _, page := range pages {
		if !strings.Contains(out, u.w.Address(page)) {
			u.t.Errorf("%s has lost %s:\n%s\n%s", name, page, out, u.Screen())
		}
	}
}

func TestStashingAGroupKeepsASavedLayoutOfItsName(t *testing.T) {
	u := start(t, "x [Work: a] | y z")
	u.w.Run(t, "layout", "save", "Work")
	u.w.CloseWindow(t, "y")
	u.w.Mirrored(t)
	u.keys("g ] d").Sees("is taken")
	u.keys("enter").Sees("≡ Work 2")
	u.layoutHas("Work", "y", "z")
}

func TestStashingANamesakeKeepsAStashThatIsShown(t *testing.T) {
	u := start(t, "x [Read: a b]")
	u.keys("] d").Sees("≡ Read")
	u.keys("G enter").Sees("Restored")
	u.keys("u").Sees("Undid", "≡ Read")
	u.w.Open(t, "c")
	u.w.Run(t, "group", u.w.ID(t, "c"), "--title", "Read")
	u.w.Mirrored(t)
	u.Sees("1 group")
	u.keys("g ] d").Sees("Stashed 1 tab")
	u.layoutHas("Read", "a", "b", "c")
}

func TestATabClosedAfterAnUndoneStashStaysClosed(t *testing.T) {
	u := start(t, "x [Work: a b]")
	u.keys("] d").Sees("≡ Work")
	u.keys("G enter").Sees("Restored")
	u.keys("g ] d").Sees("≡ Work")
	u.keys("u").Sees("Undid")
	u.w.Loaded(t)
	u.w.Close(t, "b")
	u.w.Mirrored(t)
	u.keys("g ] d").Sees("Stashed 1 tab")
	if out := u.w.Run(t, "layout", "show", "Work").Out; strings.Contains(out, u.w.Address("b")) {
		t.Error(out)
	}
}

func TestTheReviewSparesATabThatChangesMeanwhile(t *testing.T) {
	for name, js := range map[string]string{
		"shown": `await chrome.tabs.update(id, {active: true})`,
		"group": `await chrome.tabs.group({tabIds: [id]})`,
	} {
		t.Run(name, func(t *testing.T) {
			u := start(t, "a b b")
			id, _, _ := strings.Cut(u.w.Run(t, "review").Out, "\t")
			u.keys("s c").Sees("1 of 1 to close")
			u.w.Chrome(t, nil, "const id = "+id+"; "+js)
			u.w.Mirrored(t)
			u.w.Chrome(t, nil, `await chrome.tabs.create({url: %s, active: false})`, u.w.Address("z"))
			u.Sees("4 tabs")
			u.keys("enter : 'list' enter").Sees("TITLE")
			if got := browsertest.Scene(u.w.Truth(t), false, false); strings.Count(got, "b") != 2 {
				t.Error(got)
			}
		})
	}
}

func TestTheReviewKeepsTheLastCopy(t *testing.T) {
	u := start(t, "a b b")
	id, _, _ := strings.Cut(u.w.Run(t, "review").Out, "\t")
	u.keys("s c").Sees("1 of 1 to close")
	u.w.Chrome(t, nil, `await chrome.tabs.update((await chrome.tabs.query({title: "b"})).find((t) => t.id != `+id+`).id, {url: %s})`, u.w.Address("c"))
	u.w.Loaded(t)
	u.w.Mirrored(t)
	u.w.Chrome(t, nil, `await chrome.tabs.create({url: %s, active: false})`, u.w.Address("z"))
	u.Sees("4 tabs")
	u.keys("enter : 'list' enter").Sees("TITLE")
	u.w.Lists(t, "title:b", "b")
}

func TestLeavingAProposalWithDroppedTabsAsks(t *testing.T) {
	u := topics(t)
	u.keys("s p").Sees("make 3 groups")
	u.keys("l space h j space esc").Sees("Leave without making the groups?")
}

func TestTheReviewCommandKeepsToTheMarks(t *testing.T) {
	u := start(t, "a b c c")
	u.keys("space j space : 'review' enter").Sees("There is no clutter")
}
