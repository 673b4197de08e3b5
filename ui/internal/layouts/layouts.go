// Package layouts is the screen of saved layouts and backups: their list, and
// beside it the tabs of one, each compared with what is open.
package layouts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Callbacks make the changes to the browser that the screen offers.
type Callbacks struct {
	Restore func(layout.Layout)
	// Save asks what to save, and calls saved once that has ended, well or not.
	Save func(stash bool, saved func(name string))
	// Rename asks for a new name, and Edit opens the editor.
	Rename func(name string, renamed func(name string))
	Edit   func(name string)
}

type screen struct {
	app *state.App
	Callbacks
	// entries are the layouts and then the backups, and shown those that the search finds.
	entries, shown []layout.Entry
	search         string
	// texts has the folded titles and URLs of each entry, once there has been a search.
	texts map[string]string

	cursor, top, height int
	// listWidth is how much of the screen the list took when last drawn.
	listWidth int
	// open is the entry under the cursor. treeFocused says that its tree has the focus, not
	// the list.
	open        *contents
	treeFocused bool
}

// Open shows the screen.
func Open(app *state.App, callbacks Callbacks) {
	s := &screen{app: app, Callbacks: callbacks}
	s.list("", func() { app.Push(s) })
}

// list reads the library, and puts the cursor on a name if it is there.
func (s *screen) list(name string, then func()) {
	s.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		layouts, err := s.app.Client.Library().List()
		backups, failure := s.app.Client.Backups(ctx)
		return func() {
			s.entries = slices.Concat(layouts, backups)
			s.texts = nil
			s.open = nil
			if name != "" {
				s.search = ""
				s.treeFocused = false
				s.cursor = max(0, slices.IndexFunc(s.entries, func(e layout.Entry) bool { return e.Name == name }))
			}
			s.applySearch()
			if then != nil {
				then()
			}
			if err = errors.Join(err, failure); err != nil {
				s.app.ShowJobError(err.Error())
			}
		}
	})
}

// applySearch applies the search to names and, once they have been read, to tabs.
func (s *screen) applySearch() {
	words := strings.Fields(model.Fold(s.search))
	s.shown = slices.DeleteFunc(slices.Clone(s.entries), func(e layout.Entry) bool {
		name := model.Fold(e.Name + " " + e.Browser + " " + title(e))
		return slices.ContainsFunc(words, func(word string) bool {
			return !strings.Contains(name, word) && !strings.Contains(s.texts[e.Name], word)
		})
	})
	s.step(0)
	if len(words) > 0 && s.texts == nil {
		s.index()
	}
}

func (s *screen) index() {
	s.texts = map[string]string{}
	entries := s.entries
	s.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		texts := map[string]string{}
		for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
			l, _ := s.app.Client.Library().Load(entries[i].Name, 0) // Its line says why it cannot be read.
			var text strings.Builder
			for _, w := range l.Windows {
				text.WriteString(w.Name + "\n")
				for _, g := range w.Groups {
					text.WriteString(g.Title + "\n")
				}
				for _, t := range w.Tabs {
					text.WriteString(t.Title + "\n" + model.Redact(t.URL) + "\n")
				}
			}
			texts[entries[i].Name] = model.Fold(text.String())
		}
		return func() {
			s.texts = texts
			s.applySearch()
		}
	})
}

func (s *screen) step(lines int) {
	s.cursor = max(0, min(s.cursor+lines, len(s.shown)-1))
	if len(s.shown) == 0 {
		s.open = nil
		s.treeFocused = false
	} else if e := s.shown[s.cursor]; s.open == nil || s.open.entry.Name != e.Name {
		s.load(e, 0)
	}
}

func (s *screen) Keys() keymap.Mode {
	if s.treeFocused {
		return keymap.LayoutTabs
	}
	return keymap.Layouts
}

func (s *screen) Do(action keymap.Action) {
	if s.treeFocused && s.open.do(s.app, action) {
		return
	}
	if lines := action.Scroll(s.height); lines != 0 {
		s.step(lines)
		return
	}
	switch action {
	case "back":
		s.back()
	case "filter":
		prompt.Search(s.app, "a layout's name, or a tab in it", s.search, func(text string) error {
			s.search = text
			s.cursor = 0
			s.applySearch()
			return nil
		})
	case "save", "stash":
		if s.connected() {
			s.Save(action == "stash", func(name string) { s.list(name, nil) })
		}
	default:
		s.onEntry(action)
	}
}

func (s *screen) back() {
	switch {
	case s.treeFocused:
		s.treeFocused = false
	case s.search != "":
		s.search = ""
		s.applySearch()
	default:
		s.app.Close(s)
	}
}

func (s *screen) connected() bool {
	ok := s.app.CurrentBrowser() != nil && s.app.Mirror.Err == nil
	if !ok {
		s.app.ShowError("No browser is connected")
	}
	return ok
}

func (s *screen) onEntry(action keymap.Action) {
	switch c := s.open; {
	case c == nil:
		s.app.ShowError("There is no layout here: " + s.app.Keys.Key("save") + " saves one")
	case action == "delete_layout":
		s.delete(c.entry)
	case (action == "rename_layout" || action == "edit_layout") && isBackup(c.entry):
		s.app.ShowError("A backup cannot be changed: restore it, and save that")
	case action == "rename_layout":
		s.Rename(c.entry.Name, func(name string) { s.list(name, nil) })
	case action == "edit_layout":
		s.app.Close(s)
		s.Edit(c.entry.Name)
	case action == "earlier" && c.earlier+1 < c.entry.Versions:
		s.load(c.entry, c.earlier+1)
	case action == "later" && c.earlier > 0:
		s.load(c.entry, c.earlier-1)
	case action == "earlier", action == "later":
		s.app.ShowInfo("There is no " + string(action) + " version")
	case c.err != nil:
		s.app.ShowError(c.err.Error())
	case c.tree == nil:
	case action == "accept", action == "unfold", action == "next_pane":
		s.treeFocused = !s.treeFocused
	case !s.connected():
	case action == "others":
		c.others(s.app)
	case action == "restore":
		if part := c.selection(); part.TabCount() == 0 {
			s.app.ShowError("No tab matches the filter, so there is nothing to restore")
		} else {
			s.app.Close(s)
			s.Restore(part)
		}
	}
}

func (s *screen) delete(e layout.Entry) {
	what := "“" + e.Name + "”"
	warning := "It has " + model.Count(e.Tabs, "tab")
	if isBackup(e) {
		what = "the backup of " + title(e)
	}
	if e.Versions > 1 {
		warning += " and " + model.Count(e.Versions-1, "earlier version")
	}
	dialog.Open(s.app, &dialog.Dialog{
		Title: "Delete " + what + "?", Warnings: []string{warning + ". Undo brings it back."}, Verb: "delete",
		Yes: func() {
			s.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
				_, err := s.app.Client.Delete(ctx, e.Name)
				return func() {
					s.list("", nil)
					if err != nil {
						s.app.ShowJobError(err.Error())
					} else {
						s.app.ShowSuccess("Deleted " + what)
					}
				}
			})
		},
	})
}
