package hub_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

// guided starts `adopt` in a terminal, and waits until it waits.
func guided(t *testing.T, w *bt.World, args ...any) (*termtest.Term, model.Adoption) {
	t.Helper()
	term := termtest.Start(t, w.Command(append([]any{"adopt", "--session", "s"}, args...)...), 200, 40)
	term.Sees("Drag it into the group “s”", "Waiting for a tab")
	state, err := w.Client.State(bt.Context(t))
	bt.Must(t, err)
	return term, state.Browsers[0].Notes.Adoptions[0]
}

// addToGroup does what Chrome's tab menu does.
func addToGroup(t *testing.T, w *bt.World, a model.Adoption, names ...string) {
	t.Helper()
	var ids []model.TabID
	for _, name := range names {
		ids = append(ids, w.ID(t, name))
	}
	w.Chrome(t, nil, "await chrome.tabs.group({groupId: %s, tabIds: %s})", a.Group, ids)
}

func exits(t *testing.T, term *termtest.Term, code int, text string) {
	t.Helper()
	if have := term.Wait(); have != code || !strings.Contains(term.Screen(), text) {
		t.Fatalf("want exit %d and %q, got exit %d:\n%s", code, text, have, strings.TrimSpace(term.Screen()))
	}
}

func TestGuidedAdoptionAndRelease(t *testing.T) {
	const scene = "^p?token=secret a [G/red: b c d] | [Solo/green: e]"
	w := sessionWorld(t, scene)
	for _, name := range []string{"p?token=secret", "c", "e"} {
		term, a := guided(t, w)
		addToGroup(t, w, a, name)
		exits(t, term, 0, fmt.Sprint("\n", w.ID(t, name)))
		if strings.Contains(term.Screen(), "secret") {
			t.Errorf("a query was shown:\n%s", term.Screen())
		}
	}
	w.Is(t, "a [G: b d] [s: c p?token=secret e]")
	w.Run(t, "release", w.ID(t, "c"))
	w.Is(t, "a [G: b c d] [s: p?token=secret e]")
	w.Run(t, "session", "finish", "s")
	w.Is(t, scene)

	term, a := guided(t, w)
	addToGroup(t, w, a, "a")
	exits(t, term, 0, "Adopted")
	w.Chrome(t, nil, "await chrome.tabs.move(%s, {windowId: %s, index: -1})", w.ID(t, "a"), w.Tab(t, "e").WindowID)
	holding(t, w, "s", "")
	w.Is(t, "^p?token=secret [G: b c d] | [Solo: e] a")
}

func TestGuidedAdoptionWaitsForOneReadableTab(t *testing.T) {
	w := sessionWorld(t, "*a b c")
	w.Run(t, "open", "--background", "--wait", "load", "chrome://version/", "about:blank")
	w.Run(t, "sleep", w.ID(t, "c"))
	term, a := guided(t, w)
	addToGroup(t, w, a, "about:blank", "chrome://version/")
	term.Sees("chrome://version/ cannot be adopted: the browser keeps extensions out")
	addToGroup(t, w, a, "c")
	term.Sees("2 tabs came into the group")
	w.Chrome(t, nil, "await chrome.tabs.remove(%s)", w.ID(t, "chrome://version/"))
	term.Sees("it is asleep", "Press Enter to wake it")
	holding(t, w, "s", "")
	term.Press("enter")
	exits(t, term, 0, "Adopted")
	holding(t, w, "s", "c")
	w.Is(t, "a b [s: c] about:blank")

	term, a = guided(t, w)
	if err := w.Client.Pick(bt.Context(t), a.ID, w.ID(t, "about:blank")); model.CodeOf(err) != model.NotReadable {
		t.Errorf("picking a blank tab: %v", err)
	}
	bt.Must(t, w.Client.Pick(bt.Context(t), a.ID, w.ID(t, "a")))
	exits(t, term, 0, "Adopted")
	holding(t, w, "s", "a c")
	w.Is(t, "*a b [s: c] about:blank")
}

func TestGuidedAdoptionLeavesNothingBehind(t *testing.T) {
	w := sessionWorld(t, "*a b c")
	for how, end := range map[string]func(*termtest.Term, model.Adoption){
		"ctrl+c": func(term *termtest.Term, _ model.Adoption) { term.Press("ctrl+c"); exits(t, term, 130, "cancelled") },
		"ctrl+d": func(term *termtest.Term, _ model.Adoption) { term.Press("ctrl+d"); exits(t, term, 130, "cancelled") },
		"anchor": func(term *termtest.Term, a model.Adoption) {
			w.Chrome(t, nil, "await chrome.tabs.remove(%s)", a.Anchor)
			exits(t, term, 130, "was closed, so the adoption is cancelled")
		},
		"ui": func(term *termtest.Term, a model.Adoption) {
			bt.Must(t, w.Client.CancelAdoption(bt.Context(t), a.ID))
			exits(t, term, 130, "cancelled")
		},
		"kill": func(term *termtest.Term, _ model.Adoption) { term.Signal(os.Kill) },
	} {
		t.Log(how)
		term, a := guided(t, w)
		addToGroup(t, w, a, "a", "b")
		term.Sees("take out all but one")
		end(term, a)
		w.Is(t, "a b c")
		bt.Eventually(t, func() error {
			if s := summary(t, w, "s"); s.Name != "" {
				return fmt.Errorf("after %s there is still %+v", how, s)
			}
			return nil
		})
	}
	w.Fails(t, 130, "cancelled", "adopt")
	w.Is(t, "a b c")

	// With no hub at all, the page clears itself away.
	term, a := guided(t, w)
	addToGroup(t, w, a, "b", "c")
	term.Sees("take out all but one")
	w.KillHub(t)
	w.Is(t, "a b c")
	// A hub does so for a page that it finds.
	w.Connected(t, 1)
	w.Chrome(t, nil, "await chrome.tabs.create({url: 'ask.html?id=stale'})")
	w.Is(t, "a b c")
}

func TestAnchorShowsItsReasonAsText(t *testing.T) {
	w := sessionWorld(t, "a")
	const reason = `<img src=x> & "the #1 invoice"`
	term, _ := guided(t, w, "--reason", reason+"\x1b[2J\u202e")
	term.Sees(reason)
	bt.Eventually(t, func() error {
		text := w.OnAskPage(t, "document.querySelectorAll('img').length + ' ' + document.body?.innerText")
		if !strings.HasPrefix(text, "0 ") || !strings.Contains(text, reason) || !strings.Contains(text, "you, in a terminal") || !strings.Contains(text, "Drag it into") || strings.ContainsAny(text, "\x1b\u202e") {
			return fmt.Errorf("the page says %q", text)
		}
		return nil
	})
	w.OnAskPage(t, "setTimeout(() => document.getElementById('refuse').click()), ''")
	exits(t, term, 130, "cancelled")
	w.Is(t, "a")
}
