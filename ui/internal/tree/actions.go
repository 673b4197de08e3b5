package tree

import "github.com/tabtiller/tabtiller/keymap"

// Actions returns what the keys of the cursor, the folds and the marks do.
func (t *Tree) Actions() map[keymap.Action]func() {
	return map[keymap.Action]func(){
		"down":             func() { t.Step(1) },
		"up":               func() { t.Step(-1) },
		"top":              func() { t.Step(-Far) },
		"bottom":           func() { t.Step(Far) },
		"page_down":        func() { t.Step(t.HalfPage()) },
		"page_up":          func() { t.Step(-t.HalfPage()) },
		"next_heading":     func() { t.StepHeading(1) },
		"previous_heading": func() { t.StepHeading(-1) },
		"fold":             t.Fold,
		"unfold":           t.Unfold,
		"fold_all":         t.FoldAll,
		"unfold_all":       t.UnfoldAll,
		"mark":             t.Mark,
		"mark_all":         t.MarkAll,
		"invert_marks":     t.InvertMarks,
	}
}
