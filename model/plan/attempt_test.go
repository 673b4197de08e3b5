package plan_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

// secondRound plans from one scene to another, finds the browser in a third, and
// returns what is still wanted.
func secondRound(from, to string, now plan.Arrangement) plan.Wish {
	base := arrangement(from)
	want := plan.From(arrangement(to)).Complete(base)
	attempt := plan.NewAttempt(base)
	attempt.Plans(want, plan.Make(base, want))
	return attempt.WithoutConflicts(want, plan.NewIDs().In(modeltest.Scene(from)), now).Complete(now)
}

func TestAnAttemptFinishesItsOwnWorkAndLeavesThePersons(t *testing.T) {
	for _, c := range []struct{ name, from, to, now, want string }{
		{"nothing happened", "a b c", "c a b", "a b c", "c a b"},
		{"a move fell short", "a b c d", "d a b c", "a d b c", "d a b c"},
		{"another window", "a b | c d", "b a | c d", "a b | ^d c", "b a | ^d c"},
		{"a pin", "a b c d", "d a b c", "^b a c d", "^b d a c"},
		{"a pin of a planned tab", "a b c", "c a b", "^c a b", "^c a b"},
		{"a move", "a b c d e", "e a b c d", "e b c d a", "e b c d a"},
		{"a new tab", "a b c", "c a b", "a x b c", "c a x b"},
		{"a closed tab", "a b c", "c a b", "a c", "c a"},
		{"a new title", "[G: a] b", "[G/red: a] b", "[Mine: a] b", "[Mine/red: a] b"},
	} {
		if got := plantest.WishScene(secondRound(c.from, c.to, arrangement(c.now))); got != c.want {
			t.Errorf("%s: %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAnAttemptKeepsThePersonsActiveTabAndMuting(t *testing.T) {
	now := arrangement("c a *b")
	now.Strips[0].Slots[1].Muted = true
	if steps := plan.Make(now, secondRound("*a b c", "c *a b", now)); len(steps) > 0 {
		t.Errorf("the second round would send %+v", steps)
	}
}
