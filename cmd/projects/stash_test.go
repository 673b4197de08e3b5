package projects

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func fresh(t *testing.T, scene string) *bt.World {
	w := bt.Shared(t)
	bt.Must(t, os.RemoveAll(filepath.Join(w.Paths.Data, "layouts")))
	return w.Arrange(t, scene)
}

func scene(t *testing.T, w *bt.World) string { return bt.Scene(w.Truth(t), false, false) }

func TestAStashTakesNoTabFromAnotherProject(t *testing.T) {
	w := fresh(t, "x [Trip: a docs] [Work: docs b]")
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip")
	w.Run(t, "switch", "Trip")
	has(t, scene(t, w), "[Work: docs b]")
}

func TestAStashThatIsDueUnpinsNothing(t *testing.T) {
	w := fresh(t, "^mail x [Trip: a mail]")
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip", "--until", "1s")
	w.Is(t, "^mail x [Trip: a mail]")
}

func TestATypoInTheConfigLosesNoStashedTabs(t *testing.T) {
	w := fresh(t, "x a b")
	good := "layouts_dir = \"" + t.TempDir() + "\"\n"
	configure(t, w, good)
	w.Run(t, "layout", "stash", "Later", w.ID(t, "a"))
	configure(t, w, good+"theme = dark\n")
	has(t, w.Run(t, "layout", "list").Out, "Later")
	configure(t, w, "layouts_dir = here")
	w.Run(t, "layout", "stash", "Later", w.ID(t, "b"))
	configure(t, w, good)
	has(t, w.Run(t, "layout", "show", "Later").Out, w.Address("a"), w.Address("b"))
}

func TestAnUndoneStashStaysUndone(t *testing.T) {
	w := fresh(t, "x [Trip: a b]")
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip")
	w.Run(t, "undo")
	w.Loaded(t)
	w.Close(t, "b")
	w.Mirrored(t)
	w.Run(t, "switch", "Trip")
	if got := scene(t, w); got != "x [Trip: a]" {
		t.Error(got)
	}
}

func TestAnUndoneSwitchKeepsTheTime(t *testing.T) {
	w := fresh(t, "x [Trip: a b]")
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip", "--until", "3d")
	w.Run(t, "switch", "Trip")
	w.Run(t, "undo")
	has(t, w.Run(t, "layout", "list").Out, "stashed until")
}

func TestAStashIsListedThoughItsPageIsOpenElsewhere(t *testing.T) {
	w := fresh(t, "x [Trip: a] [Work: a b]")
	w.Run(t, "layout", "stash", "Trip", "--group", "Trip")
	has(t, w.Run(t, "switch").Out, "Trip")
}

func TestAddingToAStashDoesNotPostponeIt(t *testing.T) {
	w := fresh(t, "x a b")
	w.Run(t, "layout", "stash", "Later", w.ID(t, "a"), "--until", "2s")
	w.Run(t, "layout", "stash", "Later", w.ID(t, "b"), "--until", "30d")
	w.Lists(t, "regex:/a$", "a")
}

func TestAStashComesBackInItsOwnBrowser(t *testing.T) {
	w := bt.New(t, nil).Start(t).Connected(t, 1).Arrange(t, "x [Trip: a b]")
	other := w.Another(t)
	w.Connected(t, 2)
	other.Open(t, "private")
	w.Lists(t, "private", "private")
	w.Run(t, "layout", "stash", "Trip", w.ID(t, "a"), w.ID(t, "b"))
	w.Run(t, "layout", "stash", "Trip", other.ID(t, "private"))
	w.Run(t, "switch", "Trip")
	if got := scene(t, other); strings.Contains(got, "a b") {
		t.Errorf("the first browser's tabs opened in the second: %s", got)
	}
}
