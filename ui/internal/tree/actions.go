package tree

import "github.com/tabtiller/tabtiller/keymap"

// Actions returns what the keys of the cursor, the folds and the marks do.
func (t *Tree) Actions() map[keymap.Action]func() {
	actions := map[keymap.Action]func(){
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
	for _, action := range keymap.ScrollActions {
		actions[action] = func() { t.Step(action.Scroll(t.height)) }
	}
	return actions
}
