package actions

import (
	"github.com/tabtiller/tabtiller/keymap"
)

// handleInRange handles an action while a range is being marked, and reports whether
// nothing is left to do. Any action but moving the cursor ends the range and keeps its
// marks.
func (b *Browse) handleInRange(binding *keymap.Binding) (handled bool) {
	markRange := b.markRange
	if binding.Modes&keymap.Move != 0 && binding.Action != "back" && binding.Action != "quit" {
		b.handlers[binding.Action]()
		markRange.Extend()
		return true
	}
	b.markRange = nil
	if binding.Action == "back" {
		markRange.Cancel()
		return true
	}
	return binding.Action == "mark_range" || binding.Action == "mark"
}
