package pagetext

import "runtime/debug"

// pacer keeps the garbage collector from leaving as much room again as the text takes. Text
// holds no pointers, so collecting more often costs next to nothing.
type pacer struct{ percent int }

// set paces the collector for a size of text.
func (p *pacer) set(text int) {
	const otherHeap, usual, least = 6 << 20, 100, 10
	percent := max(least, usual*otherHeap/(otherHeap+text)/least*least)
	if text < otherHeap/4 {
		percent = usual
	}
	if percent != p.percent && (p.percent != 0 || percent != usual) {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
}
