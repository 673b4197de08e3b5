package safety_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func TestAPlanLeavesWhatThePersonDoesMeanwhile(t *testing.T) {
	w, relay := relayed(t, "d c [Here/blue: b] a x y | *e f [There/red: g] h")
	change := func() {
		w.Chrome(t, nil, `
			const [here, there, y, f, h] = [%s, %s, %s, %s, %s];
			await chrome.tabGroups.update(here, {title: "Renamed"});
			await chrome.tabGroups.update(there, {title: "Moved on", collapsed: true});
			await chrome.tabs.update(y, {pinned: true});
			await chrome.tabs.update(f, {pinned: true});
			await chrome.tabs.update(h, {active: true, muted: true});`,
			w.Tab(t, "b").GroupID, w.Tab(t, "g").GroupID, w.ID(t, "y"), w.ID(t, "f"), w.ID(t, "h"))
	}
	meanwhile(t, w, relay, "tabs.move", 1, change, "sort", "--by", "title", "--window", 1)
	w.Is(t, "^y a c d [Renamed/blue: b] x | ^f e [Moved on/red/collapsed: g] h")
	if h := w.Tab(t, "h"); !h.Active || !h.MutedInfo.Muted {
		t.Errorf("the other window's tab was put back: %+v", h)
	}
	w.Run(t, "undo")
	w.Is(t, "^y d c [Renamed/blue: b] a x | ^f e [Moved on/red/collapsed: g] h")
}

func TestAnEditSparesATabThatHasNavigated(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b c")
	editor := filepath.Join(t.TempDir(), "editor")
	navigate := fmt.Sprintf(`%s call tabs.update '[%d, {"url": %q}]' && until %[1]s list | grep -q bank; do :; done`, bt.Binary(t), w.ID(t, "b"), w.Address("bank"))
	bt.Must(t, os.WriteFile(editor, []byte("#!/bin/sh\nsed -i '/  [bc]  </d' \"$1\"\n"+navigate+"\n"), 0o700))
	t.Setenv("VISUAL", editor)
	says(t, w.Run(t, "edit"), "navigated")
	w.Is(t, "a bank")
}

func TestASendSparesATabThatHasNavigated(t *testing.T) {
	home, relay := relayed(t, "keep [G: a b]")
	work := home.Another(t).Connected(t, 2).Arrange(t, "x")
	navigate := func() { home.Navigate(t, "b", "elsewhere") }
	meanwhile(t, home, relay, "tabs.create", 1, navigate, "send", "--group", "G", "--browser", "Chromium", "--to", "Chromium 2")
	work.Is(t, "x [G: a b]")
	home.Is(t, "keep [G: elsewhere]")
}

func TestAFailingEditorKeepsTheText(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("VISUAL", `sh -c 'echo "# an hour of work" >>"$0"; exit 1'`)
	_, path, _ := strings.Cut(w.Fails(t, 1, "your text is kept in ", "edit").Err, "kept in ")
	if text, err := os.ReadFile(strings.TrimSpace(path)); err != nil || !strings.Contains(string(text), "an hour of work") {
		t.Errorf("what is kept is %q: %v", text, err)
	}
}

func TestUndoDoesNotPassOverABrowserThatIsAway(t *testing.T) {
	home := own(t, "a b")
	work := home.Another(t).Connected(t, 2).Arrange(t, "x y")
	home.Run(t, "pin", home.ID(t, "a"), "--browser", "Chromium")
	home.Run(t, "close", work.ID(t, "y"), "--browser", "Chromium 2")
	work.Browser.Kill()
	home.Connected(t, 1).Fails(t, 3, "Chromium 2 is not connected", "undo")
	home.Lists(t, "is:pinned", "a")
	home.Run(t, "undo", "--browser", "Chromium")
	home.Is(t, "a b")
}

func TestUndoDoesNotDuplicateATabThatWasReopenedByHand(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b c b")
	w.Run(t, "close", w.Truth(t).Windows[0].Tabs[1].ID, w.ID(t, "c"))
	w.Open(t, "c")
	w.Run(t, "undo")
	w.Is(t, "a b b c")
}

func TestAgesOutlastTheHub(t *testing.T) {
	w := own(t, "*a b old")
	w.Lists(t, "older:3s", "b old")
	w.Run(t, "bridge", "stop")
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {active: true})`, w.ID(t, "b"))
	same(t, "what is older", w.Run(t, "list", "older:3s", "--columns", "title").Out, "old\n")
}

func TestLeavingOutASessionThatIsNotThereIsRefused(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b | c")
	w.Fails(t, 1, "no session", "close", "--query", "!session:typo window:1")
	w.Lists(t, "localhost", "a b c")
}

func TestOnlyAnActionsOwnEventsAreMarkedAsIts(t *testing.T) {
	w, relay := relayed(t, "c b a | x y")
	follower := w.NewClient()
	defer follower.Close()
	_, err := follower.Next(t.Context(), true)
	bt.Must(t, err)
	y := w.ID(t, "y")
	meanwhile(t, w, relay, "tabs.move", 1, func() { w.Chrome(t, nil, `await chrome.tabs.move(%s, {index: 0})`, y) }, "sort", "--by", "title", "--window", 1)
	for moves := 0; moves < 3; {
		update, err := follower.Next(bt.Context(t), false)
		bt.Must(t, err)
		for _, e := range update.Events {
			if e.Name != model.TabMoved {
				continue
			}
			if moves++; (e.By == "") != (e.Tab() == y) {
				t.Errorf("the move of tab %d is by %q, and the person moved %d", e.Tab(), e.By, y)
			}
		}
	}
}

func TestReopeningAfterARestartUsesNoOldID(t *testing.T) {
	w := own(t, "a [Mine/red: b]")
	w.Close(t, "b")
	w.Mirrored(t)
	crash(t, w)
	w.Arrange(t, "x | [Other/blue: y]")
	closed := decode[[]intent.ClosedTab](t, w.Run(t, "history", "--closed", "--json"))
	closed = slices.DeleteFunc(closed, func(c intent.ClosedTab) bool { return c.Title != "b" })
	// Ids can come again in another run.
	closed[0].Window, closed[0].Group.ID = w.Tab(t, "y").WindowID, w.Tab(t, "y").GroupID
	_, err := w.Client.Do(t.Context(), intent.Intent{Kind: intent.Reopen, Closed: closed[:1]}, nil)
	bt.Must(t, err)
	w.Lists(t, "group:Mine", "b")
}
