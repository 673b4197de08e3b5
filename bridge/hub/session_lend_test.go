package hub_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// awaitAdoption waits until an adoption's state holds some text.
func awaitAdoption(t *testing.T, w *bt.World, text string) (a model.Adoption) {
	t.Helper()
	bt.Eventually(t, func() error {
		state, err := w.Client.State(bt.Context(t))
		bt.Must(t, err)
		for _, a = range state.Browsers[0].Notes.Adoptions {
			if strings.Contains(a.State, text) {
				return nil
			}
		}
		return fmt.Errorf("the adoption says %q, not %q", a.State, text)
	})
	return a
}

func TestAdoptAnswersAnAgentWhoSeesNoCandidate(t *testing.T) {
	bt.Shared(t).Page("pay", "<meta charset=utf-8><title>Salary\u202e slip</title>")
	w := sessionWorld(t, "*a pay b c")
	client := w.NewClient()
	defer client.Close()
	agent := client.NewAgent(wire.Agent{ID: "agent-1", Session: "s"})
	defer agent.Close()
	answered := make(chan string, 1)
	go func() {
		view, err := agent.Act(bt.Context(t), wire.Act{Verb: wire.RequestTab})
		text, _ := json.Marshal(view)
		answered <- fmt.Sprint(view.Tab, " ", err, " ", string(text))
	}()
	addToGroup(t, w, awaitAdoption(t, w, "Waiting"), "pay", "b")
	awaitAdoption(t, w, " slip” at "+w.Address("pay")+", “b” at "+w.Address("b"))

	w.Run(t, "adopt", w.ID(t, "c"), "--session", "other")
	w.Run(t, "adopt", w.ID(t, "b"), "--session", "s", "--dry-run")
	awaitAdoption(t, w, "take out all but one")
	w.Run(t, "adopt", w.ID(t, "b"), "--session", "s")
	if answer := <-answered; !strings.HasPrefix(answer, fmt.Sprint(w.ID(t, "b"), " <nil>")) || strings.Contains(answer, "Salary") {
		t.Fatalf("the agent got %s", answer)
	}
	holding(t, w, "s", "b")
	w.Run(t, "release", w.ID(t, "b"))
	w.Is(t, "a pay b c")
}

func TestAdoptAnswersAnotherTerminal(t *testing.T) {
	w := sessionWorld(t, "*a b")
	term, _ := guided(t, w)
	w.Run(t, "adopt", w.ID(t, "b"), "--session", "s")
	exits(t, term, 0, fmt.Sprint("Adopted tab ", w.ID(t, "b")))
	w.Is(t, "a b")
}

func TestTakingALentTabOutOfItsGroupReleasesIt(t *testing.T) {
	w := sessionWorld(t, "a b c [G: d] | e")
	var group model.GroupID
	for _, name := range []string{"a", "b", "c"} {
		term, a := guided(t, w)
		addToGroup(t, w, a, name)
		exits(t, term, 0, "Adopted")
		group = a.Group
	}
	w.Run(t, "adopt", w.ID(t, "d"), "--session", "s")

	// None of these is that: out and in again, a tab that was lent where it stood, and the whole group moving.
	w.Chrome(t, nil, "await chrome.tabs.ungroup([%s, %s]); await chrome.tabs.group({groupId: %s, tabIds: %s})",
		w.ID(t, "d"), w.ID(t, "c"), group, w.ID(t, "c"))
	w.Chrome(t, nil, "await chrome.tabGroups.move(%s, {windowId: %s, index: -1})", group, w.Tab(t, "e").WindowID)
	w.Mirrored(t)
	// Nor is a change by query.
	w.Run(t, "ungroup", "--query", "url:/c")
	w.Chrome(t, nil, "await chrome.tabs.ungroup(%s)", w.ID(t, "a"))
	holding(t, w, "s", "d c b")
	w.Chrome(t, nil, "await chrome.tabs.move(%s, {windowId: %s, index: 0})", w.ID(t, "b"), w.Tab(t, "d").WindowID)
	holding(t, w, "s", "d c")
	w.Is(t, "b d | e c a")
}
