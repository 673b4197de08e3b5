package actions

import (
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// ranging handles an action while a range is being marked, and reports whether
// that is all. Any action but moving the cursor ends the range and keeps its marks.
func (b *Browse) ranging(binding *keymap.Binding) (handled bool) {
	span := b.span
	if binding.Modes&keymap.Move != 0 && binding.Action != "back" && binding.Action != "quit" {
		b.handlers[binding.Action]()
		span.Extend()
		return true
	}
	if b.span = nil; binding.Action == "back" {
		span.Cancel()
		return true
	}
	return binding.Action == "mark_range" || binding.Action == "mark"
}

// Click implements state.Clicker. A click on a heading's arrow folds it, and a
// double click shows a tab or folds a heading.
func (b *Browse) Click(x, y int) {
	const firstRow, arrows, doubleTime = 2, 8, 400 * time.Millisecond
	if !b.Tree.Click(y - firstRow) {
		return
	}
	r := b.Tree.Row()
	double := r.Key() == b.clicked.row && time.Since(b.clicked.at) < doubleTime
	b.clicked.row, b.clicked.at = r.Key(), time.Now()
	switch {
	case b.span != nil:
		b.span.Extend()
	case r.Kind == tree.TabRow && double:
		b.Do("show")
	case r.Kind == tree.TabRow, !double && x >= arrows:
	case r.Folded:
		b.Tree.Unfold()
	default:
		b.Tree.Fold()
	}
}

// Scroll implements state.Scroller.
func (b *Browse) Scroll(lines int) {
	if b.Tree.Scroll(lines); b.span != nil {
		b.span.Extend()
	}
}
