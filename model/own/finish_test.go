package own_test

import (
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

func TestFinishClosesOnlyItsOwnTabsAndTheActiveOneLast(t *testing.T) {
	b := modeltest.Scene("*a b c d e f x")
	for _, id := range modeltest.Tabs("abcdef") {
		own.Take(b, id, model.Claim{Session: "s", Adopted: id == 'd'})
	}
	b.Tab('e').Edited = true
	report := own.NewReport()
	w := own.Finish(b, plan.Of(b), "s", modeltest.Tabs("f"), &report)
	if !slices.Equal(w.Close, modeltest.Tabs("bca")) || report.String() != "closed 3 tabs, kept 2 tabs, released 1 tab" {
		t.Errorf("it closes %c, and reports: %s", w.Close, report)
	}
}

func TestFreeColorCountsTheGroupsOfEveryWindow(t *testing.T) {
	for scene, want := range map[string]model.Color{"a": "blue", "[G/blue: a] | [H/red: b] [I/green: c]": "yellow"} {
		if got := own.FreeColor(plan.Of(modeltest.Scene(scene))); got != want {
			t.Errorf("in %q it is %s, want %s", scene, got, want)
		}
	}
}
