package intent_test

import (
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
)

// saved returns a layout of one window: ^a [G/red: b c] d.
func saved() layout.Layout {
	return layout.Layout{Name: "L", Windows: []layout.Window{{
		Groups: []layout.Group{{ID: 1, Title: "G", Color: "red"}},
		Tabs: []layout.Tab{
			{URL: "https://a.example/", Pinned: true},
			{URL: "https://b.example/", Group: 1},
			{URL: "https://c.example/", Group: 1},
			{URL: "https://d.example/"},
		},
	}}}
}

func restore(t *testing.T, b *model.Browser, l layout.Layout) intent.Restoring {
	t.Helper()
	r, err := intent.Restore(b, plan.Of(b), l, false)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRestoreOpensOnlyWhatIsMissing(t *testing.T) {
	for from, want := range map[string]string{
		"x":                   "x | ^+a [G/red: +b +c] +d",
		"^a [G/red: b c] d":   "^a [G/red: b c] d",
		"x d y [G: b]":        "^+a x [G/red: b +c] y d",
		"^a [G: b c] | x d y": "^a [G/red: b c] d | x y",
		"x y z d":             "x y z | ^+a [G/red: +b +c] d",
	} {
		b := modeltest.Scene(from)
		wantScene(t, b, restore(t, b, saved()).Draft, want)
	}
}

func TestRestoreGoesOnWithoutPagesThatCannotBeOpened(t *testing.T) {
	b := modeltest.Scene("^a [G: b]")
	l := saved()
	l.Windows[0].Tabs[3].URL = "javascript:1"
	r := restore(t, b, l)
	wantScene(t, b, r.Draft, "^a [G/red: b +c]")
	if len(r.Refused) != 1 || r.Label != "Restored “L”: opened 1 tab and reused 2" {
		t.Errorf("%s; refused %q", r.Label, r.Refused)
	}
}

func TestRestoreAsksAgainForARedirectedPage(t *testing.T) {
	b := modeltest.Scene("^a [G: b@login c@login] d")
	b.Tab('b').Restored = &model.Page{URL: "https://b.example/"}
	b.Tab('c').Restored = &model.Page{URL: "https://c.example/"}
	b.Tab('c').Edited = true
	r := restore(t, b, saved())
	if len(r.Open) > 0 || len(r.Revisit) != 1 || r.Revisit['b'].URL != "https://b.example/" {
		t.Errorf("it opens %v and revisits %v", r.Open, r.Revisit)
	}
}

func TestReceiveReusesOnlyItsOwnCopies(t *testing.T) {
	b := modeltest.Scene("b x d")
	r, err := intent.Receive(b, plan.Of(b), saved(), []*model.Tab{b.Tab('b')})
	if err != nil {
		t.Fatal(err)
	}
	wantScene(t, b, r.Draft, "^+a x d [G/red: b +c] +d")
	if len(r.Reused) != 1 || !slices.Contains(r.Tabs, 'b') {
		t.Errorf("it reuses %v", r.Reused)
	}
}
