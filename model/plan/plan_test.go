package plan_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

// What Chrome makes of plans is tested on Chrome, with the hub.

func TestSortingMovesOnlyWhatIsOutsideTheLongestRun(t *testing.T) {
	now, random := plan.Of(modeltest.Generate(1, modeltest.Shape{Tabs: 201, Windows: 1})), rand.New(rand.NewPCG(1, 1))
	for range 50 {
		want := plan.From(now)
		loose := want.Strips[0].Slots[1:]
		random.Shuffle(1+random.IntN(len(loose)), func(i, j int) { loose[i], loose[j] = loose[j], loose[i] })
		runs := make([]int, len(loose))
		for i := range loose {
			for j := range i {
				if loose[j].Tab < loose[i].Tab {
					runs[i] = max(runs[i], runs[j])
				}
			}
			runs[i]++
		}
		steps, strip := plan.Make(now, want.Complete(now)), plan.Tabs(now.Strips[0].Slots)
		for _, s := range steps {
			strip = slices.Insert(slices.DeleteFunc(strip, func(id model.TabID) bool { return id == s.Tabs[0] }), s.Index, s.Tabs[0])
		}
		if fewest := len(loose) - slices.Max(runs); len(steps) != fewest || !slices.Equal(strip, plan.Tabs(want.Strips[0].Slots)) {
			t.Fatalf("%d moves, where %d do, led to %v", len(steps), fewest, strip)
		}
	}
}

func TestAnEditOfWhatHasNotChangedGivesJustWhatWasWanted(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	from := plan.Of(modeltest.Generate(2, modeltest.Shape{Tabs: 30, Windows: 3, Groups: 5}))
	for range 500 {
		to := plantest.Shuffle(random, from)
		got, conflicts := plan.Edit{From: from, To: to}.Rebase(from)
		if plantest.Shape(got) != plantest.Shape(to) || len(conflicts.Moved)+len(conflicts.Gone) > 0 {
			t.Fatalf("from\n%s\nto\n%s\ngave\n%s\n%+v", plantest.Shape(from), plantest.Shape(to), plantest.Shape(got), conflicts)
		}
	}
}

func TestAnEditNeverLosesOrDoublesATab(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	from := plan.Of(modeltest.Generate(3, modeltest.Shape{Tabs: 30, Windows: 3, Groups: 5}))
	tabs := func(a plan.Arrangement) (ids []model.TabID) {
		for _, s := range a.Strips {
			ids = append(ids, plan.Tabs(s.Slots)...)
		}
		return slices.Sorted(slices.Values(ids))
	}
	for range 500 {
		got, _ := plan.Edit{From: from, To: plantest.Shuffle(random, from), Force: random.IntN(2) == 0}.Rebase(plantest.Shuffle(random, from))
		if !slices.Equal(tabs(got), tabs(from)) {
			t.Fatalf("the edit left\n%s", plantest.Shape(got))
		}
	}
}

func TestARecordKeepsIncognitoToItself(t *testing.T) {
	b := modeltest.Generate(4, modeltest.Shape{Tabs: 20, Windows: 2, Groups: 4})
	b.Windows[1].Incognito = true
	now := plan.Of(b)
	want := plan.From(now)
	want.Close = model.IDs(slices.Collect(b.Tabs()))
	public, whole := plan.Record(b, now, want.Complete(now)).Public(b)
	if whole || len(public.Closed) != 10 || len(public.Before.Strips) != 1 || len(public.Before.Looks) != 2 {
		t.Errorf("the public record is %+v", public)
	}
}
