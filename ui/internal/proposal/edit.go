package proposal

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
	"github.com/tabtiller/tabtiller/ui/internal/colorpicker"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
)

// edit does an action to the tab or the group under the cursor.
func (s *screen) edit(action keymap.Action) {
	d := s.current()
	switch {
	case s.inTabs && action == "move_proposed":
		tab := s.currentTabs()[s.tabs.cursor]
		s.pick("Move “"+tab.Title+"” to", "move", func(into *suggest.Draft) { s.Move(tab, into) })
	case d == nil:
		s.app.ShowError("These tabs stay loose: " + s.app.Keys.Key("unfold") + " and then " + s.app.Keys.Key("move_proposed") + " moves one to a group")
	case s.inTabs && action == "skip":
		s.Move(d.Tabs[s.tabs.cursor], nil)
	case action == "skip":
		d.Skipped = !d.Skipped
		s.Scroll(1)
	case action == "move_proposed":
		s.pick("Merge “"+d.Title+"” into", "merge", func(into *suggest.Draft) {
			if into != d {
				s.Merge(d, into)
			}
		})
	case action == "accept_group":
		s.accept([]suggest.Group{d.Group}, func() { s.Remove(d) })
	case action == "rename_proposed":
		s.rename(d)
	case d.Into != 0:
		s.app.ShowError("That group is there already, and keeps its colour")
	default:
		colorpicker.Open(s.app, model.Look{Title: d.Title, Color: d.Color}, func(c model.Color) { d.Color, d.Edited = c, true })
	}
}

func (s *screen) rename(d *suggest.Draft) {
	p := &prompt.Prompt{App: s.app, Label: "Group name", Hint: "no name", Verb: "rename"}
	p.Accept = func(title string) {
		d = s.Rename(d, strings.TrimSpace(title))
		s.groups.cursor = slices.Index(s.Groups, d)
		s.settle()
	}
	p.SetSelected(d.Title)
	s.app.Push(p)
}

// pick asks for another of the proposed groups, one of the person's own, or a new one.
func (s *screen) pick(title, verb string, choose func(*suggest.Draft)) {
	item := func(g suggest.Group, detail string) picker.Item {
		return picker.Item{Text: g.Title, Color: g.Color, Detail: detail, Choose: func() {
			choose(s.Add(g))
			s.settle()
		}}
	}
	var items []picker.Item
	proposed := map[model.GroupID]bool{}
	for _, d := range s.Groups {
		proposed[d.Into] = true
		if d != s.current() {
			other := item(d.Group, model.Count(len(d.Tabs), "tab"))
			other.Choose = func() {
				choose(d)
				s.settle()
			}
			items = append(items, other)
		}
	}
	if b := s.app.Mirror.State.Browser(s.found.Browser); b != nil {
		for _, g := range b.OrderedGroups() {
			if !proposed[g.ID] && intent.Joinable(b, g) {
				items = append(items, item(suggest.Group{Title: g.Label(), Color: g.Color, Into: g.ID}, "in "+b.WindowLabel(g.WindowID)))
			}
		}
	}
	picker.Open(s.app, &picker.Picker{
		Items: items, Title: title, Hint: "a group, or a new name", Verb: verb, Width: 64, DetailWidth: 20, InputLast: true,
		FromInput: func(typed string) picker.Item {
			fresh := item(suggest.Group{Title: strings.TrimSpace(typed)}, "")
			fresh.Text = "+ New group “" + fresh.Text + "”"
			return fresh
		},
	})
}
