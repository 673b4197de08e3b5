package actions

import (
	"time"

	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// Click implements state.Clicker. A click on a heading's arrow folds it, and a
// double click shows a tab or folds a heading.
func (b *Browse) Click(x, y int) {
	const firstRow, arrows, doubleTime = 2, 8, 400 * time.Millisecond
	if !b.Tree.Click(y - firstRow) {
		return
	}
	r := b.Tree.Row()
	double := r.Key() == b.clicked.row && time.Since(b.clicked.at) < doubleTime
	b.clicked.row = r.Key()
	b.clicked.at = time.Now()
	switch {
	case b.markRange != nil:
		b.markRange.Extend()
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
	b.Tree.Scroll(lines)
	if b.markRange != nil {
		b.markRange.Extend()
	}
}
