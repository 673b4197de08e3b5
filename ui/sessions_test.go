package ui_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// guide begins a guided adoption from outside the UI, and returns what cancels it.
func guide(t *testing.T, w *browsertest.World, session, reason string) (cancel func()) {
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = w.Client.As(session).Guide(ctx, reason, nil)
	}()
	return func() {
		stop()
		<-ended
	}
}

func TestSessions(t *testing.T) {
	u := start(t, "a b")
	u.keys("S n 'billing' enter a").Sees("Adopted “a” into billing", "◆ billing")
	u.w.Run(t, "open", u.w.Address("one"), u.w.Address("two"), "--session", "billing", "--background")
	u.w.Loaded(t)
	u.Sees("two muted  ◆ billing")
	u.keys("S").Sees("2 own, 1 lent")
	u.choose("billing").keys("r 'books' enter").is("a b [books: one two]")
	u.keys("S").choose("books").keys("t").Sees(`/session:"books"`, "3 of 4")
	u.keys("G space S").choose("books").keys("x").Sees("close    “one”", "keep     “two”", "release  “a”")
	u.keys("y").Sees("Finished “books”")
	u.is("a b two")
	u.Lacks("◆")
}

// choose moves the cursor of a menu down to a line.
func (u *user) choose(text string) *user {
	u.t.Helper()
	_, top := u.Find("╭─ Sessions")
	for i, line := range strings.Split(u.Screen(), "\n")[top+1:] {
		if strings.Contains(line, " "+text+"  ") && strings.Contains(line, " lent") {
			return u.keys(strings.Repeat("j ", i))
		}
	}
	u.t.Fatalf("%s is not listed:\n%s", text, u.Screen())
	return u
}

func TestGuidedAdoption(t *testing.T) {
	u := start(t, "a dozing")
	u.w.Chrome(t, nil, "await chrome.tabs.discard(%s)", u.w.ID(t, "dozing"))
	for _, key := range []string{"esc", "ctrl+c"} {
		u.keys("A").Sees("Lend a tab to “main”", "Drag it into the group", "Waiting for a tab")
		u.keys(key).Sees("The adoption was cancelled")
		u.Lacks("Lend a tab")
		u.is("a dozing")
	}
	u.keys("A").Sees("Waiting for a tab")
	u.keys("j a").Sees("it is asleep", "w wakes it")
	u.keys("w").Sees("Adopted “dozing” into main", "◆ main")
	u.keys("R").Sees("Released")
	u.is("a dozing")
}

func TestAgentAsksAndLeaves(t *testing.T) {
	u := start(t, "a b")
	client := u.w.NewClient()
	defer client.Close()
	agent := client.NewAgent(wire.Agent{ID: "agent-1", Session: "robot"})
	defer agent.Close()
	act := func(act wire.Act) <-chan error {
		ended := make(chan error, 1)
		go func() {
			_, err := agent.Act(t.Context(), act)
			ended <- err
		}()
		return ended
	}
	want := func(ended <-chan error, code model.Code) {
		t.Helper()
		if err := <-ended; model.CodeOf(err) != code {
			t.Fatalf("the agent got %v, not %q:\n%s", err, code, u.Screen())
		}
	}

	asked := act(wire.Act{Verb: wire.RequestTab, Text: "to pay the invoice"})
	u.Sees("asks: “to pay the invoice”", "esc cancels")
	u.keys("ctrl+c").Sees("Cancelled the adoption")
	want(asked, model.Cancelled)
	asked = act(wire.Act{Verb: wire.RequestTab})
	u.Sees("asks for a tab", "esc cancels")
	u.keys("a").Sees("Lend “a” to “robot”?")
	u.keys("y")
	want(asked, "")

	for _, c := range []struct {
		key, site string
		code      model.Code
	}{{"n", "bank", model.SiteNotAllowed}, {"y", "shop", ""}} {
		asked = act(wire.Act{Verb: wire.OpenTab, URL: u.w.Address("page@" + c.site)})
		u.Sees("“robot” asks for a site", "! answers")
		u.keys("!").Sees("Let “robot” use this site?", c.site+".localhost")
		u.keys(c.key)
		want(asked, c.code)
		u.Lacks("asks for a site")
	}

	agent.Close()
	u.Sees("1 session left over", "◆ robot left over")
	u.keys("S").choose("robot").keys("x y").is("a b")
	u.Lacks("left over")
}
