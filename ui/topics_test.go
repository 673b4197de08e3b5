package ui_test

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/cmd/demo"
	"github.com/tabtiller/tabtiller/cmd/demo/week"
)

func TestAWeeksTabsAreSortedInUnderSixtyKeys(t *testing.T) {
	w := browsertest.New(t, nil)
	w.Launch.Args = append(w.Launch.Args, demo.BrowserArgs()...)
	w.Start(t).Connected(t, 1)
	sites, err := demo.Serve()
	browsertest.Must(t, err)
	t.Cleanup(func() { sites.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	browsertest.Must(t, demo.OpenWeek(ctx, w.Client, sites))
	w.Run(t, "index")
	before := browsertest.Scene(w.Truth(t), true, true)

	// What the person knows: each tab's project. The proposal tells what it is called.
	labels, names := map[string]string{}, map[string]string{}
	for _, tab := range week.Tabs() {
		labels[tab.Title] = tab.Label
	}
	found, err := w.Client.Suggest(ctx, wire.Suggest{})
	browsertest.Must(t, err)
	for _, g := range found[0].Groups {
		names[labels[g.Tabs[0].Title]] = g.Title
	}

	u := launch(t, w, nil)
	u.Sees("Window 1", "270 tabs")
	pressed := 0
	press := func(keys string) {
		pressed += utf8.RuneCountInString(keys)
		u.Type(keys)
	}
	press("sp")
	u.Sees("Groups by topic", "make 12 groups")
	// Go through the tabs that would stay loose, and move those that have a project.
	press("Gl")
	down := 0
	for _, tab := range found[0].Strays {
		if label := labels[tab.Title]; label == "" {
			down++
			continue
		} else if down > 0 {
			press(fmt.Sprint(down, "j"))
		}
		press("m" + string([]rune(names[labels[tab.Title]])[:3]) + "\r")
		down = 0
	}
	press("\r")
	u.Sees("into 12 groups")

	b := w.Truth(t)
	for tab := range b.Tabs() {
		group := ""
		if g := b.Groups[tab.GroupID]; g != nil {
			group = g.Title
		}
		if want := names[labels[tab.Title]]; group != want {
			t.Errorf("%q is in %q, not %q", tab.Title, group, want)
		}
	}
	if t.Logf("%d keys for %v", pressed, names); pressed >= 60 || len(b.Groups) != 12 || len(names) != 12 {
		t.Errorf("%d keys made %d groups", pressed, len(b.Groups))
	}
	u.keys("u").is(before)
}

func topics(t *testing.T) *user {
	t.Helper()
	u := launch(t, browsertest.Shared(t).ArrangeTopics(t), nil)
	u.Sees("Window 1")
	return u
}

// holds waits until a group has the pages of ArrangeTopics with these names, in any order.
func (u *user) holds(group, names string) {
	u.t.Helper()
	browsertest.Eventually(u.t, func() error {
		b := u.w.Truth(u.t)
		var got []string
		for tab := range b.Tabs() {
			if g := b.Groups[tab.GroupID]; g != nil && g.Title == group {
				got = append(got, path.Base(tab.URL))
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != names {
			return fmt.Errorf("%s holds %v, not %s", group, got, names)
		}
		return nil
	})
}

func TestAProposalIsWorkedOnThenMadeAsOneStep(t *testing.T) {
	u := topics(t)
	before := browsertest.Scene(u.w.Truth(t), true, true)
	u.keys("s p").Sees("Kyoto bus map", "shares “kyoto”", "+2", "make 3 groups", "Stay loose")
	// Rename Kyoto and drop its first tab, skip Bread, and move a stray to Postgres.
	u.keys("r 'Japan' enter l x h j j space").Sees("skipped", "Japan", "make 2 groups")
	u.keys("G l").Sees("These fit no group")
	u.keys("j m 'postg' enter esc esc").Sees("Leave without making the groups?")
	u.keys("n").Lacks("Leave without")
	u.is(before)

	// A tab that closes meanwhile is left out.
	u.w.Close(t, "p2@p2")
	u.w.Mirrored(t)
	before = browsertest.Scene(u.w.Truth(t), true, true)
	u.keys("enter").Sees("into 2 groups", "Left 1 tab alone")
	u.is("k1@k1 [Postgres: p1@p1 x2@x2 p3@p3] x1@x1 s3@s3 [Japan: k2@k2 k3@k3 k4@k4] s4@s4 [Bread: s1@s1 s2@s2] | x3@x3")
	u.keys("u").is(before)
}

func TestProposedGroupsAreMergedAndMadeOneByOne(t *testing.T) {
	u := topics(t)
	u.keys("s p").Sees("make 3 groups")
	u.keys("j j a").Sees("make 2 groups")
	u.holds("Bread", "s1 s2 s3 s4")
	u.keys("g m 'postgres' enter").Sees("make 1 group")
	// What the person has edited survives another grain.
	u.keys(">").Sees("finer •")
	u.keys("enter").Sees("Grouped")
	u.holds("Postgres", "k1 k2 k3 k4 p1 p2 p3")
}

func TestATabThatThePersonGroupsMeanwhileStaysThere(t *testing.T) {
	u := topics(t)
	u.keys("s p").Sees("make 3 groups")
	u.w.Run(t, "group", u.w.ID(t, "k2@k2"), "--title", "Mine")
	u.keys("enter").Sees("Grouped")
	u.holds("Mine", "k2")
	u.holds("Kyoto", "k1 k3 k4")
}

func TestGroupingOffersTheLikeliestGroupOrAName(t *testing.T) {
	u := topics(t)
	u.keys("3 j").at("Sourdough starter")
	u.keys("t").Sees("Add to “Bread”")
	u.keys("enter").Sees("Added")
	u.holds("Bread", "s1 s2 s3")

	u.keys("/ 'postgres' enter ctrl+a t").Sees("New group “Postgres”")
	u.keys("'bREAD'").Sees("Add to “Bread”")
	u.keys("ctrl+u 'Work' enter").Sees("Grouped 3 tabs")
	u.holds("Work", "p1 p2 p3")
}

func TestOneKeyMarksTheTabsThatBelongInAGroup(t *testing.T) {
	u := topics(t)
	u.keys("]").at("Bread")
	u.keys("F").Sees("2 marked")
	u.keys("t enter").Sees("2 tabs")
	u.holds("Bread", "s1 s2 s3 s4")
}
