package actions

import (
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Draw implements state.Mode.
func (b *Browse) Draw(f *paint.Frame) {
	keys := b.App.Keys
	target := b.Tree.Target(true)
	var hints []keymap.Hint
	switch {
	case b.markRange != nil:
		hints = []keymap.Hint{
			keys.Hint("extend the range", "down", "up"),
			keys.Hint("keep it", "mark_range"),
			keys.Hint("drop it", "back"),
		}
	case len(b.Mirror.State.Browsers) == 0:
		f.Footer(
			keys.Hint("layouts", "layouts"),
			keys.Hint("command", "command"),
			keys.Hint("quit", "quit"),
			keys.Hint("help", "help"),
		)
		return
	case b.pending.Waiting():
		f.Footer(
			keys.Hint("lend this tab", "adopt"),
			keys.Hint("filter", "filter"),
			keys.Hint("find", "jump"),
			keys.Hint("cancel", "back"),
			keys.Hint("help", "help"),
		)
		return
	case target == keymap.Marks:
		hints = []keymap.Hint{keys.Hint("unmark", "back")}
	case b.Tree.Filter() != "":
		hints = []keymap.Hint{keys.Hint("unfilter", "back"), keys.Hint("mark all", "mark_all")}
	}
	if _, asleep := b.Tree.Unsearched(); asleep > 0 {
		hints = append(hints, keys.Hint("load "+strconv.Itoa(asleep)+" to search", "index"))
	}
	if r := b.Tree.Row(); r != nil && r.Tab != nil && r.Browser.Notes.Claims[r.Tab.ID].Session != "" {
		hints = append(hints, keys.Hint("release", "release"))
	}
	hints = append(hints, keys.Footer(target)...)
	if b.Panes.Shown() {
		hints = slices.Insert(hints, min(len(hints), 5), keys.Hint("next pane", "next_pane"))
	} else {
		hints = append(hints, keys.Hint("events", "events"), keys.Hint("preview", "preview"))
	}
	hints = append(hints, keys.Hint("layouts", "layouts"), keys.Hint("sessions", "sessions"))
	f.Footer(append(hints, keys.Hint("help", "help"))...)
}
