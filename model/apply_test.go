package model_test

import (
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

const (
	window1 = modeltest.FirstWindow
	window2 = modeltest.FirstWindow + 1
	group1  = modeltest.FirstGroup
	// eventTime is when each event happens, in Unix milliseconds.
	eventTime = 1_000_000
)

type object = map[string]any

func apply(t *testing.T, b *model.Browser, name string, args ...any) {
	t.Helper()
	e := model.NewEvent(name, args...)
	e.Time = eventTime
	if err := b.Apply(e); err != nil {
		t.Fatal(err)
	}
}

func wantScene(t *testing.T, b *model.Browser, want string) {
	t.Helper()
	if got := plantest.Scene(plan.Of(b)); got != want {
		t.Errorf("the mirror is %q, want %q", got, want)
	}
}

func newTab(id model.TabID, window model.WindowID, index int) object {
	return object{"id": id, "windowId": window, "index": index, "groupId": model.NoGroup}
}

func TestApplyCreatesMovesAndRemovesTabs(t *testing.T) {
	b := modeltest.Scene("a b c")
	apply(t, b, model.TabCreated, newTab('x', window1, 1))
	wantScene(t, b, "a x b c")
	if got := b.Tab('x').LastAccessed; got != eventTime {
		t.Errorf("a new tab was last used at %v", got)
	}
	apply(t, b, model.TabMoved, 'a', object{"toIndex": 2})
	wantScene(t, b, "x b a c")

	b.Notes.Claim('b', model.Claim{Session: "s"})
	apply(t, b, model.TabRemoved, 'b', object{})
	wantScene(t, b, "x a c")
	if b.Tab('b') != nil || len(b.Notes.Claims) > 0 {
		t.Error("a closed tab is still known or claimed")
	}
}

func TestApplyCarriesATabBetweenWindows(t *testing.T) {
	b := modeltest.Scene("*a b | c d")
	apply(t, b, model.TabDetached, 'a', object{})
	wantScene(t, b, "b | c d")
	if tab := b.Tab('a'); b.Settled() || tab.Active || tab.LastAccessed != eventTime {
		t.Errorf("in transit, settled is %t and the tab is %+v", b.Settled(), tab)
	}
	apply(t, b, model.TabAttached, 'a', object{"newWindowId": window2, "newPosition": 1})
	wantScene(t, b, "b | c a d")
	if !b.Settled() || b.Tab('a').WindowID != window2 {
		t.Error("the tab has not arrived")
	}
}

func TestAnUpdateTakesThePlaceFromChangeInfoAlone(t *testing.T) {
	b := modeltest.Scene("a [G: b] c")
	ahead := model.Tab{Title: "new", URL: "https://new.example/", Audible: true, Pinned: true, GroupID: group1}
	apply(t, b, model.TabUpdated, 'c', object{"title": "new"}, ahead)
	wantScene(t, b, "a [G: b] c")
	if c := b.Tab('c'); c.Title != "new" || c.URL != ahead.URL || !c.Audible {
		t.Errorf("the page is %+v", c)
	}
	apply(t, b, model.TabUpdated, 'c', object{"groupId": group1}, ahead)
	apply(t, b, model.TabUpdated, 'a', object{"pinned": true}, ahead)
	wantScene(t, b, "^a [G: b c]")
}

func TestApplyFollowsTheActiveAndHighlightedTabs(t *testing.T) {
	b := modeltest.Scene("*a b c | *d")
	apply(t, b, model.TabActivated, object{"windowId": window1, "tabId": 'b'})
	left, shown := b.Tab('a'), b.Tab('b')
	if left.Active || !shown.Active || !b.Tab('d').Active {
		t.Error("the wrong tabs are active")
	}
	if left.LastAccessed != eventTime || shown.LastAccessed <= left.LastAccessed {
		t.Errorf("last use is %v for the tab left and %v for the one shown", left.LastAccessed, shown.LastAccessed)
	}

	half := b.Tab('c')
	half.SplitViewID = 1
	apply(t, b, model.TabHighlighted, object{"windowId": window1, "tabIds": modeltest.Tabs("bc")})
	if !half.Shown() {
		t.Error("the other half of a split view is not shown")
	}
	apply(t, b, model.TabHighlighted, object{"windowId": window1, "tabIds": modeltest.Tabs("b")})
	if half.Shown() || half.LastAccessed != eventTime {
		t.Errorf("the half that was left is %+v", half)
	}
}

func TestApplyFollowsGroups(t *testing.T) {
	b := modeltest.Scene("a | b")
	g := model.Group{ID: 7, WindowID: window1}
	for _, name := range []string{model.GroupCreated, model.GroupUpdated, model.GroupMoved} {
		g.Title = name
		apply(t, b, name, g)
		if got := b.Groups[7]; got == nil || *got != g {
			t.Errorf("after %s the group is %+v", name, got)
		}
	}
	apply(t, b, model.GroupRemoved, g)
	if len(b.Groups) > 0 {
		t.Error("the group outlives its removal")
	}
}

func TestApplyFollowsWindows(t *testing.T) {
	b := modeltest.Scene("a")
	// Chrome may announce a window's first tab before the window.
	apply(t, b, model.TabCreated, newTab('x', window2, 0))
	apply(t, b, model.WindowCreated, object{"id": window2, "type": "popup"})
	apply(t, b, model.WindowBoundsChanged, object{"id": window2, "type": "popup", "width": 640})
	wantScene(t, b, "a | x")
	if w := b.Window(window2); w.Normal() || w.Width != 640 {
		t.Errorf("the new window is %+v", w)
	}

	apply(t, b, model.WindowFocused, window2)
	if b.Window(window1).Focused || !b.Window(window2).Focused || b.Tab('a').LastAccessed != eventTime {
		t.Error("the focus did not leave the first window")
	}
	apply(t, b, model.WindowFocused, model.NoWindow)
	if b.Window(window2).Focused || b.LastFocused != window2 {
		t.Errorf("with no window in front, the last focused is %d", b.LastFocused)
	}

	b.Notes.NameWindow(window2, "gone")
	apply(t, b, model.TabRemoved, 'x', object{})
	apply(t, b, model.WindowRemoved, window2)
	if len(b.Windows) != 1 || len(b.Notes.WindowNames) > 0 {
		t.Error("a closed window or its name is left")
	}
}

func TestApplyReportsContradictions(t *testing.T) {
	for name, e := range map[string]model.Event{
		"moving an unknown tab":      model.NewEvent(model.TabMoved, 'z', object{"toIndex": 0}),
		"attaching an unknown tab":   model.NewEvent(model.TabAttached, 'z', object{"newWindowId": window1}),
		"moving past the end":        model.NewEvent(model.TabMoved, 'a', object{"toIndex": 2}),
		"creating past the end":      model.NewEvent(model.TabCreated, newTab('x', window1, 3)),
		"closing a window with tabs": model.NewEvent(model.WindowRemoved, window1),
		"too few arguments":          model.NewEvent(model.TabUpdated, 'a'),
		"an argument's type":         model.NewEvent(model.TabReplaced, "x", "y"),
	} {
		if modeltest.Scene("a b").Apply(e) == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestApplyIgnoresEventsThatComeEarlyOrTwice(t *testing.T) {
	b := modeltest.Scene("a b")
	apply(t, b, model.TabCreated, newTab('a', window1, 2))
	apply(t, b, model.TabUpdated, 'z', object{"pinned": true}, object{})
	apply(t, b, model.TabRemoved, 'z', object{})
	apply(t, b, model.TabActivated, object{"windowId": window2, "tabId": 'z'})
	apply(t, b, model.WindowBoundsChanged, object{"id": window2})
	apply(t, b, model.WindowRemoved, window2)
	apply(t, b, model.ExtrasChanged, 'z', model.Extras{TypedBy: "person"})
	apply(t, b, "bookmarks.onCreated")
	wantScene(t, b, "a b")
	if len(b.Windows) != 1 {
		t.Error("a window was made up")
	}
}

func TestAReplacedTabKeepsItsPlaceAndItsOwner(t *testing.T) {
	b := modeltest.Scene("a b c")
	b.Notes.Claim('b', model.Claim{Session: "s"})
	b.Notes.NeedSession("s").Current = 'b'
	apply(t, b, model.TabReplaced, 'x', 'b')
	apply(t, b, model.TabReplaced, 'y', 'x')
	wantScene(t, b, "a y c")
	if b.Follow('b') != 'y' || b.Notes.Claims['y'].Session != "s" || b.Notes.Sessions["s"].Current != 'y' {
		t.Errorf("the first id leads to %c, and the notes are %+v", b.Follow('b'), b.Notes)
	}
	apply(t, b, model.TabRemoved, 'b', object{})
	wantScene(t, b, "a c")
}

func TestNotesAreReplacedWhole(t *testing.T) {
	b := modeltest.Scene("a")
	b.Notes.Claim('a', model.Claim{Session: "s"})
	apply(t, b, model.NotesChanged, model.Notes{WindowNames: map[model.WindowID]string{window1: "Home"}})
	if len(b.Notes.Claims) > 0 || b.WindowLabel(window1) != "Home" {
		t.Errorf("the notes are %+v", b.Notes)
	}
}

func TestTypingMakesATabEditedUnlessItsSessionTyped(t *testing.T) {
	b := modeltest.Scene("a b c")
	b.Notes.Claim('b', model.Claim{Session: "s"})
	b.Notes.Claim('c', model.Claim{Session: "s", Adopted: true})
	for _, c := range []struct {
		tab     model.TabID
		typedBy string
		edited  bool
	}{
		{'a', "person", true}, {'a', "debugger", true}, {'a', "", false},
		{'b', "person", true}, {'b', "debugger", false}, {'c', "debugger", true},
	} {
		apply(t, b, model.ExtrasChanged, c.tab, model.Extras{TypedBy: c.typedBy})
		if b.Tab(c.tab).Edited != c.edited {
			t.Errorf("tab %c, typed by %q: edited should be %t", c.tab, c.typedBy, c.edited)
		}
	}
}

func TestExtrasGiveTheLastUseAndTheRestoredPage(t *testing.T) {
	b := modeltest.Scene("*a b@login")
	page := model.Page{URL: "https://wanted.example/", Title: "Wanted"}
	for tab := range b.Tabs() {
		tab.LastAccessed = 900
		apply(t, b, model.ExtrasChanged, tab.ID, model.Extras{Used: 500, Restored: &page})
	}
	if shown, hidden := b.Tab('a').LastAccessed, b.Tab('b').LastAccessed; shown != 900 || hidden != 500 {
		t.Errorf("last use is %v for the shown tab and %v for the other", shown, hidden)
	}
	if tab := b.Tab('b'); !tab.Redirected() || tab.Page() != page {
		t.Errorf("a redirected tab would be saved as %+v", tab.Page())
	}
}

func TestAtCloseRemembersWhatChromeTookJustBefore(t *testing.T) {
	b := modeltest.Scene("^a [G: b c]")
	soon := time.UnixMilli(eventTime + 100)
	later := time.UnixMilli(eventTime + 1000)
	apply(t, b, model.TabUpdated, 'a', object{"pinned": false}, object{})
	apply(t, b, model.TabUpdated, 'b', object{"groupId": model.NoGroup}, object{})
	for _, c := range []struct {
		tab             model.TabID
		at              time.Time
		grouped, pinned bool
	}{
		{'a', soon, false, true}, {'a', later, false, false},
		{'b', soon, true, false}, {'b', later, false, false}, {'c', later, true, false},
	} {
		group, pinned := b.AtClose(b.Tab(c.tab), c.at)
		if grouped := group != nil && group.Title == "G"; grouped != c.grouped || pinned != c.pinned {
			t.Errorf("tab %c at %d: group %v, pinned %t", c.tab, c.at.UnixMilli(), group, pinned)
		}
	}
}
