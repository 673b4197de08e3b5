package tree

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

// fixture is a tree over two windows. Apple is active, and apricot is pinned.
//
//	Window 1: apricot apple [Fruit: banana blueberry] cherry
//	Window 2: date
type fixture struct {
	*Tree
	t       *testing.T
	browser *model.Browser
}

const allRows = "Window 1, apricot, apple, Fruit, banana, blueberry, cherry, Window 2, date"

func newFixture(t *testing.T) *fixture {
	const fruit = 7
	var id model.TabID
	tab := func(title string, window model.WindowID, group model.GroupID) *model.Tab {
		id++
		return &model.Tab{
			ID: id, WindowID: window, GroupID: group, Title: title, URL: "https://x.test/",
			Active: title == "apple", Pinned: title == "apricot",
		}
	}
	b := &model.Browser{ID: "b", Run: "first", LastFocused: 1}
	b.SetWindows([]*model.Window{
		{ID: 1, Type: "normal", Tabs: []*model.Tab{
			tab("apricot", 1, model.NoGroup), tab("apple", 1, model.NoGroup),
			tab("banana", 1, fruit), tab("blueberry", 1, fruit), tab("cherry", 1, model.NoGroup),
		}},
		{ID: 2, Type: "normal", Tabs: []*model.Tab{tab("date", 2, model.NoGroup)}},
	})
	b.SetGroup(&model.Group{ID: fruit, WindowID: 1, Look: model.Look{Title: "Fruit", Color: "red"}})
	f := &fixture{Tree: New(&model.State{Browsers: []*model.Browser{b}}), t: t, browser: b}
	f.Refresh()
	return f
}

func (f *fixture) tab(title string) *model.Tab {
	f.t.Helper()
	for tab := range f.browser.Tabs() {
		if tab.Title == title {
			return tab
		}
	}
	f.t.Fatalf("there is no tab %q", title)
	return nil
}

func (f *fixture) goTo(label string) {
	f.t.Helper()
	at := slices.IndexFunc(f.rows, func(r Row) bool { return r.Label() == label })
	if at < 0 {
		f.t.Fatalf("there is no row %q", label)
	}
	f.Step(at - f.cursor)
}

// event applies one of Chrome's events, as the mirror would.
func (f *fixture) event(name string, args ...any) {
	f.t.Helper()
	e := model.NewEvent(name, args...)
	e.Browser = f.browser.ID
	if err := f.state.Apply(e); err != nil {
		f.t.Fatal(err)
	}
	f.Refresh()
}

func (f *fixture) closeTab(title string) {
	f.t.Helper()
	tab := f.tab(title)
	f.event(model.TabRemoved, tab.ID, map[string]any{"windowId": tab.WindowID})
}

func (f *fixture) setFilter(text string) {
	f.t.Helper()
	if err := f.SetFilter(text); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) want(what string, got []string, want string) {
	f.t.Helper()
	if got := strings.Join(got, ", "); got != want {
		f.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (f *fixture) wantRows(want string) {
	f.t.Helper()
	var labels []string
	for _, r := range f.rows {
		labels = append(labels, r.Label())
	}
	f.want("rows", labels, want)
}

func (f *fixture) wantCursor(want string) {
	f.t.Helper()
	f.want("cursor", []string{f.Row().Label()}, want)
}

// wantSelection checks the selected tabs. One that a close would spare is written with a !.
func (f *fixture) wantSelection(want string) {
	f.t.Helper()
	var titles []string
	for _, tab := range f.Selection().Tabs() {
		title := tab.Title
		if tab.Protection()&f.Spares(f.browser, tab) != 0 {
			title += "!"
		}
		titles = append(titles, title)
	}
	f.want("selection", titles, want)
}

func TestCursorFollowsItsTab(t *testing.T) {
	f := newFixture(t)
	f.wantCursor("apple")
	f.event(model.TabMoved, f.tab("apple").ID, map[string]int{"windowId": 1, "fromIndex": 1, "toIndex": 4})
	f.wantRows("Window 1, apricot, Fruit, banana, blueberry, cherry, apple, Window 2, date")
	f.wantCursor("apple")
	f.event(model.TabReplaced, 99, f.tab("apple").ID)
	f.closeTab("apricot")
	f.wantCursor("apple")
	if lost := f.LostTarget(); lost != nil {
		t.Errorf("%s was reported lost", lost.What)
	}
}

func TestCursorLeavesAClosedTabForAnotherTab(t *testing.T) {
	f := newFixture(t)
	f.goTo("cherry")
	id := f.tab("cherry").ID
	f.closeTab("cherry")
	f.wantCursor("blueberry")
	if lost := f.LostTarget(); lost == nil || lost.Closed != id {
		t.Errorf("the lost target is %+v", lost)
	}
	f.Step(1)
	if f.LostTarget() != nil {
		t.Error("moving the cursor did not clear the lost target")
	}
}

func TestMarksFollowTheirTabs(t *testing.T) {
	f := newFixture(t)
	f.goTo("Fruit")
	f.Mark()
	f.goTo("date")
	f.wantSelection("banana, blueberry")
	f.event(model.TabReplaced, 99, f.tab("banana").ID)
	f.closeTab("blueberry")
	f.wantSelection("banana")
	f.closeTab("banana")
	f.wantSelection("date")
	if f.LostTarget() == nil {
		t.Error("the last mark went unreported, so the next key would hit the cursor's tab")
	}
}

func TestMarkingAHeadingCompletesItBeforeClearingIt(t *testing.T) {
	f := newFixture(t)
	f.goTo("banana")
	f.Mark()
	f.goTo("Fruit")
	f.Mark()
	f.goTo("date")
	f.wantSelection("banana, blueberry")
	f.goTo("Fruit")
	f.Mark()
	f.goTo("date")
	f.wantSelection("date")
}

func TestOnlyTabsTakenInBulkAreSpared(t *testing.T) {
	f := newFixture(t)
	f.goTo("Window 1")
	f.wantSelection("apricot, apple, banana, blueberry, cherry")
	f.setFilter("apr")
	f.goTo("Window 1")
	f.wantSelection("apricot!")
	f.MarkAll()
	f.wantSelection("apricot!")
	f.ClearMarks()
	f.InvertMarks()
	f.wantSelection("apricot!")

	// A mark made by hand stays so when the rest are marked.
	f.ClearMarks()
	f.goTo("apricot")
	f.Mark()
	f.setFilter("")
	f.MarkAll()
	if spares := f.Spares(f.browser, f.tab("apricot")); spares != 0 {
		t.Errorf("a tab marked by hand is spared if %s", spares)
	}

	f.ClearMarks()
	f.setFilter("is:pinned")
	f.MarkAll()
	f.wantSelection("apricot")
}

func TestRangeSkipsOpenHeadings(t *testing.T) {
	f := newFixture(t)
	f.goTo("date")
	f.Mark()
	f.goTo("apple")
	r := f.StartRange()
	f.goTo("banana")
	r.Extend()
	f.wantSelection("apple, banana, date")
	r.Cancel()
	f.wantSelection("date")
}

func TestFolds(t *testing.T) {
	f := newFixture(t)
	f.goTo("banana")
	f.Fold()
	f.wantRows("Window 1, apricot, apple, Fruit, cherry, Window 2, date")
	f.wantCursor("Fruit")
	f.wantSelection("banana, blueberry")
	f.FoldAll()
	f.wantRows("Window 1, Window 2")
	f.GoToTab("b", f.tab("blueberry").ID)
	f.wantCursor("blueberry")
	f.UnfoldAll()
	f.wantRows(allRows)
}

func TestCollapsingInTheBrowserOverridesAFold(t *testing.T) {
	f := newFixture(t)
	f.UnfoldAll()
	group := *f.browser.Groups[f.tab("banana").GroupID]
	group.Collapsed = true
	f.event(model.GroupUpdated, group)
	f.wantRows("Window 1, apricot, apple, Fruit, cherry, Window 2, date")
}

func TestFilter(t *testing.T) {
	f := newFixture(t)
	f.goTo("Fruit")
	f.Fold()
	f.goTo("date")
	f.Mark()
	f.setFilter("rry")
	f.wantRows("Window 1, Fruit, blueberry, cherry")
	if all, hidden := f.Marked(); all != 1 || hidden != 1 {
		t.Errorf("%d marked, %d hidden", all, hidden)
	}
	if f.SetFilter("is:bogus") == nil || f.Filter() != "rry" {
		t.Errorf("a bad query left the filter as %q", f.Filter())
	}
	f.goTo("cherry")
	f.setFilter("nothing")
	f.wantRows("")
	f.setFilter("")
	f.wantCursor("cherry")
	f.wantRows("Window 1, apricot, apple, Fruit, cherry, Window 2, date")
}

func TestARestartForgetsMarksAndFolds(t *testing.T) {
	f := newFixture(t)
	f.MarkAll()
	f.FoldAll()
	f.browser.Run = "second"
	f.Refresh()
	f.wantRows(allRows)
	if all, _ := f.Marked(); all != 0 {
		t.Errorf("%d marks went to the new run's tabs", all)
	}
}
