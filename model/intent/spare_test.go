package intent_test

import (
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
)

// protectedTabs has p pinned, m playing music, e edited, a plain, and z active.
func protectedTabs() *model.Browser {
	b := modeltest.Scene("^p m e a *z")
	b.Tab('m').Audible = true
	b.Tab('e').Edited = true
	return b
}

func TestWhatIsSparedDependsOnHowTabsAreSelected(t *testing.T) {
	for name, c := range map[string]struct {
		in            intent.Intent
		taken, spared string
	}{
		"close by query":   {intent.Intent{Kind: intent.Close, Query: "example"}, "az", "pme"},
		"close the pinned": {intent.Intent{Kind: intent.Close, Query: "is:pinned"}, "p", ""},
		"close by force":   {intent.Intent{Kind: intent.Close, Query: "example", Force: true}, "pmeaz", ""},
		"close a window":   {intent.Intent{Kind: intent.Close, Window: "1"}, "pmaz", "e"},
		"close by id":      {intent.Intent{Kind: intent.Close, Tabs: tabs("pm")}, "pm", ""},
		"send by query":    {intent.Intent{Kind: intent.Send, Query: "example"}, "pmaz", "e"},
		"reload by query":  {intent.Intent{Kind: intent.Reload, Query: "example"}, "pmaz", "e"},
		"sleep a window":   {intent.Intent{Kind: intent.Sleep, Window: "1"}, "pa", "me"},
		"sleep by id":      {intent.Intent{Kind: intent.Sleep, Tabs: tabs("m")}, "m", ""},
	} {
		d := resolve(t, protectedTabs(), c.in)
		wantTabs(t, name+": taken", slices.Concat(d.Close, d.Sleep, d.Reload), c.taken)
		var spared []model.TabID
		for _, s := range d.Spared {
			spared = append(spared, s.Tab)
		}
		wantTabs(t, name+": spared", spared, c.spared)
	}
}

func TestNamingAnEditedTabRefusesTheWholeIntent(t *testing.T) {
	b := protectedTabs()
	for _, kind := range []intent.Kind{intent.Close, intent.Sleep, intent.Reload} {
		_, err := intent.Resolve(b, plan.Of(b), intent.Intent{Kind: kind, Tabs: tabs("ae")}, now)
		if model.CodeOf(err) != model.TabEdited {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestOnlyTabsThatAreStillAsShownClose(t *testing.T) {
	b := modeltest.Scene("a b c d *e")
	shown := model.SeenNow(b.Windows[0].Tabs[:4])
	b.Tab('a').URL = "https://elsewhere.example/"
	b.Tab('b').Edited = true
	b.Replace('c', 'x')

	d := resolve(t, b, intent.Intent{Kind: intent.Close, Query: "example", Force: true, Shown: shown})
	wantTabs(t, "Close", d.Close, "xd")
	want := []intent.Spared{{Tab: 'a', Reason: model.Navigated}, {Tab: 'b', Reason: "edited"}}
	if !slices.Equal(d.Spared, want) {
		t.Errorf("spared %v", d.Spared)
	}
	if got := intent.DescribeSpared(b, want); got != "Spared 2 tabs: 1 edited, 1 navigated" {
		t.Error(got)
	}
}

func TestADryRunThatShowedNothingClosesNothing(t *testing.T) {
	in := intent.Intent{Kind: intent.Close, Query: "example"}
	in.Narrow(intent.Outcome{})
	wantTabs(t, "Close", resolve(t, modeltest.Scene("a b"), in).Close, "")
}
