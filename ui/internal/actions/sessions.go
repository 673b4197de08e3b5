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
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

func (b *Browse) sessions() {
	var items []picker.Item
	listed := false
	for _, browser := range b.Mirror.State.Browsers {
		for _, s := range own.Summaries(browser) {
			items = append(items, b.sessionItem(browser, s))
			listed = listed || s.Name == b.Session
		}
	}
	if !listed {
		items = slices.Insert(items, 0, picker.Item{
			Keys: "◆", Text: model.Clean(b.Session), Detail: "holds no tab yet", Choose: func() { b.use(b.Session) },
		})
	}
	items = append(items, picker.Item{
		Text: "+ New session", Action: "new_session", Choose: func() { b.nameSession("New session", "", b.use) },
	})
	keys := b.App.Keys
	picker.Open(b.App, &picker.Picker{
		Items:       items,
		Menu:        keymap.Sessions,
		Title:       "Sessions",
		Note:        "◆ is the one that tabs are adopted into",
		Verb:        "switch",
		Width:       96,
		KeysWidth:   2,
		DetailWidth: 56,
		ColorColumn: true,
		Hints: []keymap.Hint{
			keys.Hint(
				"finish",
				"finish_session",
			),
			keys.Hint("rename", "rename_session"),
			keys.Hint("its tabs", "session_tabs"),
			keys.Hint("new", "new_session"),
		},
	})
}

func (b *Browse) sessionItem(browser *model.Browser, s own.Summary) picker.Item {
	about := []string{strconv.Itoa(len(s.Tabs)-len(s.Adopted)) + " own, " + strconv.Itoa(len(s.Adopted)) + " lent"}
	if s.State != "open" {
		about = slices.Insert(about, 0, s.State)
	}
	if len(b.Mirror.State.Browsers) > 1 {
		about = append(about, browser.Name)
	}
	if len(s.Sites) > 0 {
		about = append(about, strings.Join(s.Sites, ", "))
	}
	item := picker.Item{
		Text:   model.Clean(s.Name),
		Detail: model.Clean(strings.Join(about, " · ")),
		Choose: func() { b.use(s.Name) },
	}
	if s.Name == b.Session {
		item.Keys = "◆"
	}
	if g := browser.Groups[s.Group]; g != nil {
		item.Color = g.Color
	}
	item.Actions = map[keymap.Action]func(){
		"rename_session": func() {
			b.nameSession("Session name", s.Name, func(name string) { b.renameSession(s.Name, name) })
		},
		"finish_session": func() { b.finish(browser, s) },
		"session_tabs": func() {
			if err := b.Tree.SetFilter(`session:"` + s.Name + `"`); err != nil {
				b.ShowError(err.Error())
			}
			b.Tree.FirstTab()
		},
	}
	return item
}

func (b *Browse) use(name string) {
	b.Session = name
	b.ShowSuccess("Now adopting into “" + name + "”")
}

func (b *Browse) nameSession(label, old string, accept func(name string)) {
	p := &prompt.Prompt{App: b.App, Label: label, Hint: "a name", Verb: "accept"}
	p.Check = func(name string) error { return own.CheckName(strings.TrimSpace(name)) }
	p.Accept = func(name string) { accept(strings.TrimSpace(name)) }
	p.SetSelected(old)
	b.Push(p)
}

func (b *Browse) renameSession(old, name string) {
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		err := b.Client.As(old).RenameSession(ctx, name, false)
		return func() {
			b.showResult("Renamed the session “"+old+"” to “"+name+"”", err)
			if err == nil && b.Session == old {
				b.Session = name
			}
		}
	})
}

// finish shows what would become of each of a session's tabs, and asks. Those
// of its own that are marked are kept.
func (b *Browse) finish(browser *model.Browser, s own.Summary) {
	var keep []model.TabID
	if b.Tree.Target(true) == keymap.Marks {
		for _, part := range b.Tree.Selection() {
			for _, tab := range part.Tabs {
				if part.Browser.ID == browser.ID && slices.Contains(s.Tabs, tab.ID) && !slices.Contains(s.Adopted, tab.ID) {
					keep = append(keep, tab.ID)
				}
			}
		}
	}
	run := func(dryRun bool, then func(own.Report)) {
		b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
			report, err := b.Client.On(browser.ID).As(s.Name).Finish(ctx, wire.Finish{Keep: keep, DryRun: dryRun})
			if err != nil {
				return func() { b.ShowJobError(err.Error()) }
			}
			return func() { then(report) }
		})
	}
	run(true, func(plan own.Report) {
		g := finishDialog(browser, s, plan)
		g.Yes = func() {
			run(false, func(report own.Report) {
				b.Tree.ClearLostTarget()
				if len(keep) > 0 {
					b.Tree.ClearMarks()
				}
				if b.Session == s.Name {
					b.Session = model.DefaultSession
				}
				b.ShowSuccess("Finished “" + s.Name + "”: " + report.String())
			})
		}
		dialog.Open(b.App, g)
	})
}

func finishDialog(browser *model.Browser, s own.Summary, plan own.Report) *dialog.Dialog {
	g := &dialog.Dialog{Title: "Finish “" + s.Name + "”?", Verb: "finish"}
	if s.State == "agent" {
		g.Warnings = append(g.Warnings, "Its agent is still connected.")
	}
	if len(plan.Closed) > 0 {
		count := model.Count(len(plan.Closed), "tab")
		g.Warnings = append(g.Warnings, "This closes "+count+". Mark first any that you want to keep.")
	}
	list := func(verb string, ids []model.TabID) {
		for _, id := range ids {
			if tab := browser.Tab(id); tab != nil {
				g.Lines = append(g.Lines, verb+intent.Name([]*model.Tab{tab}))
			}
		}
	}
	list("close    ", plan.Closed)
	list("keep     ", plan.Kept)
	list("release  ", plan.Released)
	if len(g.Lines) == 0 {
		g.Lines = []string{"It holds no tab."}
	}
	return g
}
