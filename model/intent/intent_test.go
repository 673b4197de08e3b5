package intent_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

var (
	now  = time.UnixMilli(1_000_000_000)
	tabs = modeltest.Tabs
)

func resolve(t *testing.T, b *model.Browser, in intent.Intent) intent.Draft {
	t.Helper()
	d, err := intent.Resolve(b, plan.Of(b), in, now)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantScene(t *testing.T, b *model.Browser, d intent.Draft, want string) {
	t.Helper()
	if got := plantest.WishScene(d.Complete(plan.Of(b))); got != want {
		t.Errorf("the wish is %q, want %q", got, want)
	}
}

func wantTabs(t *testing.T, what string, got []model.TabID, letters string) {
	t.Helper()
	if !slices.Equal(got, tabs(letters)) {
		t.Errorf("%s is %c, want %q", what, got, letters)
	}
}

func TestKindsThatArrange(t *testing.T) {
	for _, c := range []struct {
		from  string
		in    intent.Intent
		want  string
		label string
	}{
		{"^a b c", intent.Intent{Kind: intent.Group, Tabs: tabs("ac"), Title: new("N")},
			"[N: a c] b", "Grouped 2 tabs as N"},
		{"a [G: b] c | d", intent.Intent{Kind: intent.Group, Tabs: tabs("cd"), Title: new("N")},
			"a [G: b] [N/red: c] | [N/red: d]", "Grouped 2 tabs as N"},
		{"[G: a] | b", intent.Intent{Kind: intent.Group, Tabs: tabs("b"), Title: new("N")},
			"[G: a] | [N: b]", "Grouped “b” as N"},
		{"a b [G: c] d e", intent.Intent{Kind: intent.Group, Tabs: tabs("ae"), Into: "g"},
			"b [G: a c e] d", "Added 2 tabs to G"},
		{"[G/red: a b]", intent.Intent{Kind: intent.Group, Group: "G", Title: new("N")},
			"[N/red: a b]", "Grouped 2 tabs as N"},
		{"[G: a b] c", intent.Intent{Kind: intent.Ungroup, Tabs: tabs("bc")},
			"[G: a] b c", "Ungrouped “b”"},
		{"[G: a]", intent.Intent{Kind: intent.Set, Group: "G", Title: new("N"), Color: "Gray", Collapsed: new(true)},
			"[N/grey/collapsed: a]", "Renamed G to N"},
		{"a [G: b c] | d", intent.Intent{Kind: intent.Move, Group: "G", To: "2"},
			"a | d [G: b c]", "Moved G to Window 2"},
		{"a [G: b c]", intent.Intent{Kind: intent.Move, Tabs: tabs("b"), To: intent.NewWindow},
			"a [G: c] | b", "Moved “b” to a new window"},
		{"[G: a b] c", intent.Intent{Kind: intent.Move, Tabs: tabs("c"), Index: new(1)},
			"[G: a c b]", "Moved “c” to G"},
		{"a b", intent.Intent{Kind: intent.Move, Tabs: tabs("a")},
			"b a", "Moved “a” to the end of Window 1"},
		{"a [G: b]", intent.Intent{Kind: intent.Nudge, Tabs: tabs("a"), Steps: 1},
			"[G: a b]", "Moved “a” down into G"},
		{"[G/red/collapsed: a] b", intent.Intent{Kind: intent.Nudge, Tabs: tabs("b"), Steps: -1},
			"b [G/red/collapsed: a]", "Moved “b” up"},
		{"a | ^b [G: c] | d", intent.Intent{Kind: intent.Merge},
			"^b a [G: c] d", "Merged 2 windows into Window 1"},
		{"a", intent.Intent{Kind: intent.Open, URLs: []string{"x.example", "y.example"}, Into: "N"},
			"a [N: +x +y]", "Opened 2 tabs"},
		{"[G: a] b", intent.Intent{Kind: intent.Duplicate, Tabs: tabs("a")},
			"[G: a +a] b", "Duplicated “a”"},
		{"a b c", intent.Intent{Kind: intent.Close, Tabs: tabs("b")},
			"a -b c", "Closed “b”"},
		{"a b c", intent.Intent{Kind: intent.Send, Tabs: tabs("b")},
			"a -b c", "Closed “b”"},
		{"^a b [G: c d]", intent.Intent{Kind: intent.Pin, Tabs: tabs("ad")},
			"^a ^d b [G: c]", "Pinned “d”"},
		{"^a ^b c", intent.Intent{Kind: intent.Unpin, Tabs: tabs("a")},
			"^b a c", "Unpinned “a”"},
		{"^z d [G: c a] b | f e", intent.Intent{Kind: intent.Sort},
			"^z [G: a c] b d | f e", "Sorted 5 tabs by site"},
		{"[Z: b a] d c", intent.Intent{Kind: intent.Sort, By: "title"},
			"c d [Z: a b]", "Sorted 4 tabs by title"},
		{"a b *c", intent.Intent{Kind: intent.Sort, By: "recent"},
			"c a b", "Sorted 3 tabs by last use"},
		{"^a@x b@x c d@docs.x", intent.Intent{Kind: intent.GroupBySite},
			"^a [x.example: b d] c", "Grouped 2 tabs by site into 1 group"},
		{"a@x *b@x [G: c@x d@x] e", intent.Intent{Kind: intent.Dedupe},
			"-a b [G: c -d] e", "Closed 2 duplicates"},
		{"a@x [G: b@x] c", intent.Intent{Kind: intent.Tidy, Rules: []intent.Rule{
			{Query: "site:x.example", Group: "X", Color: "pink"}, {Query: "example", Group: "G"},
		}}, "[X/pink: a] [G: b c]", "Grouped 2 tabs by rule"},
	} {
		t.Run(c.label, func(t *testing.T) {
			b := modeltest.Scene(c.from)
			base := plan.Of(b)
			d, err := intent.Resolve(b, base, c.in, now)
			if err != nil || d.Label != c.label {
				t.Errorf("the label is %q, %v", d.Label, err)
			}
			wantScene(t, b, d, c.want)
			if plantest.Scene(base) != plantest.Scene(plan.Of(b)) {
				t.Error("the draft edited its base")
			}
		})
	}
}

func TestKindsThatMoveNothing(t *testing.T) {
	b := modeltest.Scene("*a b | c [G/red/collapsed: d]")
	b.Tab('b').MutedInfo.Muted = true

	d := resolve(t, b, intent.Intent{Kind: intent.Mute, Tabs: tabs("ab")})
	if !d.Strips[0].Slots[0].Muted || d.Label != "Muted “a”" {
		t.Errorf("%s: %+v", d.Label, d.Strips[0])
	}
	d = resolve(t, b, intent.Intent{Kind: intent.Unmute, Tabs: tabs("ab")})
	if d.Strips[0].Slots[1].Muted || d.Label != "Unmuted “b”" {
		t.Errorf("%s: %+v", d.Label, d.Strips[0])
	}
	d = resolve(t, b, intent.Intent{Kind: intent.Reload, Window: "1"})
	wantTabs(t, "Reload", d.Reload, "ab")

	d = resolve(t, b, intent.Intent{Kind: intent.Sleep, Window: "1"})
	wantTabs(t, "Sleep", d.Sleep, "b")
	if len(d.Notes) != 1 {
		t.Errorf("of the active tab, it says %q", d.Notes)
	}
	d = resolve(t, b, intent.Intent{Kind: intent.Focus, Tabs: tabs("d")})
	if !d.Shows('d') || d.Raise != modeltest.FirstWindow+1 || d.Looks[modeltest.FirstGroup].Collapsed {
		t.Errorf("focusing gives %+v", d.Wish)
	}
	d = resolve(t, b, intent.Intent{Kind: intent.Set, Window: "2", Title: new("Home")})
	if d.Strips[1].Name != "Home" {
		t.Errorf("the window is named %q", d.Strips[1].Name)
	}
}

func TestRefusals(t *testing.T) {
	b := modeltest.Scene("^a [G: b c] d | e | f")
	b.Windows[1].Type = "popup"
	b.Windows[2].Incognito = true
	for name, c := range map[string]struct {
		in   intent.Intent
		code model.Code
	}{
		"an unknown kind":     {intent.Intent{Kind: "shred"}, model.Usage},
		"no tabs named":       {intent.Intent{Kind: intent.Close}, model.Usage},
		"a blank query":       {intent.Intent{Kind: intent.Dedupe, Query: " "}, model.Usage},
		"a closed tab":        {intent.Intent{Kind: intent.Close, Tabs: tabs("az")}, model.TabNotFound},
		"a misspelt group":    {intent.Intent{Kind: intent.Close, Query: "!group:H"}, model.GroupNotFound},
		"showing two tabs":    {intent.Intent{Kind: intent.Focus, Group: "G"}, model.Usage},
		"in front of a pin":   {intent.Intent{Kind: intent.Move, Tabs: tabs("d"), Index: new(0)}, model.Usage},
		"a pin past the pins": {intent.Intent{Kind: intent.Move, Tabs: tabs("a"), Index: new(2)}, model.Usage},
		"into a popup":        {intent.Intent{Kind: intent.Move, Tabs: tabs("d"), To: "2"}, model.BrowserError},
		"into incognito":      {intent.Intent{Kind: intent.Move, Tabs: tabs("d"), To: "3"}, model.BrowserError},
		"a group in a popup":  {intent.Intent{Kind: intent.Group, Tabs: tabs("e")}, model.BrowserError},
		"a script":            {intent.Intent{Kind: intent.Open, URLs: []string{"javascript:1"}}, model.Usage},
		"no edit":             {intent.Intent{Kind: intent.Arrange}, model.Usage},
	} {
		if _, err := intent.Resolve(b, plan.Of(b), c.in, now); model.CodeOf(err) != c.code {
			t.Errorf("%s: %v, want %s", name, err, c.code)
		}
	}
}

func TestActiveTabsCloseLast(t *testing.T) {
	d := resolve(t, modeltest.Scene("*a b | c *d e"), intent.Intent{Kind: intent.Close, Query: "example"})
	wantTabs(t, "Close", d.Close, "bcead")
}

func TestReopenUsesIDsOnlyInTheirOwnRun(t *testing.T) {
	b := modeltest.Scene("a | [G: b c]")
	closed := intent.ClosedTab{
		Run: b.Run, URL: "https://x.example/", Window: modeltest.FirstWindow + 1, Index: 1,
		Group: &model.Group{ID: modeltest.FirstGroup, Look: model.Look{Title: "Old", Color: "red"}},
	}
	d := resolve(t, b, intent.Intent{Kind: intent.Reopen, Closed: []intent.ClosedTab{closed}})
	wantScene(t, b, d, "a | [G: b +x c]")

	closed.Run = "an earlier run"
	d = resolve(t, b, intent.Intent{Kind: intent.Reopen, Closed: []intent.ClosedTab{closed}})
	wantScene(t, b, d, "a [Old/red: +x] | [G: b c]")
}

func TestArrangeLeavesAloneWhatChangedSinceTheEditBegan(t *testing.T) {
	edit := &plan.Edit{From: plan.Of(modeltest.Scene("a b c d e")), To: plan.Of(modeltest.Scene("[N: a b] c d e"))}
	b := modeltest.Scene("^b a c d e")
	d := resolve(t, b, intent.Intent{Kind: intent.Arrange, Edit: edit, Tabs: tabs("e")})
	wantScene(t, b, d, "^b [N: a] c d -e")
	if !slices.Equal(d.Notes, []string{"Left “b” alone: changed since"}) {
		t.Errorf("the notes are %q", d.Notes)
	}
}

func TestBothHalvesOfASplitViewJoinAGroup(t *testing.T) {
	b := modeltest.Scene("a b c")
	b.Tab('a').SplitViewID = 1
	b.Tab('b').SplitViewID = 1
	d := resolve(t, b, intent.Intent{Kind: intent.Group, Tabs: tabs("b"), Title: new("N")})
	wantScene(t, b, d, "[N: a b] c")
}

func TestRulesWaitBeforePuttingATabBack(t *testing.T) {
	for ago, want := range map[time.Duration]string{time.Minute: "[G: a] b", time.Hour: "[G: a b]"} {
		b := modeltest.Scene("[G: a b]")
		left := model.NewEvent(model.TabUpdated, 'b', model.Change{GroupID: new(model.NoGroup)}, b.Tab('b'))
		left.Time = now.Add(-ago).UnixMilli()
		if err := b.Apply(left); err != nil {
			t.Fatal(err)
		}
		d := resolve(t, b, intent.Intent{Kind: intent.Tidy, Rules: []intent.Rule{{Query: "example", Group: "G"}}})
		wantScene(t, b, d, want)
	}
}

func TestDropsAreTheLegalPlaces(t *testing.T) {
	b := modeltest.Scene("^a [G: b] c | d")
	drops, here := intent.Drops(b, []*model.Tab{b.Tab('c')})
	want := []string{
		"^a c [G: b] | d", "^a [G: c b] | d", "^a [G: b c] | d", "^a [G: b] c | d",
		"^a [G: b] | c d", "^a [G: b] | d c",
	}
	if len(drops) != len(want) || here != 3 {
		t.Fatalf("the tab is at %d of %+v", here, drops)
	}
	for i, drop := range drops {
		wantScene(t, b, resolve(t, b, drop.Intent(tabs("c"))), want[i])
	}
}
