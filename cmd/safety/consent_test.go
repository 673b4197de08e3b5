package safety_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func agent(t *testing.T, w *bt.World, id, session string, level wire.Level) *bridge.Client {
	client := w.Client.NewAgent(wire.Agent{ID: id, Session: session, Level: level, Sites: []string{"localhost"}})
	t.Cleanup(client.Close)
	return client
}

// request has an agent ask for a tab, and returns the adoption once it waits.
func request(t *testing.T, w *bt.World, asker *bridge.Client) (waiting model.Adoption, lent <-chan model.TabID) {
	t.Helper()
	answer := make(chan model.TabID, 1)
	go func() {
		view, _ := asker.Act(t.Context(), wire.Act{Verb: wire.RequestTab})
		answer <- view.Tab
	}()
	bt.Eventually(t, func() error {
		state, err := w.Client.State(t.Context())
		if err != nil || len(state.Browsers[0].Notes.Adoptions) == 0 || state.Browsers[0].Notes.Adoptions[0].State != "Waiting for a tab" {
			return fmt.Errorf("no adoption waits: %w", err)
		}
		waiting = state.Browsers[0].Notes.Adoptions[0]
		return nil
	})
	return waiting, answer
}

func TestOnlyADeliberateActLendsATab(t *testing.T) {
	const name = "bank.localhost"
	w := own(t, "home")
	t.Setenv("VISUAL", `sed -i '/ pay  </{s/^ */    /;h;d}; /^ *group .*bank/G'`)
	bt.Must(t, os.WriteFile(w.Paths.Config, []byte("[[rules]]\nquery = 'pay'\ngroup = '"+name+"'\n"), 0o600))
	asker, other := agent(t, w, "asker", name, wire.OwnTabs), agent(t, w, "other", "other", wire.All)
	w.Arrange(t, "home ["+name+": pay@bank]").Run(t, "layout", "save", "bank")
	for how, act := range map[string]func(waiting model.Adoption){
		"by site":    func(model.Adoption) { w.Run(t, "tidy", "--by-site") },
		"by rule":    func(model.Adoption) { w.Run(t, "tidy") },
		"by title":   func(model.Adoption) { w.Run(t, "group", w.ID(t, "pay@bank"), "--title", name) },
		"by query":   func(a model.Adoption) { w.Run(t, "group", "--query", "pay", "--into", a.Group) },
		"by restore": func(model.Adoption) { w.Run(t, "layout", "restore", "bank") },
		"by edit": func(a model.Adoption) {
			if w.Run(t, "edit"); w.Tab(t, "pay@bank").GroupID != a.Group {
				t.Errorf("the edit did not move the tab: %s", bt.Dump(w.Truth(t)))
			}
		},
		"by open": func(model.Adoption) { w.Run(t, "open", w.Address("more@bank"), "--group", name, "--wait", "load") },
		"by a link": func(a model.Adoption) {
			w.Chrome(t, nil, `await chrome.tabs.update((await chrome.tabs.duplicate(%s)).id, {url: %s})`, a.Anchor, w.Address("more@bank"))
			w.Loaded(t)
		},
		"by another agent": func(a model.Adoption) {
			_, err := other.Call(t.Context(), "tabs.group", map[string]any{"groupId": a.Group, "tabIds": w.ID(t, "pay@bank")})
			bt.Must(t, err)
		},
	} {
		t.Run(how, func(t *testing.T) {
			w.Arrange(t, "home pay@bank meant")
			waiting, lent := request(t, w, asker)
			act(waiting)
			// Beside another newcomer this one would not be lent, and the test would time out.
			w.Run(t, "move", w.ID(t, "meant"), "--into", waiting.Group)
			select {
			case id := <-lent:
				if id != w.ID(t, "meant") {
					t.Errorf("tab %d was lent", id)
				}
			case <-time.After(bt.Patience / 3):
				t.Error("the tab that the person moved was not lent, so another is a candidate")
				bt.Must(t, w.Client.CancelAdoption(t.Context(), waiting.ID))
				<-lent
			}
			_, err := asker.Act(t.Context(), wire.Act{Verb: wire.FinishWork})
			bt.Must(t, err)
		})
	}
}

func TestASecondAgentCannotShareALiveSession(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	first, second := agent(t, w, "first", "shared", wire.OwnTabs), agent(t, w, "second", "shared", wire.OwnTabs)
	view, err := first.Act(t.Context(), wire.Act{Verb: wire.OpenTab, URL: w.Address("private"), Wait: bt.Patience})
	bt.Must(t, err)
	if seen, err := second.Act(t.Context(), wire.Act{Verb: wire.ListTabs}); model.CodeOf(err) != model.NotOwned || len(seen.Tabs) > 0 {
		t.Errorf("the second agent sees %v: %v", seen.Tabs, err)
	}
	if _, err := second.Peek(t.Context(), view.Tab); model.CodeOf(err) != model.NotOwned {
		t.Errorf("the second agent's peek ended with %v", err)
	}
	_, err = first.Act(t.Context(), wire.Act{Verb: wire.FinishWork})
	bt.Must(t, err)
}

func TestAPromptFromBeforeACrashLeavesTheAgentInItsSession(t *testing.T) {
	w := own(t, "home")
	worker := agent(t, w, "worker", "first", wire.OwnTabs)
	act := func(act wire.Act) wire.AgentView {
		t.Helper()
		view, err := worker.Act(t.Context(), act)
		bt.Must(t, err)
		return view
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		_, _ = worker.Act(ctx, wire.Act{Verb: wire.OpenTab, URL: w.Address("pay@bank")}) // It is cancelled.
	}()
	bt.Eventually(t, func() error {
		if !strings.Contains(w.Run(t, "list", "--json").Out, "ask.html") {
			return errors.New("nobody is being asked")
		}
		return nil
	})
	crash(t, w)
	act(wire.Act{Verb: wire.NameSession, Text: "second"})
	act(wire.Act{Verb: wire.OpenTab, URL: w.Address("mine"), Wait: bt.Patience})
	cancel()
	<-asked
	if view := act(wire.Act{Verb: wire.ListTabs}); view.Session != "second" || len(view.Tabs) != 1 {
		t.Errorf("the agent is in %q, with %v", view.Session, view.Tabs)
	}
}
