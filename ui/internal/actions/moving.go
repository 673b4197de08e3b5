package actions

import (
	"context"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/mover"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// nudge keeps the marks, or a held key would move the block once and then only
// the cursor's tab.
func (b *Browse) nudge(steps int) {
	b.apply(change{intents: b.Tree.Selection().Intents(intent.Intent{Kind: intent.Nudge, Steps: steps}), keepMarks: true})
}

// tabsToMove returns the tabs to move and their name, unless they are in several browsers.
func (b *Browse) tabsToMove() (part tree.BrowserTabs, name string, ok bool) {
	s := b.Tree.Selection()
	if len(s) > 1 {
		b.ShowError("The marked tabs are in several browsers: move those of one at a time")
		return part, "", false
	}
	part = s[0]
	name = intent.Name(s[0].Tabs)
	first, last := part.Tabs[0], part.Tabs[len(part.Tabs)-1]
	g := part.Browser.Groups[first.GroupID]
	if g != nil && last.GroupID == g.ID && len(part.Browser.Members(g)) == len(part.Tabs) {
		name = "the group " + g.Label()
	}
	return part, name, true
}

func (b *Browse) move() {
	if part, name, ok := b.tabsToMove(); ok {
		mover.Open(b.App, part, name, func(move intent.Intent) { b.apply(change{intents: []intent.Intent{move}}) })
	}
}

func (b *Browse) moveTo() {
	part, name, ok := b.tabsToMove()
	if !ok {
		return
	}
	browser := part.Browser
	from := part.Tabs[0]
	send := func(move intent.Intent) {
		move.Kind = intent.Move
		b.apply(change{intents: []intent.Intent{part.Intent(move)}})
	}
	var items, here []picker.Item
	for _, w := range browser.Windows {
		if !w.Normal() || w.Incognito != from.Incognito || len(w.Tabs) == 0 {
			continue
		}
		item := picker.Item{
			Text: browser.WindowLabel(w.ID), Detail: model.Count(len(w.Tabs), "tab") + " · " + activeTab(w).Text().Title,
			Choose: func() { send(intent.Intent{To: ref(w.ID), Into: intent.NoGroup}) },
		}
		if w.ID == from.WindowID {
			item.Detail = "to the end of this one"
			here = append(here, item)
		} else {
			items = append(items, item)
		}
	}
	items = append(items, picker.Item{Text: "New window", Choose: func() { send(intent.Intent{To: intent.NewWindow}) }})
	items = append(items, here...)
	items = append(items, groupItems(browser, from, func(g *model.Group) { send(intent.Intent{Into: ref(g.ID)}) })...)
	hint := "a window or a group"
	for _, other := range b.Mirror.State.Browsers {
		if other != browser && !from.Incognito {
			hint = "a window, a group or a browser"
			items = append(items, picker.Item{
				Text: "Send to " + model.Clean(
					other.Name,
				),
				Detail: "opens there, then closes here",
				Choose: func() { b.sendTo(part, other.ID) },
			})
		}
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Title: "Move " + name + " to", Hint: hint, Verb: "move", Width: 72, DetailWidth: 34,
	})
}

func (b *Browse) sendTo(part tree.BrowserTabs, browser string) {
	c, _ := unloadChange(intent.Send, "send", tree.Selection{part}, b.Tree.Spares)
	c.run = func(ctx context.Context, which intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		return b.Client.Send(ctx, which, browser, report)
	}
	b.apply(c)
}

// activeTab is the tab that a window shows.
func activeTab(w *model.Window) *model.Tab {
	for _, tab := range w.Tabs {
		if tab.Active {
			return tab
		}
	}
	return w.Tabs[0]
}
