package plan_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

func arrangement(scene string) plan.Arrangement { return plan.Of(modeltest.Scene(scene)) }

// record returns the change that rearranges one scene into another and then closes some tabs.
func record(from, to, closing string) plan.Change {
	b := modeltest.Scene(from)
	want := plan.Wish{Arrangement: arrangement(to), Close: modeltest.Tabs(closing)}
	return plan.Record(b, plan.Of(b), want.Complete(plan.Of(b)))
}

// reverse undoes a change in a scene. It returns the wish, and the tabs left alone for having moved.
func reverse(c plan.Change, scene string, unfinished bool) (string, []model.TabID) {
	b := modeltest.Scene(scene)
	w, conflicts := c.Reverse(b, plan.Of(b), unfinished)
	return plantest.WishScene(w.Complete(plan.Of(b))), conflicts.Moved
}

func TestReverse(t *testing.T) {
	for _, c := range []struct{ name, from, to, closing, now, want, moved string }{
		{"a grouping", "a b c", "[G: a c] b", "", "[G: a c] b", "a b c", ""},
		{"a close", "^a [G: b c] d", "^a [G: b c] d", "abc", "d", "^+a [G: +b +c] d", ""},
		{"a closed window", "a | b", "a | b", "b", "a", "a | +b", ""},
		{"beside a new tab", "a b c", "c a b", "", "c x a b", "x a b c", ""},
		{"a tab pinned since", "a b c", "a [G: b c]", "", "^c a [G: b]", "^c a b", "c"},
		{"a group renamed since", "[G: a]", "[H/red: a]", "", "[Mine/red: a]", "[Mine: a]", ""},
	} {
		got, moved := reverse(record(c.from, c.to, c.closing), c.now, false)
		if got != c.want || !slices.Equal(moved, modeltest.Tabs(c.moved)) {
			t.Errorf("%s: %q leaving %c, want %q leaving %q", c.name, got, moved, c.want, c.moved)
		}
	}
}

func TestReverseClosesAnOpenedTabUnlessThePersonUsedIt(t *testing.T) {
	want := plan.From(arrangement("a x"))
	want.Open = map[model.TabID]plan.Page{'x': {URL: "https://x.example/"}}
	c := plan.Record(modeltest.Scene("a"), arrangement("a"), want)
	for now, want := range map[string]string{
		"a x": "a -x", "a x@docs.x": "a -x", "a x@other": "a x", "^x a": "^x a", "a [G: x]": "a [G: x]",
	} {
		if got, _ := reverse(c, now, false); got != want {
			t.Errorf("in %q: %q, want %q", now, got, want)
		}
	}
	b := modeltest.Scene("a x")
	b.Tab('x').Edited = true
	if w, _ := c.Reverse(b, plan.Of(b), false); len(w.Close) > 0 {
		t.Error("it closes a tab that was typed into")
	}
}

func TestReverseWakesAndSleeps(t *testing.T) {
	b := modeltest.Scene("*a b c d")
	b.Tab('b').Discarded = true
	b.Tab('d').Audible = true
	c := plan.Change{Slept: modeltest.Tabs("ab"), Woke: modeltest.Tabs("acd")}
	w, conflicts := c.Reverse(b, plan.Of(b), false)
	if !slices.Equal(w.Reload, modeltest.Tabs("b")) || !slices.Equal(w.Sleep, modeltest.Tabs("c")) ||
		!slices.Equal(conflicts.Moved, modeltest.Tabs("d")) {
		t.Errorf("it reloads %c, sleeps %c and leaves %c", w.Reload, w.Sleep, conflicts.Moved)
	}
}

func TestReversingAnUnfinishedChangeTakesBackTabsThatAreHalfway(t *testing.T) {
	c := record("a b | c", "a | [G: c b]", "")
	const halfway = "a | c b"
	if got, _ := reverse(c, halfway, true); got != "a b | c" {
		t.Errorf("unfinished: %q", got)
	}
	if got, _ := reverse(c, halfway, false); got != halfway {
		t.Errorf("finished, and then changed by the person: %q", got)
	}
}

func TestCutShortKeepsOnlyWhatThePlanDid(t *testing.T) {
	// The plan got as far as grouping a. Meanwhile the person pinned c and opened x.
	const now = "^c [G: a] b d x"
	c := record("a b c d", "[G: a b] c d", "d").CutShort(arrangement(now))
	if got := plantest.Scene(c.After); got != "[G: a] b d" || len(c.Closed) > 0 {
		t.Errorf("the record ends in %q, having closed %v", got, c.Closed)
	}
	if got, _ := reverse(c, now, false); got != "^c a b d x" {
		t.Errorf("its undo gives %q", got)
	}
}

func TestSparingPutsBackTheTabsThatStayedOpen(t *testing.T) {
	all := record("a [G/red: b c] d", "a [G/red: b c] d", "bc")
	c := all.Sparing(func(id model.TabID) bool { return id == 'c' })
	if got := plantest.Scene(c.After); got != "a [G/red: c] d" || len(c.Closed) != 1 {
		t.Errorf("the record ends in %q, having closed %v", got, c.Closed)
	}
	if got, _ := reverse(c, "a [G/red: c] d", false); got != "a [G/red: +b c] d" {
		t.Errorf("its undo gives %q", got)
	}
	if !all.Sparing(func(model.TabID) bool { return true }).Empty() {
		t.Error("a close that spared every tab is still a change")
	}
}

func TestLocateFindsThingsByTheirPagesAfterARestart(t *testing.T) {
	dead := plan.EndedRun()
	c := dead.Change(record("a [G: b c] d", "a [G: b c] d", "c"))

	// The old ids now belong to other pages.
	b := modeltest.Scene("[H: a@x b@y] | p@a [G: q@b] r@d")
	ids := c.Locate(b)
	want := map[model.TabID]model.TabID{dead.Tab('a'): 'p', dead.Tab('b'): 'q', dead.Tab('d'): 'r'}
	if !maps.Equal(ids.Tabs, want) {
		t.Errorf("the tabs are %v", ids.Tabs)
	}
	w, _ := ids.In(b).Change(c).Reverse(b, plan.Of(b), false)
	if got := plantest.WishScene(w.Complete(plan.Of(b))); got != "[H: a b] | p [G: q +c] r" {
		t.Errorf("its undo gives %q", got)
	}

	b.Windows[1].Incognito = true
	if ids := c.Locate(b); len(ids.Windows) > 0 {
		t.Error("it took an incognito window")
	}
	if ids := c.Locate(modeltest.Scene("p@a x y z")); len(ids.Windows) > 0 {
		t.Error("one page in common made two windows the same")
	}
}
