// Package mover is move mode: a drop point that steps through the legal places
// for some tabs. Nothing is sent until it is accepted.
package mover

import (
	"cmp"
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

type mover struct {
	app      *state.App
	part     tree.BrowserTabs
	dropLine tree.DropLine
	drops    []intent.Drop
	at       int
	filter   string
	move     func(intent.Intent)
}

// Open starts move mode. Move gets the intent if a place is accepted.
func Open(app *state.App, part tree.BrowserTabs, label string, move func(intent.Intent)) {
	m := &mover{app: app, part: part, filter: app.Tree.Filter(), move: move, dropLine: tree.DropLine{Label: label}}
	// A place between two rows is only clear with every tab in view.
	_ = app.Tree.SetFilter("")
	app.Tree.DropLine = &m.dropLine
	app.Push(m)
	m.RowsChanged()
}

// RowsChanged implements state.RowsObserver. It recomputes the drop points, and stays at
// the same one if that still exists.
func (m *mover) RowsChanged() {
	b := m.app.Mirror.State.Browser(m.part.Browser.ID)
	closed := func(t *model.Tab) bool { return b.Tab(t.ID) == nil }
	if b == nil || b.Run != m.part.Browser.Run || slices.ContainsFunc(m.part.Tabs, closed) {
		m.close()
		m.app.ShowError("Nothing was moved: a tab that you were moving has closed")
		return
	}
	moving := map[model.TabID]bool{}
	for _, t := range m.part.Tabs {
		moving[b.Follow(t.ID)] = true
	}
	tabs := slices.DeleteFunc(slices.Collect(b.Tabs()), func(t *model.Tab) bool { return !moving[t.ID] })
	m.part = tree.BrowserTabs{Browser: b, Tabs: tabs}
	was := m.dropLine.Drop
	var drops []intent.Drop
	here := 0
	if len(m.part.Tabs) > 0 {
		drops, here = intent.Drops(b, m.part.Tabs)
	}
	if len(drops) == 0 {
		m.close()
		m.app.ShowError("No window can take these tabs: " + m.app.Keys.Key("move_to") + " moves them to a new one")
		return
	}
	if m.drops != nil {
		here = slices.IndexFunc(drops, func(p intent.Drop) bool {
			return p.Window == was.Window && p.Group == was.Group && p.After == b.Follow(was.After)
		})
		if here < 0 {
			here = min(m.at, len(drops)-1)
		}
	}
	m.drops = drops
	m.dropLine.Browser = b
	m.dropLine.Moving = moving
	m.goTo(here)
}

func (m *mover) goTo(at int) {
	m.at = at
	m.dropLine.Drop = m.drops[at]
}

func (m *mover) close() {
	m.app.Tree.DropLine = nil
	_ = m.app.Tree.SetFilter(m.filter) // It was accepted before.
	m.app.Close(m)
}

// visible reports whether a drop point is offered. Of those under a folded heading, which
// all look alike, only the last is.
func (m *mover) visible(at int) bool {
	heading, folded := m.app.Tree.FoldedOver(m.part.Browser, m.drops[at])
	if !folded || at == len(m.drops)-1 {
		return true
	}
	next, _ := m.app.Tree.FoldedOver(m.part.Browser, m.drops[at+1])
	return next != heading
}

// step moves n drop points down, or up if n is negative. It counts only those that
// are visible and, unless stop is nil, that stop accepts.
func (m *mover) step(n int, stop func(at int) bool) {
	direction := cmp.Compare(n, 0)
	for at := m.at + direction; at >= 0 && at < len(m.drops) && n != 0; at += direction {
		if m.visible(at) && (stop == nil || stop(at)) {
			m.goTo(at)
			n -= direction
		}
	}
}

func (m *mover) opensHeading(at int) bool {
	_, folded := m.app.Tree.FoldedOver(m.part.Browser, m.drops[at])
	p := m.drops[at]
	before := m.drops[max(0, at-1)]
	return at == 0 || folded || p.Window != before.Window || p.Group != model.NoGroup && p.Group != before.Group
}

func (m *mover) Keys() keymap.Mode { return keymap.Move }

func (m *mover) Do(action keymap.Action) {
	switch action {
	case "back":
		m.close()
	case "accept":
		m.close()
		m.move(m.part.Intent(m.dropLine.Intent(nil)))
	case "bottom":
		m.goTo(len(m.drops) - 1)
	case "next_heading":
		m.step(1, m.opensHeading)
	case "previous_heading":
		m.step(-1, m.opensHeading)
	default:
		m.step(action.Scroll(m.app.Tree.Height()), nil)
	}
}

func (m *mover) Draw(f *paint.Frame) {
	b := m.part.Browser
	keys := m.app.Keys
	l := f.Line(f.Cols, paint.Plain).Add(f.Accent.Bold(true), " Move ").Fit(f.Text, m.dropLine.Label, f.Cols/2, nil)
	l.Add(f.Dim, " to ").Add(f.Text, b.WindowLabel(m.dropLine.Window))
	if g := b.Groups[m.dropLine.Group]; g != nil {
		l.Add(f.Dim, ", into ").Add(f.GroupText(g.Color), g.Label())
	}
	f.Lines[f.StatusRow()] = l.String()
	f.Footer(
		keys.Hint("drop here", "accept"),
		keys.Hint("place", "down", "up"),
		keys.Hint(
			"group or window",
			"next_heading",
			"previous_heading",
		),
		keys.Hint("ends", "top", "bottom"),
		keys.Hint("cancel", "back"),
	)
}
