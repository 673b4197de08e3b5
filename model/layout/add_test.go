package layout_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

// fromScene saves a modeltest.Scene. Part marks each window as only part of one.
func fromScene(scene string, part bool) (l layout.Layout) {
	b := modeltest.Scene(scene)
	for _, w := range b.Windows {
		saved := layout.Window{Part: part}
		for _, t := range w.Tabs {
			tab := layout.Tab{URL: t.URL, Title: t.Title, Pinned: t.Pinned}
			if g := b.Groups[t.GroupID]; g != nil {
				tab.Group = layout.GroupID(g.ID)
				if group := (layout.Group{ID: tab.Group, Title: g.Title}); !slices.Contains(saved.Groups, group) {
					saved.Groups = append(saved.Groups, group)
				}
			}
			saved.Tabs = append(saved.Tabs, tab)
		}
		l.Windows = append(l.Windows, saved)
	}
	return l.Normalized()
}

func toScene(l layout.Layout) string {
	b := l.Browser()
	for t := range b.Tabs() {
		t.ID = model.TabID(t.Title[0])
	}
	return strings.ReplaceAll(plantest.Scene(plan.Of(b)), "/grey", "")
}

func TestAdd(t *testing.T) {
	for _, c := range []struct {
		name, saved, more string
		part              bool
		want              string
	}{
		{"nothing new", "a b", "b a", false, "a b"},
		{"another window", "a b", "c d", false, "a b | c d"},
		{"the same window", "x | a b", "a b c", false, "x | a b c"},
		{"two parts", "a b", "^c d", true, "^c a b d"},
		{"a second copy", "a", "a b@a", true, "a b"},
		{"groups of one title", "[G: a] b", "[H: c] [G: d]", true, "[G: a d] b [H: c]"},
		{"untitled groups", "[: a]", "[: b]", true, "[: a] [: b]"},
	} {
		saved := fromScene(c.saved, c.part)
		more := fromScene(c.more, c.part)
		more.Saved = time.Unix(1000, 0)
		sum := saved.Add(more)
		if got := toScene(sum); got != c.want || !sum.Saved.Equal(more.Saved) {
			t.Errorf("%s: %q saved at %v, want %q", c.name, got, sum.Saved, c.want)
		}
		if got := toScene(saved); got != c.saved {
			t.Errorf("%s: the first layout became %q", c.name, got)
		}
	}
}
