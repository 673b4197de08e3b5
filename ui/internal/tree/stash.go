package tree

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// signStash starts the row of a stash.
const signStash = "≡"

// StashesChanged reports whether the rows are out of date with the stashes.
func (t *Tree) StashesChanged() bool { return !slices.Equal(t.stashes, t.allStashes()) }

func (t *Tree) allStashes() (all []model.Stash) {
	for _, b := range t.state.Browsers {
		all = append(all, b.Notes.Stashes...)
	}
	return all
}

// addStashes adds a row for each stash behind the open tabs, unless those are filtered.
func (t *Tree) addStashes() {
	t.stashes = t.allStashes()
	if t.filterText != "" {
		return
	}
	end := int32(len(t.shown))
	for _, b := range t.state.Browsers {
		for i := range b.Notes.Stashes {
			t.rows = append(t.rows, Row{Kind: StashRow, Browser: b, Stash: &b.Notes.Stashes[i], from: end, to: end})
		}
	}
}

func drawStash(th *paint.Theme, l *paint.Line, r *Row) {
	sign := th.Dim
	if r.Stash.Color != "" {
		sign = th.GroupText(r.Stash.Color)
	}
	state := "  stashed"
	if r.Stash.Until != 0 {
		state += " until " + time.UnixMilli(r.Stash.Until).Format("Mon 2 Jan 15:04")
	}
	count := " " + model.Count(r.Stash.Tabs, "tab") + " "
	l.Add(sign, signStash+" ")
	label(th, l, th.Dim.Bold(true), r.Label(), nil, len(count), []badge{{th.Dim, state}})
	l.Right(th.Dim, count)
}
