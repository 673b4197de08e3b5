package actions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/ui/internal/layouts"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func (b *Browse) layouts() {
	layouts.Open(b.App, layouts.Callbacks{Restore: b.restore, Save: b.save, Rename: b.renameLayout, Edit: b.editLayout})
}

// restore opens a layout in the cursor's browser.
func (b *Browse) restore(l layout.Layout) {
	browser := b.CurrentBrowser()
	c := changeIn(browser, intent.Intent{Kind: intent.RestoreLayout})
	client := b.Client.On(browser.ID)
	c.run = func(ctx context.Context, _ intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		return client.Restore(ctx, l, false, report)
	}
	if len(b.Mirror.State.Browsers) > 1 {
		c.suffix = " · in " + browser.Name + ", the cursor's browser"
	}
	b.send(c)
}

// saveScope is one choice of tabs to save.
type saveScope struct {
	label, name string
	tabs        tree.Selection
	// which selects the same tabs in the hub.
	which intent.Intent
	marks bool
	// spares says which of them a stash leaves open.
	spares sparesFunc
}

func (b *Browse) saveScopes() (all []saveScope) {
	today := time.Now().Format("2006-01-02 15:04")
	add := func(label, name string, part tree.BrowserTabs) {
		all = append(all, saveScope{
			label: label, name: name, tabs: tree.Selection{part}, which: part.Intent(intent.Intent{}), spares: always(0),
		})
	}
	if marked, _ := b.Tree.Marked(); marked > 0 {
		if s := b.Tree.Selection(); len(s) == 1 {
			add("The marked tabs", today, s[0])
			all[0].marks = true
			all[0].spares = b.Tree.Spares
		}
	}
	if filter := b.Tree.Filter(); filter != "" && b.Tree.ShownCount() > 0 {
		if shown := b.Tree.Shown(); len(shown) == 1 {
			add("The filter /"+filter, filter, b.shownIn(shown[0].Browser))
		} else {
			p := saveScope{label: "The filter /" + filter, name: filter, which: intent.Intent{Query: filter}}
			for _, part := range shown {
				p.tabs = append(p.tabs, b.shownIn(part.Browser))
			}
			all = append(all, p)
		}
		all[len(all)-1].spares = always(b.Tree.FilterSpares())
	}
	everything := saveScope{label: "Everything", name: today, spares: always(model.AllProtections)}
	for _, browser := range b.Mirror.State.Browsers {
		everything.tabs = append(everything.tabs, tree.BrowserTabs{Browser: browser, Tabs: slices.Collect(browser.Tabs())})
	}
	all = append(all, everything)
	if r := b.Tree.Row(); r != nil && r.Window != nil {
		name := cmp.Or(r.Browser.Notes.WindowNames[r.Window.ID], today)
		tabs := tree.BrowserTabs{Browser: r.Browser, Tabs: slices.Clone(r.Window.Tabs)}
		add("The window: "+r.Browser.WindowLabel(r.Window.ID), name, tabs)
		if r.Group != nil {
			add("The group: "+r.Group.Label(), cmp.Or(r.Group.Title, today), b.wholeGroup()[0])
		}
	}
	return all
}

// save asks which tabs, and under what name. With stash they are closed afterwards.
func (b *Browse) save(stash bool, saved func(name string)) {
	verb, title := "save", "Save which tabs? The name comes next"
	if stash {
		verb, title = "stash", "Stash (save, then close) which tabs? The name comes next"
	}
	var items []picker.Item
	for _, p := range b.saveScopes() {
		count := model.Count(len(p.tabs.Tabs()), "tab")
		items = append(items, picker.Item{Text: p.label, Detail: count, Choose: func() {
			b.askLayoutName("Name for "+count, verb, p.name, func(name string) { b.store(p, name, stash, saved) })
		}})
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Title: title, Hint: "search", Verb: "choose", Width: 66, DetailWidth: 11,
	})
}

func (b *Browse) askLayoutName(label, verb, name string, accept func(name string)) {
	ask := &prompt.Prompt{App: b.App, Label: label, Hint: "any name", Verb: verb}
	ask.Check = func(name string) error {
		if strings.TrimSpace(name) == "" {
			return errors.New("type a name for the layout")
		}
		return nil
	}
	ask.Accept = func(name string) { accept(strings.TrimSpace(name)) }
	ask.SetSelected(name)
	b.Push(ask)
}

func (b *Browse) store(p saveScope, name string, stash bool, saved func(name string)) {
	c := change{intents: []intent.Intent{p.which}, keepMarks: !p.marks}
	run := b.send
	if stash {
		c = b.closeChange(p.tabs, p.spares, "stash", p.marks)
		run = b.apply
		if c.question != "" {
			c.question = strings.TrimSuffix(c.question, "?") + " as “" + name + "”?"
		}
	}
	c.onDone = func(error) { saved(name) }
	c.run = func(ctx context.Context, which intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		if which.Browser != "" {
			return b.Client.On(which.Browser).Save(ctx, name, which, report)
		}
		return b.Client.Save(ctx, name, which, report)
	}
	run(c)
}
