package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func TestCursorAndMarksFollowIDs(t *testing.T) {
	u := start(t, "a b c [R: d e] | f")
	w := u.w
	u.keys("j").at("b")
	w.Chrome(t, nil, "await chrome.tabs.discard(%s)", w.ID(t, "b"))
	u.keys("p").is("^b a c [R: d e] | f")

	u.keys("j j space k").Sees("1 marked")
	w.Chrome(t, nil, "await chrome.tabs.move((await chrome.tabs.discard(%s)).id, {index: -1})", w.ID(t, "c"))
	u.Sees("c ☾")
	u.keys("x").is("^b a [R: d e] | f")

	// A group that goes to another window is removed and made again on the way.
	u.keys("] h").Sees("▸  R")
	w.Chrome(t, nil, "await chrome.tabGroups.move(%s, {windowId: %s, index: -1})", w.Tab(t, "d").GroupID, w.Tab(t, "f").WindowID)
	u.Until("the folded group under Window 2", func(screen string) bool {
		_, below, _ := strings.Cut(screen, "Window 2")
		return strings.Contains(below, "▸  R")
	})
	u.at("R")
}

func TestKeyNeverHitsTheNeighbour(t *testing.T) {
	u := start(t, "a gone c marked e")
	u.keys("j").at("gone")
	u.w.Chrome(t, nil, "await chrome.tabs.remove(%s)", u.w.ID(t, "gone"))
	u.at("c")
	u.keys("x").Sees("“gone” went away just now")
	u.keys("j space k").Sees("1 marked")
	u.w.Chrome(t, nil, "await chrome.tabs.remove(%s)", u.w.ID(t, "marked"))
	u.Lacks("1 marked")
	u.keys("x").Sees("The marked tabs went away")
	u.keys("esc p").is("^c a e")
}

func TestPasteIsNeverKeys(t *testing.T) {
	u := start(t, "a b")
	u.Paste("xq")
	u.Sees("never run as keys")
	u.keys("t").Paste("two\nlines")
	u.keys("enter").is("[two lines: a] b")
}

func TestMoveModeSendsNothingUntilAccepted(t *testing.T) {
	const scene = "^p *a [R: b c] | d"
	u := start(t, scene)
	u.keys("m k k k j j").Sees("┣━▶ “a”", "to Window 1, into R")
	u.is("^p *a [R: b c] | *d")
	u.keys("esc").Lacks("━▶")
	u.at("a")
	// Above the pinned tab is no place for it, so the top is where it stands.
	u.keys("m g enter").Sees("Nothing to change")
	u.keys("m").Sees("━▶")
	u.w.Chrome(t, nil, "await chrome.tabs.remove(%s)", u.w.ID(t, "a"))
	u.Sees("a tab that you were moving has closed")
}

func TestSlowChangeLeavesTheKeyboardFree(t *testing.T) {
	w := browsertest.Shared(t)
	release := make(chan struct{})
	defer close(release)
	w.Handle("slow", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	u := start(t, "a b")
	u.keys("O").Paste(strings.Repeat(w.Address("slow")+" ", 40))
	u.keys("enter").Sees("esc cancels")
	u.keys("j").at("b")
	u.keys("p").Sees("Pinned “b”")
	if !w.Tab(t, "b").Pinned {
		t.Error("b is not pinned")
	}
	u.keys("esc").Sees("cancelled after opening")
	if n := w.Truth(t).TabCount(); n >= 2+40 {
		t.Errorf("all the tabs were opened: there are %d", n)
	}
}

func TestClosePromptInTheBrowser(t *testing.T) {
	w := browsertest.Shared(t)
	w.Page("form", `<title>form</title><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	u := start(t, "form b")
	// Only a page that the person has touched may ask.
	w.Chrome(t, nil, `const tab = {tabId: %s};
		await chrome.debugger.attach(tab, "1.3");
		await chrome.debugger.sendCommand(tab, "Page.enable");
		await chrome.debugger.sendCommand(tab, "Runtime.evaluate", {expression: "1", userGesture: true});`, w.ID(t, "form"))
	u.keys("x").Sees("Waiting for you in the browser")
	u.keys("j t 'G' enter").is("form [G: b]")
	// A change to the tab that is closing waits, until esc calls both off.
	u.keys("g j p").Sees("1 key waiting")
	u.keys("esc").Lacks("aiting")
	u.Lacks("Cancelling")
	w.Chrome(t, nil, `await chrome.debugger.sendCommand({tabId: %s}, "Page.handleJavaScriptDialog", {accept: true})`, w.ID(t, "form"))
	u.is("[G: b]")
}

func TestFailureDropsTheChangesTypedAhead(t *testing.T) {
	u := start(t, "[R/red: a] b")
	// In one write, or the command may have failed before x is typed.
	u.keys(": 'bogus'").Type("\rx")
	u.Sees("ignored 1 key typed ahead")
	// Most terminals send esc and the key after it as one, with alt.
	u.keys("t alt+j p").is("^b [R: a]")
}

func TestFromNoBrowserToTwo(t *testing.T) {
	t.Parallel()
	w := browsertest.New(t, nil)
	u := launch(t, w, nil)
	u.Sees("No browser is connected", "tabtiller setup", "Load unpacked")
	u.keys("x").Sees("✗ No browser is connected")
	w.Start(t).Connected(t, 1).Arrange(t, "a b")
	u.Sees("Window 1", "2 tabs")

	other := w.Another(t).Connected(t, 2).Arrange(t, "c d")
	u.Sees("2 windows", "4 tabs")
	u.keys("esc g r 'Alpha' enter").Sees("▾ Alpha")
	u.keys("/ 'localhost_!/b_!/d' enter ctrl+a t 'Both' enter").is("[Both: a] b")
	other.Is(t, "[Both: c] d")

	u.keys("esc f '/d' tab L s 'window' enter 'second' enter").Sees("Restores to ", "the cursor's browser")
	u.keys("esc M 'alpha' enter").Sees("Sent “d” to Alpha")
	other.Is(t, "[Both: c]")
	u.keys("L r").Sees("the cursor's browser", "u to undo")
	other.Is(t, "[Both: c] d")

	w.Run(t, "bridge", "stop")
	u.Sees("offline")
	u.keys("x").Sees("Nothing was sent")
	w.Connected(t, 2)
	u.Lacks("offline")
	u.Sees("2 groups")

	w.KillHub(t)
	w.Connected(t, 2).Run(t, "ungroup", "--query", "group:Both")
	u.Sees("0 groups", "5 tabs")
}

func TestPopupIncognitoAndSharedGroup(t *testing.T) {
	t.Parallel()
	w := browsertest.New(t, nil)
	w.Launch.Incognito = true
	w.Start(t).Connected(t, 1).Arrange(t, "[R: a] b")
	w.Chrome(t, nil, `await chrome.windows.create({url: %s, incognito: true}); await chrome.windows.create({url: %s, type: "popup"})`, w.Address("private"), w.Address("small"))
	w.Loaded(t)
	u := launch(t, w, nil)
	u.Sees("incognito", "popup", "private", "small")
	u.keys("f 'small' tab t 'P' enter").Sees("✗", "popup window")
	u.keys("f 'private' tab M").Sees("Move “private” to", "New window")
	if strings.Contains(u.Screen(), "2 tabs · a") || strings.Contains(u.Screen(), "● R ") {
		t.Errorf("an incognito tab is offered a place outside:\n%s", u.Screen())
	}
	u.keys("esc L s enter 'kept' enter").Sees("Saved 3 tabs", "Left out 1 incognito tab")

	team := &model.Browser{ID: "team", Run: "r", Name: "Team", LastFocused: 1, Windows: []*model.Window{{ID: 1, Type: "normal", Tabs: []*model.Tab{
		{ID: 1, WindowID: 1, GroupID: 7, Title: "plan", URL: "https://example.com/plan", Active: true},
		{ID: 2, WindowID: 1, GroupID: model.NoGroup, Title: "spare", URL: "https://example.com/spare"},
	}}}}
	team.SetGroup(&model.Group{ID: 7, WindowID: 1, Shared: true, Look: model.Look{Title: "Ours", Color: "green"}})
	w.Feed(t, team, wire.Protocol)
	u.keys("esc").Sees("Ours   shared")
	u.keys("f 'plan' tab T").Sees("This ends a group that is shared with others: Ours")
	u.keys("n").Sees("Nothing was changed")
}
