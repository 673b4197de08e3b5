package layouts

import (
	"context"
	"fmt"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// contents is one version of one layout. Until it has been read it has no tree.
type contents struct {
	entry   layout.Entry
	earlier int
	layout  layout.Layout
	err     error
	tree    *tree.Tree
	// difference is from the browser that a restore would go to, if there is one.
	difference layout.Difference
	summary    string
}

// load reads a layout as a job, so that keys typed ahead wait for its tabs.
func (s *screen) load(e layout.Entry, earlier int) {
	c := &contents{entry: e, earlier: earlier}
	s.open = c
	s.treeFocused = false
	s.app.StartJob(func(context.Context, func(intent.Progress)) state.Callback {
		l, err := s.app.Client.Library().Load(e.Name, earlier)
		saved := l.Browser()
		t := tree.New(&model.State{Browsers: []*model.Browser{saved}})
		t.Refresh()
		t.UnfoldAll()
		t.Step(-keymap.Far)
		return func() {
			c.err = err
			if err != nil {
				return
			}
			c.layout = l
			c.tree = t
			s.app.SearchTextFor(t, saved)
			t.Name = title(e)
			t.Status = c.tabStatus
			if isBackup(e) {
				t.Name = "Backup of " + model.Clean(e.Browser) + ", " + t.Name
			} else if e.Versions > 1 {
				t.Name += fmt.Sprintf(", version %d of %d", e.Versions-earlier, e.Versions)
			}
			c.compare(s.app.CurrentBrowser())
		}
	})
}

func (c *contents) compare(b *model.Browser) {
	c.difference = (layout.Difference{})
	c.summary = "No browser is connected to compare it with"
	if b != nil {
		c.difference = c.layout.Compare(b)
		c.summary = c.difference.Summary()
	}
}

// RowsChanged implements state.RowsObserver. Comparing is too slow to do for each event.
func (s *screen) RowsChanged() {
	s.app.After("compare", 300*time.Millisecond, func() {
		if c := s.open; c != nil && c.tree != nil {
			c.compare(s.app.CurrentBrowser())
		}
	})
}

func (c *contents) tabStatus(th *paint.Theme, tab *model.Tab) (lipgloss.Style, string) {
	if int(tab.ID) > len(c.difference.Tabs) {
		return paint.Plain, ""
	}
	switch c.difference.Tabs[tab.ID-1] {
	case layout.Missing:
		return th.Good, "+ missing"
	case layout.Moved:
		return th.Warn, "~ moved"
	}
	return th.Dim, "open"
}

// do does an action on the layout's tree, and reports whether it was one.
func (c *contents) do(app *state.App, action keymap.Action) bool {
	t := c.tree
	marked, _ := t.Marked()
	switch {
	case action == "filter":
		const hint = `words  "a phrase"  !not  text:  site:  group:`
		prompt.Search(app, hint, t.Filter(), func(text string) error { return t.SetFilter(query.SoFar(text)) })
	case action == "back" && marked > 0:
		t.ClearMarks()
	case action == "back" && t.Filter() != "":
		_ = t.SetFilter("") // No text is a good query.
	case action == "mark" && t.Row() == nil, action == "accept":
	case t.Actions()[action] != nil:
		t.Actions()[action]()
	default:
		return false
	}
	return true
}

// selection is the marked part of the layout, or else all that the filter shows.
func (c *contents) selection() layout.Layout {
	tabs := c.tree.Shown()
	if marked, _ := c.tree.Marked(); marked > 0 {
		tabs = c.tree.Selection()
	}
	keep := map[model.TabID]bool{}
	for _, tab := range tabs.Tabs() {
		keep[tab.ID] = true
	}
	var id model.TabID
	return c.layout.Only(func(int, int) bool {
		id++
		return keep[id]
	})
}

func (c *contents) others(app *state.App) {
	g := &dialog.Dialog{Title: "Open, but not in " + title(c.entry)}
	for _, tab := range c.difference.Others {
		g.Lines = append(g.Lines, intent.Name([]*model.Tab{tab})+"  "+tab.Text().Host)
	}
	if len(g.Lines) == 0 {
		app.ShowInfo("Every open tab is in it")
		return
	}
	dialog.Open(app, g)
}
