package projects

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

// lists waits until `switch` lists projects by these names and kinds.
func lists(t *testing.T, w *bt.World, want string) {
	t.Helper()
	bt.Eventually(t, func() error {
		out := w.Run(t, "switch").Out
		if got := column(out, 0) + " / " + column(out, 1); got != want {
			return fmt.Errorf("the projects are %q, not %q", got, want)
		}
		return nil
	})
}

func TestSwitchingShowsTheLastTabAndGoesBack(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "x [Work/red: a b] [Trip/green: c d]")
	w.Run(t, "focus", w.ID(t, "b"))
	// The person goes to the other project by hand.
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {active: true})`, w.ID(t, "d"))
	w.Run(t, "switch", "work")
	w.Is(t, "x [Work/red: a *b] [Trip/green/collapsed: c d]")
	w.Run(t, "switch", "-")
	w.Is(t, "x [Work/red/collapsed: a b] [Trip/green: c *d]")
	w.Run(t, "focus", w.ID(t, "x"))
	w.Run(t, "focus", "--previous")
	w.Is(t, "x [Work: a b] [Trip: c *d]")
	w.Run(t, "focus", "--previous")
	w.Is(t, "*x [Work: a b] [Trip: c d]")
	w.Fails(t, 1, `no group, named window or stash "Play"`, "switch", "Play")
}

func TestAStashedGroupComesBackAsOneGroupAtItsLastTab(t *testing.T) {
	w := bt.New(t, nil).KeepStorage().Start(t).Connected(t, 1).Arrange(t, "x [Trip/green: a b] | y [Trip/green: c]")
	w.Run(t, "layout", "stash", "Trip", w.ID(t, "c"))
	w.Run(t, "focus", w.ID(t, "b"))
	w.Run(t, "focus", w.ID(t, "x"))
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip")
	w.Is(t, "x | y")
	lists(t, w, "Trip / stash")

	w.Run(t, "bridge", "stop")
	bt.Must(t, w.Browser.Close())
	w.Start(t).Connected(t, 1).Arrange(t, "z [Work/red: w]")
	w.Run(t, "switch", "trip")
	w.Is(t, "z [Work/red/collapsed: w] [Trip/green: c a *b]")
	lists(t, w, "Trip, Work / group, group")
	w.Run(t, "undo")
	w.Is(t, "z [Work: w]")
	lists(t, w, "Work, Trip / group, stash")
}

func TestAStashComesBackByItselfOnce(t *testing.T) {
	w := bt.New(t, nil).KeepStorage().Start(t).Connected(t, 1).Arrange(t, "x [Soon/green: a b] [Later/red: c] [Never: d]")
	w.Fails(t, 2, "is not a time", "layout", "stash", "Soon", "--group", "Soon", "--until", "someday")
	w.Run(t, "layout", "stash", "Never", "--group", "Never", "--until", "3d")
	w.Run(t, "layout", "stash", "Soon", "--group", "Soon", "--until", "1s")
	w.Is(t, "*x [Later/red: c] [Soon/green: a b]")

	// The other's time passes while nothing runs.
	due := time.Now().Add(4 * time.Second)
	w.Run(t, "layout", "stash", "Later", "--group", "Later", "--until", due.Format(time.RFC3339))
	w.Run(t, "bridge", "stop")
	w.Close(t, "a", "b")
	bt.Must(t, w.Browser.Close())
	<-time.After(time.Until(due))
	w.Start(t).Connected(t, 1)
	w.Lists(t, "group:Later", "c")
	lists(t, w, "Later, Soon, Never / group, stash, stash")
}

func TestALayoutIsRenamedAndEditedAndAFailedEditResumed(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a [Trip: b c]")
	w.Run(t, "layout", "save", "Draft")
	w.Run(t, "layout", "save", "Taken")
	w.Fails(t, 2, `there is a layout "Taken" already`, "layout", "rename", "Draft", "Taken")
	w.Run(t, "layout", "rename", "Draft", "Plan")
	w.Fails(t, 1, "Draft", "layout", "show", "Draft")

	temp := t.TempDir()
	edit := func(editor string, args ...any) (string, error) {
		cmd := w.Command(args...)
		cmd.Env = append(cmd.Env, "TMPDIR="+temp, "VISUAL="+editor)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	for _, command := range [][]any{{"layout", "edit", "Plan"}, {"edit"}} {
		said, err := edit(`f() { sed -i s/Trip/Voyage/ "$1"; exit 1; }; f`, command...)
		if has(t, said, "--resume"); err == nil {
			t.Errorf("%v succeeded though the editor failed", command)
		}
		said, err = edit("true", append(command, "--resume")...)
		if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 {
			t.Errorf("%v, resumed: %s, and %v is left", command, errors.Join(err, errors.New(said)), left)
		}
	}
	w.Is(t, "a [Voyage: b c]")
	has(t, w.Run(t, "layout", "show", "Plan").Out, "Voyage")
	if earlier := w.Run(t, "layout", "show", "Plan", "--earlier", "1").Out; !strings.Contains(earlier, "Trip") {
		t.Errorf("the version before the edit is %s", earlier)
	}
}

func TestGroupsAreNotMadeTwiceInAnotherCase(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "[Pay: a] b")
	w.Run(t, "group", w.ID(t, "b"), "--title", "pay")
	w.Is(t, "[Pay: a b]")
}

func TestADryRunNamesTheTabs(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a ^pinned other")
	has(t, w.Run(t, "close", w.ID(t, "pinned"), w.ID(t, "other"), "--dry-run").Out, "close 2 tabs", "other", "pinned")
	w.Is(t, "^pinned a other")
}
