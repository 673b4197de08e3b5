package actions

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// switchProject lists the projects, so that the one before this is the first.
func (b *Browse) switchProject() {
	type project struct {
		picker.Item
		used float64
	}
	var open []project
	var stashes []picker.Item
	for _, browser := range b.Mirror.State.Browsers {
		for _, p := range intent.Projects(browser) {
			item := picker.Item{
				Text: browser.WindowLabel(p.Window.ID), Detail: model.Count(p.Tabs, "tab") + " · a window",
				Choose: func() { b.send(changeIn(browser, p.Intent()).following()) },
			}
			if p.Group != nil {
				item.Text, item.Color = p.Group.Label(), p.Group.Color
				item.Detail = model.Count(p.Tabs, "tab") + " · " + p.Last.Text().Title
			}
			used := browser.LastShown(p.Last)
			if p.Current(browser) {
				item.Suffix, used = "here", -1
			} else if used > 0 {
				item.Suffix = model.Age(p.Last.Idle(time.Now()))
			}
			open = append(open, project{item, used})
		}
		for _, stash := range browser.Notes.Stashes {
			stashes = append(stashes, picker.Item{
				Text: model.Clean(stash.Name), Detail: model.Count(stash.Tabs, "tab") + " · stashed", Color: stash.Color, Dim: true,
				Choose: func() { b.onStash("show", stash.Name) },
			})
		}
	}
	slices.SortStableFunc(open, func(x, y project) int { return cmp.Compare(y.used, x.used) })
	var items []picker.Item
	for _, p := range open {
		items = append(items, p.Item)
	}
	if len(items)+len(stashes) == 0 {
		b.ShowInfo("There is no project yet: " + b.key("tidy") + " then " + b.key("topics") + " makes groups by topic")
		return
	}
	picker.Open(b.App, &picker.Picker{
		Items: append(items, stashes...), Title: "Switch to a project", Hint: "its name", Verb: "switch",
		Width: 90, DetailWidth: 44, ColorColumn: true,
	})
}

// stashProject stashes the cursor's group or window. It asks for a name if that has none, or
// one that a saved layout or another browser's stash has.
func (b *Browse) stashProject() {
	r := *b.Tree.Row()
	name, tabs := r.Browser.Notes.WindowNames[r.Window.ID], tree.BrowserTabs{Browser: r.Browser, Tabs: slices.Clone(r.Window.Tabs)}
	if r.Group != nil {
		name, tabs = r.Group.Title, b.wholeGroup()[0]
	}
	stash := func(name string) {
		// The tree shows where the tabs went, so their number calls for no question.
		c, _ := unloadChange(intent.Close, "stash", tree.Selection{tabs}, always(0))
		c.keepMarks = true
		c.run = func(ctx context.Context, which intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
			return b.Client.On(which.Browser).Stash(ctx, name, which, bridge.Stashing{Renew: true}, report)
		}
		b.apply(c)
	}
	label := "Name for " + model.Count(len(tabs.Tabs), "tab")
	saved, err := b.Client.Library().Load(name, 0)
	switch {
	case strings.TrimSpace(name) == "":
		b.askLayoutName(label, "stash", time.Now().Format("2006-01-02 15:04"), stash)
	case err == nil && (saved.Stash == nil || saved.Stash.Browser != r.Browser.ID && b.Mirror.State.Browser(saved.Stash.Browser) != nil):
		b.askLayoutName(label+" ("+saved.Title()+" is taken)", "stash", name+" 2", stash)
	default:
		stash(name)
	}
}

// onStash does to a stash what an action does to a row of open tabs.
func (b *Browse) onStash(action keymap.Action, name string) {
	switch action {
	case "show":
		c := change{intents: []intent.Intent{{}}, keepMarks: true, follow: true}
		c.run = func(ctx context.Context, _ intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
			return b.Client.Switch(ctx, wire.SwitchRequest{Name: name, Stash: true}, report)
		}
		b.send(c)
	case "close":
		b.request(func(ctx context.Context) (intent.Outcome, error) { return b.Client.Delete(ctx, name) }, nil)
	case "rename":
		b.renameLayout(name, func(string) {})
	case "edit":
		b.editLayout(name)
	}
}

// renameLayout asks for a layout's new name, and calls renamed with the one that it then has.
func (b *Browse) renameLayout(name string, renamed func(name string)) {
	b.askLayoutName("Layout name", "rename", name, func(to string) {
		if to == name {
			return
		}
		b.request(func(ctx context.Context) (intent.Outcome, error) { return b.Client.RenameLayout(ctx, name, to) }, func(err error) {
			if err == nil {
				renamed(to)
			}
		})
	})
}
