package ui_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestMarkAllSparesAndAnEditedTabAsks(t *testing.T) {
	u := start(t, "^mail *a draft b | c")
	u.w.Type(t, "draft", "field", "some words")
	u.Sees("draft ✎")
	u.keys("s z").Sees("Spared 2 tabs: 1 edited, 1 pinned", "put to sleep “b”")
	u.keys("y").Sees("Put “b” to sleep")
	u.keys("/ '!is:active' enter ctrl+a x").Sees("Closed “b”", "Spared 2 tabs")
	u.is("^mail a draft | c")

	u.keys("esc / 'draft' enter G Z").Sees("Put to sleep “draft”?", "What was typed into “draft” will be lost")
	u.keys("n x").Sees("Close “draft”?", "(edited)")
	u.keys("y").is("^mail a | c")
	u.keys("esc / 'is:pinned' enter ctrl+a x").is("a | c")
}

func TestAConfirmedCloseSparesWhatHasChangedSince(t *testing.T) {
	u := start(t, "a | b draft c")
	u.keys("] x").Sees("This closes all of Window 2", "close “b”")
	u.w.Navigate(t, "b", "bank")
	u.w.Type(t, "draft", "field", "some words")
	u.w.Lists(t, "is:edited", "draft")
	u.keys("y").Sees("Closed “c”", "Spared 2 tabs: 1 edited, 1 navigated")
	u.is("a | bank draft")
}

func TestAConfirmedUndoTakesBackNoOtherStep(t *testing.T) {
	u := start(t, "a b c")
	u.keys("p").Sees("Pinned “a”")
	u.keys("G U").Sees("Muted “c”")
	u.keys("H down enter").Sees("Undo 2 steps?")
	u.w.Run(t, "group", u.w.ID(t, "b"), "--title", "Meanwhile")
	u.keys("y").Sees("another step has come first")
	u.is("^a [Meanwhile: b] c")
}

func TestLostTabsAreOfferedUntilRestoredOrDismissed(t *testing.T) {
	const scene = "^mail a [G/red: b c] | d"
	w := browsertest.New(t, nil).KeepStorage().Start(t).Connected(t, 1).Arrange(t, scene)
	u := launch(t, w, nil)
	u.Sees("5 tabs")
	crash := func() {
		w.Mirrored(t)
		w.Browser.Kill()
		w.Connected(t, 0).Start(t).Connected(t, 1)
	}
	crash()
	u.Sees("Chromium came back with 0 of 5 tabs", "b restores the missing 5 tabs")
	w.Arrange(t, "^mail")
	u.Sees("Chromium came back with 1 of 5 tabs")
	u.keys("b").is(scene)
	u.Lacks("came back")

	crash()
	u.Sees("came back")
	u.keys("B").Sees("Dismissed 5 lost tabs", "is kept as backup:")
	u.Lacks("came back")
	w.Run(t, "bridge", "stop")
	w.Fails(t, 0, "Nothing is missing", "layout", "restore", "--backup")
}
