package actions

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
	"github.com/tabtiller/tabtiller/ui/internal/colorpicker"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func ref[ID ~int](id ID) string { return strconv.Itoa(int(id)) }

// group asks for a group, starting from the one that suits the tabs best.
func (b *Browse) group() {
	s := b.Tree.Selection()
	if len(s) > 1 || s[0].Tabs[0].Incognito {
		b.askGroup(s, suggest.Group{})
		return
	}
	which := s[0].Intent(intent.Intent{})
	b.StartQuickJob(func(ctx context.Context) state.Callback {
		found, err := b.Client.Suggest(ctx, wire.Suggest{Which: which, Home: true})
		var home suggest.Group
		if err == nil {
			home = found[0].Groups[0]
		}
		return func() { b.askGroup(s, home) }
	})
}

func (b *Browse) askGroup(s tree.Selection, home suggest.Group) {
	send := func(in intent.Intent) {
		in.Kind = intent.Group
		b.apply(change{intents: s.Intents(in)})
	}
	var items []picker.Item
	if len(s) == 1 {
		items = groupItems(s[0].Browser, s[0].Tabs[0], func(g *model.Group) { send(intent.Intent{Into: ref(g.ID)}) })
	}
	if g := s[0].Browser.Groups[b.related]; g != nil && b.Tree.Target(true) == keymap.Marks && len(s) == 1 {
		home = suggest.Group{Title: model.Clean(g.Title), Into: g.ID}
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Title: "Group " + intent.Name(s.Tabs()), Verb: "group", Width: 64, DetailWidth: 24,
		Hint: "type a new name, or pick a group", Suggestion: home.Title,
		FromInput: func(typed string) picker.Item {
			title := strings.TrimSpace(typed)
			item := picker.Item{Text: "+ New group “" + title + "”", Choose: func() { send(intent.Intent{Title: &title}) }}
			g := groupTitled(s[0], title)
			if title == home.Title && s[0].Browser.Groups[home.Into] != nil {
				g = s[0].Browser.Groups[home.Into]
			}
			switch {
			case title == "":
				item.Text = "+ New group without a name"
			case g == nil:
			case g.ID == home.Into || len(s) == 1 && !slices.ContainsFunc(s[0].Tabs, inOtherWindow(g)):
				item.Text, item.Detail = "+ Add to “"+g.Label()+"”", s[0].Browser.WindowLabel(g.WindowID)
				item.Choose = func() { send(intent.Intent{Into: ref(g.ID)}) }
			default:
				// Each window gets its own group, under the one spelling.
				title = g.Title
				item.Text = "+ Group as “" + g.Label() + "”"
			}
			return item
		},
	})
}

func inOtherWindow(g *model.Group) func(*model.Tab) bool {
	return func(t *model.Tab) bool { return t.WindowID != g.WindowID }
}

// groupTitled returns a group whose title differs from this one at most in case and accents,
// preferring one in the first tab's window, or nil.
func groupTitled(part tree.BrowserTabs, title string) (found *model.Group) {
	first := part.Tabs[0]
	for _, g := range part.Browser.OrderedGroups() {
		usable := !part.Browser.Notes.Awaits(g.ID) && part.Browser.Window(g.WindowID).Incognito == first.Incognito
		better := found == nil || g.WindowID == first.WindowID && (found.WindowID != first.WindowID || g.Title == title)
		if usable && better && model.Fold(g.Title) == model.Fold(title) {
			found = g
		}
	}
	return found
}

// groupItems lists the groups that a tab could join.
func groupItems(browser *model.Browser, joining *model.Tab, choose func(*model.Group)) (items []picker.Item) {
	sizes := map[model.GroupID]int{}
	for tab := range browser.Tabs() {
		sizes[tab.GroupID]++
	}
	for _, g := range browser.OrderedGroups() {
		if w := browser.Window(g.WindowID); w == nil || w.Incognito != joining.Incognito {
			continue
		}
		items = append(items, picker.Item{
			Text:   g.Label(),
			Color:  g.Color,
			Detail: browser.WindowLabel(g.WindowID) + " · " + model.Count(sizes[g.ID], "tab"),
			Choose: func() { choose(g) },
		})
	}
	return items
}

// wholeGroup is the cursor's group with all its tabs, shown or not.
func (b *Browse) wholeGroup() tree.Selection {
	r := b.Tree.Row()
	return tree.Selection{{Browser: r.Browser, Tabs: r.Browser.Members(r.Group)}}
}

func (b *Browse) dissolve() {
	b.apply(change{intents: b.wholeGroup().Intents(intent.Intent{Kind: intent.Ungroup}), keepMarks: true})
}

func (b *Browse) setGroup(r tree.Row, set intent.Intent) {
	set.Kind = intent.Set
	set.Group = ref(r.Group.ID)
	b.apply(changeIn(r.Browser, set))
}

func (b *Browse) color() {
	r := *b.Tree.Row()
	colorpicker.Open(b.App, r.Group.Look, func(c model.Color) { b.setGroup(r, intent.Intent{Color: string(c)}) })
}

// collapse collapses the groups, or expands them if all are collapsed. It keeps the marks, so
// that the same key takes it back.
func (b *Browse) collapse() {
	s := b.Tree.Selection()
	grouped, expanded := false, false
	for _, part := range s {
		for _, tab := range part.Tabs {
			g := part.Browser.Groups[tab.GroupID]
			grouped = grouped || g != nil
			expanded = expanded || g != nil && !g.Collapsed
		}
	}
	if !grouped {
		b.ShowError("None of the marked tabs is in a group")
		return
	}
	b.apply(change{intents: s.Intents(intent.Intent{Kind: intent.Collapse, Collapsed: &expanded}), keepMarks: true})
}

func (b *Browse) askName(label, old string, accept func(name string)) {
	p := &prompt.Prompt{
		App:    b.App,
		Label:  label,
		Hint:   "no name",
		Verb:   "rename",
		Accept: func(text string) { accept(strings.TrimSpace(text)) },
	}
	p.SetSelected(old)
	b.Push(p)
}

func (b *Browse) rename() {
	switch r := *b.Tree.Row(); r.Kind {
	case tree.BrowserRow:
		b.askName("Browser name", r.Browser.Name, func(name string) {
			b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
				err := b.Client.On(r.Browser.ID).NameBrowser(ctx, name)
				return func() { b.showResult("Named the browser “"+name+"”", err) }
			})
		})
	case tree.WindowRow:
		b.nameWindow()
	default:
		b.askName("Group name", r.Group.Title, func(name string) { b.setGroup(r, intent.Intent{Title: &name}) })
	}
}

func (b *Browse) nameWindow() {
	r := *b.Tree.Row()
	b.askName("Window name", r.Browser.Notes.WindowNames[r.Window.ID], func(name string) {
		b.apply(changeIn(r.Browser, intent.Intent{Kind: intent.Set, Window: ref(r.Window.ID), Title: &name}))
	})
}
