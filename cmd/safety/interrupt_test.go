package safety_test

import (
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestAnInterruptedCloseComesBackWhole(t *testing.T) {
	scene := "keep [G/red: " + pages("p", 30) + "] | other"
	w, relay := relayed(t, scene)
	for how, stop := range interruptions(t, w) {
		t.Log(how)
		interrupt(t, w, relay, "tabs.remove", 1, stop(), "close", "--group", "G")
		w.Connected(t, 1).Run(t, "undo")
		w.Is(t, scene)
	}
}

func TestCancellingAtALeavePromptLosesNothing(t *testing.T) {
	w := own(t, "a [G/red: b guarded@mail c] d")
	for _, leave := range []bool{true, false} {
		session := w.InPage(t, nil, "guarded@mail", `onbeforeunload = (e) => e.preventDefault(); 0`)
		bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.enable", nil, nil))
		term := termtest.Start(t, w.Command("close", "--group", "G"), 200, 10, termtest.Timeout(bt.Patience))
		term.Sees("waiting for you in the browser")
		term.Press("ctrl+c")
		if code := term.Wait(); code != 130 {
			t.Errorf("exit %d:\n%s", code, term.Screen())
		}
		bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.handleJavaScriptDialog", map[string]any{"accept": leave}, nil))
		if leave {
			w.Is(t, "a d")
		} else {
			w.Is(t, "a [G: guarded@mail] d")
			w.Chrome(t, nil, `await chrome.tabGroups.update(%s, {color: "cyan"})`, w.Tab(t, "guarded@mail").GroupID)
		}
		w.Mirrored(t)
		w.Run(t, "undo")
		w.Is(t, "a [G: b guarded@mail c] d")
		w.Loaded(t)
	}
	w.Is(t, "a [G/cyan: b guarded@mail c] d")
}

func TestAnInterruptedRestoreLeavesNoDuplicates(t *testing.T) {
	w, relay := relayed(t, "a")
	save(t, w, "many", pages("p", 24))
	for how, stop := range interruptions(t, w) {
		t.Log(how)
		interrupt(t, w, relay, "tabs.create", 5, stop(), "layout", "restore", "many")
		w.Connected(t, 1).Run(t, "undo")
		w.Is(t, "a")
	}
	interrupt(t, w, relay, "tabs.create", 12, interruptions(t, w)["killed hub"](), "layout", "restore", "many")
	w.Connected(t, 1).Run(t, "layout", "restore", "many")
	w.Is(t, "a | "+pages("p", 24))
}

func TestAnInterruptedUndoLeavesNoDuplicates(t *testing.T) {
	scene := "keep [G/red: " + pages("p", 24) + "] last"
	w, relay := relayed(t, scene)
	w.Run(t, "close", "--group", "G")
	for how, stop := range interruptions(t, w) {
		t.Log(how)
		interrupt(t, w, relay, "tabs.create", 3, stop(), "undo")
		w.Connected(t, 1)
	}
	w.Run(t, "undo")
	w.Is(t, scene)
	w.Run(t, "redo")
	w.Is(t, "keep last")

	// After a restart, the step's ids mean nothing.
	crash(t, w)
	interrupt(t, w, relay, "tabs.create", 3, interruptions(t, w)["ctrl+c"](), "undo")
	w.Run(t, "undo")
	w.Is(t, "about:blank | [G/red: "+pages("p", 24)+"]")
}

func TestAnInterruptedSendLeavesEachTabOnce(t *testing.T) {
	const scene = "keep [G/red: a b c d e f]"
	home, relay := relayed(t, scene)
	work := home.Another(t).Connected(t, 2).Arrange(t, "x")
	send := []any{"send", "--group", "G", "--browser", "Chromium", "--to", "Chromium 2"}
	undo := func() {
		t.Helper()
		home.Connected(t, 2).Run(t, "undo")
		home.Is(t, scene)
		work.Is(t, "x")
		home.Loaded(t)
		home.Mirrored(t)
	}
	ways := interruptions(t, home)
	interrupt(t, home, relay, "tabs.remove", 1, ways["ctrl+c"](), send...)
	work.Is(t, "x [G: a b c d e f]")
	undo()
	interrupt(t, home, relay, "tabs.create", 3, ways["killed hub"](), send...)
	undo()
	interrupt(t, home, relay, "tabs.create", 3, ways["killed hub"](), send...)
	home.Connected(t, 2).Run(t, send...)
	home.Is(t, "keep")
	work.Is(t, "x [G: a b c d e f]")
	undo()
}
