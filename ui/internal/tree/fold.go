package tree

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// fold is the person's choice for a heading. For a group it holds only until
// the group is next collapsed or expanded in the browser.
type fold struct{ folded, collapsed bool }

func (t *Tree) activeFolds() map[Key]fold {
	if t.filterText != "" {
		return t.filterFolds
	}
	return t.folds
}

func (t *Tree) folded(r *Row) bool {
	collapsed := r.Kind == GroupRow && r.Group.Collapsed
	if f, chosen := t.activeFolds()[r.Key()]; chosen && f.collapsed == collapsed {
		return f.folded
	} else if chosen {
		delete(t.activeFolds(), r.Key())
	}
	return collapsed && t.filterText == ""
}

func (t *Tree) setFold(r *Row, folded bool) {
	t.activeFolds()[r.Key()] = fold{folded, r.Kind == GroupRow && r.Group.Collapsed}
}

func (t *Tree) reveal(b *model.Browser, tab *model.Tab) {
	delete(t.activeFolds(), Key{b.ID, BrowserRow, 0})
	delete(t.activeFolds(), Key{b.ID, WindowRow, int(tab.WindowID)})
	if g := b.Groups[tab.GroupID]; g != nil {
		t.setFold(&Row{Kind: GroupRow, Browser: b, Group: g}, false)
	}
}

// parent returns the position of the heading that a row is under, or -1.
func (t *Tree) parent(at int) int {
	for i := at - 1; i >= 0; i-- {
		if r := &t.rows[i]; r.Kind < t.rows[at].Kind && r.to > t.rows[at].from {
			return i
		}
	}
	return -1
}

// Fold folds the cursor's heading, or else the one that the cursor is under.
func (t *Tree) Fold() {
	r := t.Row()
	if r == nil || r.Kind == StashRow {
		return
	}
	if r.Kind == TabRow || r.Folded {
		if t.parent(t.cursor) < 0 {
			return
		}
		t.moveTo(t.parent(t.cursor))
	}
	t.setFold(t.Row(), true)
	t.rebuild(false)
}

// Unfold unfolds the cursor's heading, or steps into one that is open.
func (t *Tree) Unfold() {
	if r := t.Row(); r != nil && r.Folded {
		t.setFold(r, false)
		t.rebuild(false)
	} else if r != nil && r.Kind != TabRow {
		t.Step(1)
	}
}

// FoldAll folds every group, or every window if no group is open.
func (t *Tree) FoldAll() {
	kind := WindowRow
	if slices.ContainsFunc(t.rows, func(r Row) bool { return r.Kind == GroupRow && !r.Folded }) {
		kind = GroupRow
	}
	if r := t.Row(); r != nil && r.Kind == GroupRow && kind == WindowRow {
		t.moveTo(t.parent(t.cursor))
	}
	for i := range t.headings {
		if t.headings[i].Kind == kind {
			t.setFold(&t.headings[i], true)
		}
	}
	t.rebuild(false)
}

// UnfoldAll unfolds every heading.
func (t *Tree) UnfoldAll() {
	for i := range t.headings {
		t.setFold(&t.headings[i], false)
	}
	t.rebuild(false)
}
