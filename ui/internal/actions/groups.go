package actions

import (
	"context"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/colorpicker"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func ref[ID ~int](id ID) string { return strconv.Itoa(int(id)) }

func (b *Browse) group() {
	s := b.Tree.Selection()
	send := func(in intent.Intent) {
		in.Kind = intent.Group
		b.apply(change{intents: s.Intents(in)})
	}
	var items []picker.Item
	if len(s) == 1 {
		items = groupItems(s[0].Browser, s[0].Tabs[0], func(g *model.Group) { send(intent.Intent{Into: ref(g.ID)}) })
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Title: "Group " + intent.Name(s.Tabs()), Verb: "group", Width: 64, DetailWidth: 24,
		Hint: "type a new name, or pick a group",
		FromInput: func(typed string) picker.Item {
			title := strings.TrimSpace(typed)
			item := picker.Item{Text: "+ New group “" + title + "”", Choose: func() { send(intent.Intent{Title: &title}) }}
			if title == "" {
				item.Text = "+ New group without a name"
			} else if hasGroup(s, title) {
				item.Text = "+ Add to “" + title + "”"
			}
			return item
		},
	})
}

// hasGroup reports whether the first tab's window has a group of this title.
func hasGroup(s tree.Selection, title string) bool {
	for _, g := range s[0].Browser.Groups {
		if g.Title == title && g.WindowID == s[0].Tabs[0].WindowID {
			return true
		}
	}
	return false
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

func (b *Browse) collapse() {
	r := *b.Tree.Row()
	b.setGroup(r, intent.Intent{Collapsed: new(!r.Group.Collapsed)})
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
