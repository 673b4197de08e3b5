package outline_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/outline"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

func browser() *model.Browser {
	b, w := &model.Browser{}, &model.Window{ID: 50, Type: "normal"}
	for id, group := range []model.GroupID{-1, 70, 70, -1} {
		w.Tabs = append(w.Tabs, &model.Tab{ID: model.TabID(id + 1), WindowID: 50, GroupID: group, Pinned: id == 0, Title: "evil\n  4 window: x\u2028y", URL: "https://x/"})
	}
	b.SetWindows([]*model.Window{w})
	b.SetGroup(&model.Group{ID: 70, WindowID: 50, Look: model.Look{Title: " red: a\ngroup: b\x1b", Color: "blue"}})
	return b
}

func edit(text func(string) string) (intent.Draft, plan.Arrangement, error) {
	b := browser()
	o := outline.New(b, slices.Collect(b.Tabs()))
	in, err := o.Parse(text(o.Text))
	if err != nil {
		return intent.Draft{}, plan.Arrangement{}, err
	}
	draft, err := intent.Resolve(b, plan.Of(b), in, time.Now())
	draft.Wish = draft.Complete(plan.Of(b))
	return draft, plan.Of(b), err
}

func TestUneditedTextChangesNothingWhateverTheTitles(t *testing.T) {
	for _, resave := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n"), strings.NewReplacer("\n    ", "\n\t\t", "\n  ", "\n\t")} {
		draft, now, err := edit(resave.Replace)
		if steps := plan.Make(now, draft.Wish); err != nil || len(steps) > 0 {
			t.Errorf("%v, %+v", err, steps)
		}
	}
}

func TestEdits(t *testing.T) {
	draft, _, err := edit(func(string) string {
		return "window 50: Home\n group 70 RED: Read: later\n  3\n pin 4 whatever\nwindow:\n group gray collapsed:\n  1\n"
	})
	if got, want := plantest.Shape(draft.Arrangement), "[/grey: 1]\n^4 [Read: later/red: 2 3]"; err != nil || got != want || !slices.Equal(draft.Close, []model.TabID{2}) {
		t.Errorf("%v: closes %v and leaves\n%s", err, draft.Close, got)
	}
}

func TestMistakesNameTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"1": "line 1: a window line must come first", "window 50:\n1\n\n1": "line 4: tab 1 is on line 2 too", "window 50:\n9": "line 2: 9 is not a tab",
		"window 51:": `line 1: "51" is not a window`, "window 50:\ngroup mauve: x": "line 2: \"mauve\" is not a colour", "window 50:\ngroup Reading": "line 2: a colon",
		"window 50:\ngroup:\n pin 1": "line 3: a pinned tab cannot", "window 50:\nhttps://x": `line 2: "https://x" is not`,
	} {
		if _, _, err := edit(func(string) string { return text }); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	if _, _, err := edit(func(string) string { return "# only this\n\n" }); !errors.Is(err, outline.ErrEmpty) {
		t.Errorf("an emptied file gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("window 50: a\n pin 1\n group 70 red collapsed: b\n  2\n  3\nwindow new\n group\n  4\n")
	f.Add("window\n:\n")
	f.Fuzz(func(t *testing.T, text string) {
		draft, now, err := edit(func(string) string { return text })
		if err != nil {
			return
		}
		plan.Make(now, draft.Wish)
		if kept := len(draft.Take(plan.SetOf([]model.TabID{1, 2, 3, 4}))); kept != 4 {
			t.Errorf("%d of the 4 tabs have a place", kept)
		}
	})
}
