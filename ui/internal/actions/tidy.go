package actions

import (
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// tidyOption is a line of the tidy menu.
type tidyOption struct {
	action keymap.Action
	intent.Intent
}

func tidyOptions() []tidyOption {
	return []tidyOption{
		{"sort_site", intent.Intent{Kind: intent.Sort, By: "site"}},
		{"sort_title", intent.Intent{Kind: intent.Sort, By: "title"}},
		{"sort_recent", intent.Intent{Kind: intent.Sort, By: "recent"}},
		{"group_by_site", intent.Intent{Kind: intent.GroupBySite}},
		{"dedupe", intent.Intent{Kind: intent.Dedupe}},
		{"sleep_all", intent.Intent{Kind: intent.Sleep}},
		{"merge", intent.Intent{Kind: intent.Merge}},
		{"apply_rules", intent.Intent{Kind: intent.Tidy}},
	}
}

// scope returns the tabs that a bulk change works on, and a description of them. With the
// cursor on a tab, a sort takes that tab's window and the other changes take all windows.
func (b *Browse) scope(kind intent.Kind) (s tree.Selection, words string) {
	r := b.Tree.Row()
	marked := b.Tree.Target(true) == keymap.Marks
	switch {
	case marked:
		s = b.Tree.Selection()
		return s, model.Count(len(s.Tabs()), "marked tab")
	case r.Kind != tree.TabRow && kind != intent.Merge:
		s = b.Tree.Selection()
		words = r.Label()
	case kind == intent.Sort:
		part := b.shownIn(r.Browser)
		part.Tabs = slices.DeleteFunc(part.Tabs, func(t *model.Tab) bool { return t.WindowID != r.Window.ID })
		s = tree.Selection{part}
		words = r.Browser.WindowLabel(r.Window.ID)
	case kind == intent.Merge:
		s = tree.Selection{b.shownIn(r.Browser)}
		words = "all windows"
	default:
		s = b.Tree.Shown()
		words = "all windows"
	}
	if b.Tree.Filter() != "" {
		words += ", as filtered"
	}
	return s, words
}

func (b *Browse) shownIn(browser *model.Browser) tree.BrowserTabs {
	shown := b.Tree.Shown()
	part := shown[slices.IndexFunc(shown, func(p tree.BrowserTabs) bool { return p.Browser == browser })]
	return tree.BrowserTabs{Browser: browser, Tabs: slices.Clone(part.Tabs)}
}

// planTidy works out a bulk change from where the cursor is now.
func (b *Browse) planTidy(t tidyOption) (c change, scope string) {
	s, scope := b.scope(t.Kind)
	if t.Kind == intent.Tidy {
		t.Rules = b.host.Rules
	}
	c = change{intents: s.Intents(t.Intent), verb: "apply", scope: scope}
	if t.Kind == intent.Sleep {
		spares := always(b.Tree.FilterSpares())
		if b.Tree.Target(true) == keymap.Marks {
			spares = b.Tree.Spares
		}
		c, _ = unloadChange(intent.Sleep, "apply", s, spares)
		c.scope = scope
	}
	for i, part := range s {
		if r := b.Tree.Row(); t.Kind == intent.Merge && r != nil && r.Window != nil && r.Browser == part.Browser {
			c.intents[i].To = ref(r.Window.ID)
			scope = "into " + r.Browser.WindowLabel(r.Window.ID)
		}
	}
	c.question = b.App.Keys.Find(t.action).Help + ": " + scope + "?"
	return c, scope
}

func (b *Browse) tidyMenu() {
	var items []picker.Item
	_, scope := b.scope(intent.Tidy)
	for _, action := range []keymap.Action{"topics", "review"} {
		items = append(items, picker.Item{
			Keys: b.key(action), Text: b.App.Keys.Find(action).Help, Detail: scope, Action: action, Choose: b.handlers[action],
		})
	}
	for _, t := range tidyOptions() {
		c, scope := b.planTidy(t)
		items = append(items, picker.Item{
			Keys: b.key(
				t.action,
			),
			Text:   b.App.Keys.Find(t.action).Help,
			Detail: scope,
			Action: t.action,
			Choose: func() { b.apply(c) },
		})
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Menu: keymap.Tidy, Title: "Tidy", Note: "You see the plan before anything changes",
		Verb: "preview", Width: 60, KeysWidth: 3, DetailWidth: 26,
	})
}
