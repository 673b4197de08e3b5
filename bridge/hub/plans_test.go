package hub_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

func TestPlannerReachesRandomArrangements(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "^a b [G: c d e] f g | h [H: i j] k l | m n")
	random := seeded(t)
	for round := range 60 {
		now := plan.Of(w.Truth(t))
		want := plantest.Shuffle(random, now)
		in := intent.Intent{Kind: intent.Arrange, Edit: &plan.Edit{From: now, To: want}, DryRun: true}
		planned, err := w.Client.Do(t.Context(), in, nil)
		browsertest.Must(t, err)
		in.DryRun = false
		done, err := w.Client.Do(t.Context(), in, nil)
		if have := plantest.Shape(plan.Of(w.Truth(t))); err != nil || have != plantest.Shape(want) {
			t.Fatalf("round %d: %v\nfrom\n%s\nChrome is\n%s\nand should be\n%s\nafter %s", round, err, plantest.Shape(now), have, plantest.Shape(want), calls(done))
		}
		// The planner's idea of Chrome is right only if no move had to be made good.
		if moves(done) > moves(planned) {
			t.Errorf("round %d: from\n%s\nto\n%s\nplanned %s\nbut needed %s", round, plantest.Shape(now), plantest.Shape(want), calls(planned), calls(done))
		}
	}
}

func moves(o intent.Outcome) (n int) {
	for _, call := range o.Calls {
		if strings.HasSuffix(call.Method, ".move") || strings.HasSuffix(call.Method, "group") {
			n++
		}
	}
	return n
}

func calls(o intent.Outcome) (text string) {
	for _, call := range o.Calls {
		text += fmt.Sprintf("\n\t%s %s", call.Text, call.Error)
	}
	return text
}

// picture is all that undo promises to restore. Windows are compared in any
// order, because one that comes back is a new one.
func picture(b *model.Browser) string {
	strips := strings.Split(browsertest.Scene(b, true, false), " | ")
	for i, window := range b.Windows {
		for at, tab := range window.Tabs {
			if tab.MutedInfo.Muted {
				strips[i] += " muted:" + strconv.Itoa(at)
			}
		}
	}
	slices.Sort(strips)
	return strings.Join(strips, "\n")
}

func randomIntent(random *rand.Rand, w *browsertest.World, b *model.Browser) intent.Intent {
	tabs := slices.Collect(b.Tabs())
	pick := func() *model.Tab { return tabs[random.IntN(len(tabs))] }
	in := intent.Intent{Tabs: model.IDs([]*model.Tab{pick(), pick(), pick()}[:1+random.IntN(3)])}
	title, window, group := "g"+strconv.Itoa(random.IntN(4)), strconv.Itoa(int(pick().WindowID)), strconv.Itoa(int(pick().GroupID))
	kinds := []intent.Kind{
		intent.Group, intent.Group, intent.Ungroup, intent.Set, intent.Move, intent.Move, intent.Move, intent.Nudge, intent.Open, intent.Duplicate,
		intent.Close, intent.Close, intent.Pin, intent.Unpin, intent.Mute, intent.Sleep, intent.Sort, intent.GroupBySite, intent.Dedupe, intent.Merge,
	}
	switch in.Kind = kinds[random.IntN(len(kinds))]; in.Kind {
	case intent.Group:
		in.Title = &title
	case intent.Set:
		in = intent.Intent{Kind: in.Kind, Group: group, Title: &title, Color: string(model.Colors[random.IntN(9)]), Collapsed: new(random.IntN(2) == 0)}
	case intent.Move:
		if in.To = []string{window, window, intent.NewWindow}[random.IntN(3)]; random.IntN(3) == 0 {
			in.Tabs, in.Group = nil, group
		} else if in.To == window {
			in.Index = new(random.IntN(6))
		}
	case intent.Nudge:
		in.Steps = random.IntN(5) - 2
	case intent.Open:
		in = intent.Intent{Kind: in.Kind, URLs: []string{w.Address(title + "@x")}, To: window, Background: true}
	case intent.Sort:
		in = intent.Intent{Kind: in.Kind, Window: window, By: intent.Orders[random.IntN(2)]}
	case intent.GroupBySite, intent.Dedupe:
		in.Tabs = nil
	case intent.Merge:
		in.To = window
	}
	return in
}

func TestRandomIntentsUndoAndRedo(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "^a b@x [G/red: c d@y e] f@x g@y | h [H/cyan/collapsed: i j@x] k l@y | m n o p")
	random := seeded(t)
	pictures, labels := []string{picture(w.Truth(t))}, []string{"the start"}
	for len(pictures) <= 40 {
		in := randomIntent(random, w, w.Truth(t))
		outcome, err := w.Client.Do(t.Context(), in, nil)
		if code := model.CodeOf(err); err != nil && code != model.Usage && code != model.GroupNotFound {
			t.Fatalf("%+v: %v%s", in, err, calls(outcome))
		}
		w.Loaded(t)
		if now := picture(w.Truth(t)); outcome.Undoable {
			pictures, labels = append(pictures, now), append(labels, outcome.Label)
		} else if now != pictures[len(pictures)-1] {
			t.Fatalf("%+v changed the browser and cannot be undone: %v", in, err)
		}
	}
	step := func(kind intent.Kind, from, to int) {
		outcome, err := w.Client.Do(t.Context(), intent.Intent{Kind: kind}, nil)
		w.Loaded(t)
		if have := picture(w.Truth(t)); err != nil || have != pictures[to] {
			t.Fatalf("%s of step %d (%s): %v %v\nfrom\n%s\n\nChrome is\n%s\n\nand should be\n%s\nafter %s",
				kind, max(from, to), labels[max(from, to)], err, outcome.Notes, pictures[from], have, pictures[to], calls(outcome))
		}
	}
	for i := len(pictures) - 1; i > 0; i-- {
		step(intent.Undo, i, i-1)
	}
	w.KillHub(t)
	w.Connected(t, 1)
	for i := 1; i < len(pictures); i++ {
		step(intent.Redo, i-1, i)
	}
}

func TestUndoLeavesAloneWhatChangedSince(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b c d e | f")
	w.Run(t, "group", w.ID(t, "a"), w.ID(t, "c"), w.ID(t, "d"), w.ID(t, "e"), "--title", "G")
	w.Chrome(t, nil, `await chrome.tabs.move(%s, {windowId: %s, index: -1}); await chrome.tabs.remove(%s); await chrome.tabs.create({url: %s, windowId: %s})`,
		w.ID(t, "c"), w.Tab(t, "f").WindowID, w.ID(t, "d"), w.Address("n"), w.Tab(t, "a").WindowID)
	w.Is(t, "[G: a e] b n | f c")
	said := w.Run(t, "undo").Err
	w.Is(t, "a b e n | f c")
	if !strings.Contains(said, "Left “c” alone") || !strings.Contains(said, "1 tab: closed since") {
		t.Errorf("undo said %q", said)
	}
}

func TestUndoOfOpenSparesATabThatWentElsewhere(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	w.Run(t, "open", w.Address("x"), w.Address("y"), "--wait", "load")
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {url: %s})`, w.ID(t, "y"), w.Address("draft@mail"))
	w.Is(t, "a x draft@mail")
	w.Mirrored(t)
	w.Fails(t, 0, "Left “draft” alone", "undo")
	w.Is(t, "a draft@mail")
}

func TestClosedTabsComeBackWithTheirHistory(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "*a [G/pink: b] [K/red: c d]")
	w.Page("b2", `<title>b2</title><script>document.title = "history " + history.length</script>`)
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {url: %s})`, w.ID(t, "b"), w.Address("b2"))
	titled := func() error {
		if tab := w.Tab(t, "b2"); tab.Title != "history 2" {
			return fmt.Errorf("its title is %q", tab.Title)
		}
		return nil
	}
	w.Is(t, "a [G: b2] [K: c d]")
	browsertest.Eventually(t, titled)
	w.Run(t, "close", w.ID(t, "b2"))
	w.Run(t, "undo")
	w.Is(t, "*a [G/pink: b2] [K/red: c d]")
	browsertest.Eventually(t, titled)

	w.Chrome(t, nil, `await chrome.tabs.remove(%s)`, w.ID(t, "d"))
	w.Mirrored(t)
	w.Fails(t, 0, "1\td\t"+w.Address("d"), "history", "--closed")
	w.Run(t, "reopen")
	w.Is(t, "*a [G/pink: b2] [K/red: c d]")
}

func TestALargeCloseComesBackWhole(t *testing.T) {
	scene := "keep [G/red:"
	for i := range 40 {
		scene += " t" + strconv.Itoa(i)
	}
	w := browsertest.Shared(t).Arrange(t, scene+"]")
	w.Run(t, "close", "--group", "G")
	w.Is(t, "keep")
	w.Run(t, "undo")
	w.Is(t, scene+"]")
	for _, tab := range w.Truth(t).Windows[0].Tabs[1:] {
		if !tab.Asleep() {
			t.Errorf("%s came back awake", tab.URL)
		}
	}
}

func TestBothHalvesOfASplitViewAreShownAndGroupedTogether(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "z *b c a")
	w.Chrome(t, nil, `await chrome.tabs.createSplit([%s, %s])`, w.ID(t, "b"), w.ID(t, "c"))
	w.Fails(t, 0, "Left 2 tabs awake", "sleep", "--query", "localhost")
	w.Fails(t, 0, "Took “b” along", "group", w.ID(t, "c"), "--title", "G")
	w.Is(t, "z [G: b c] a")
	w.Run(t, "ungroup", w.ID(t, "b"))
	w.Is(t, "z b c a")
	w.Run(t, "undo")
	w.Is(t, "z [G: b c] a")
}

func TestRestoreLeavesATabInItsPopup(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	w.Chrome(t, nil, `await chrome.windows.create({url: %s, type: "popup"})`, w.Address("app"))
	w.Loaded(t)
	w.Mirrored(t)
	w.Run(t, "layout", "save", "with a popup")
	w.Fails(t, 0, "is open already", "layout", "restore", "with a popup")
}

// Each time the active tab leaves a window, Chrome shows the next and so wakes it.
func TestMovingTabsOutOfAWindowLeavesThemAsleep(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a | *b c d [G: e f] g h")
	w.Run(t, "sleep", "--query", "localhost")
	w.Run(t, "merge", "--to", 1)
	w.Is(t, "*a b c d [G: e f] g h")
	for _, tab := range w.Truth(t).Windows[0].Tabs[2:] {
		if !tab.Asleep() {
			t.Errorf("%s was woken", tab.URL)
		}
	}
}
