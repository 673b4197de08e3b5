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
	desk   *state.Desk
	part   tree.Part
	gap    tree.Gap
	drops  []intent.Drop
	at     int
	filter string
	move   func(intent.Intent)
}

// Open starts move mode. Move gets the intent if a place is accepted.
func Open(d *state.Desk, part tree.Part, label string, move func(intent.Intent)) {
	m := &mover{desk: d, part: part, filter: d.Tree.Filter(), move: move, gap: tree.Gap{Label: label}}
	// A place between two rows is only clear with every tab in view.
	_ = d.Tree.SetFilter("")
	d.Tree.Gap = &m.gap
	d.Push(m)
	m.Follow()
}

// Follow works the places out again, and stays at the same one if it is left.
func (m *mover) Follow() {
	b := m.desk.Mirror.State.Browser(m.part.Browser.ID)
	if b == nil || b.Run != m.part.Browser.Run || slices.ContainsFunc(m.part.Tabs, func(t *model.Tab) bool { return b.Tab(t.ID) == nil }) {
		m.close()
		m.desk.Refuse("Nothing was moved: a tab that you were moving has closed")
		return
	}
	moving := map[model.TabID]bool{}
	for _, t := range m.part.Tabs {
		moving[b.Follow(t.ID)] = true
	}
	m.part = tree.Part{Browser: b, Tabs: slices.DeleteFunc(slices.Collect(b.Tabs()), func(t *model.Tab) bool { return !moving[t.ID] })}
	was, drops, here := m.gap.Drop, []intent.Drop(nil), 0
	if len(m.part.Tabs) > 0 {
		drops, here = intent.Drops(b, m.part.Tabs)
	}
	if len(drops) == 0 {
		m.close()
		m.desk.Refuse("No window can take these tabs: " + m.desk.Keys.Key("move_to") + " moves them to a new one")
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
	m.drops, m.gap.Browser, m.gap.Moving = drops, b, moving
	m.goTo(here)
}

func (m *mover) goTo(at int) { m.at, m.gap.Drop = at, m.drops[at] }

func (m *mover) close() {
	m.desk.Tree.Gap = nil
	_ = m.desk.Tree.SetFilter(m.filter) // It was accepted before.
	m.desk.Close(m)
}

// seen reports whether a place can be told from the next on the screen. Of
// those under a folded heading only the last is offered.
func (m *mover) seen(at int) bool {
	heading, folded := m.desk.Tree.FoldedOver(m.part.Browser, m.drops[at])
	if !folded || at == len(m.drops)-1 {
		return true
	}
	next, _ := m.desk.Tree.FoldedOver(m.part.Browser, m.drops[at+1])
	return next != heading
}

// step moves n drop points down, or up if n is negative. It counts only those that
// are visible and, unless stop is nil, that stop accepts.
func (m *mover) step(n int, stop func(at int) bool) {
	way := cmp.Compare(n, 0)
	for at := m.at + way; at >= 0 && at < len(m.drops) && n != 0; at += way {
		if m.seen(at) && (stop == nil || stop(at)) {
			m.goTo(at)
			n -= way
		}
	}
}

func (m *mover) opensHeading(at int) bool {
	_, folded := m.desk.Tree.FoldedOver(m.part.Browser, m.drops[at])
	p, before := m.drops[at], m.drops[max(0, at-1)]
	return at == 0 || folded || p.Window != before.Window || p.Group != model.NoGroup && p.Group != before.Group
}

func (m *mover) Keys() keymap.Mode { return keymap.Move }

func (m *mover) Do(action keymap.Action) {
	switch action {
	case "back":
		m.close()
	case "accept":
		m.close()
		m.move(m.part.Intent(m.gap.Intent(nil)))
	case "bottom":
		m.goTo(len(m.drops) - 1)
	case "next_heading":
		m.step(1, m.opensHeading)
	case "previous_heading":
		m.step(-1, m.opensHeading)
	default:
		m.step(action.Scroll(m.desk.Tree.Height()), nil)
	}
}

func (m *mover) Draw(f *paint.Frame) {
	b, keys := m.part.Browser, m.desk.Keys
	l := f.Line(f.Cols, paint.Plain).Add(f.Accent.Bold(true), " Move ").Fit(f.Text, m.gap.Label, f.Cols/2, nil)
	l.Add(f.Dim, " to ").Add(f.Text, b.WindowLabel(m.gap.Window))
	if g := b.Groups[m.gap.Group]; g != nil {
		l.Add(f.Dim, ", into ").Add(f.Ink(g.Color), g.Label())
	}
	f.Lines[f.StatusRow()] = l.String()
	f.Footer(keys.Hint("drop here", "accept"), keys.Hint("place", "down", "up"),
		keys.Hint("group or window", "next_heading", "previous_heading"), keys.Hint("ends", "top", "bottom"), keys.Hint("cancel", "back"))
}
