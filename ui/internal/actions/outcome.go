package actions

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// merge combines outcomes. The label joins those of the outcomes that changed something,
// or is the last one's if none did.
func merge(outcomes []intent.Outcome) (all intent.Outcome) {
	var labels []string
	for _, o := range outcomes {
		all.Label = o.Label
		if o.Changed {
			labels = append(labels, o.Label)
		}
		all.Changed = all.Changed || o.Changed
		all.Undoable = all.Undoable || o.Undoable
		all.Quits = all.Quits || o.Quits
		all.Tabs = append(all.Tabs, o.Tabs...)
		all.Closed = append(all.Closed, o.Closed...)
		all.Notes = append(all.Notes, o.Notes...)
		all.EndsShared = append(all.EndsShared, o.EndsShared...)
	}
	if len(labels) > 0 {
		all.Label = strings.Join(labels, "; ")
	}
	return all
}

func (b *Browse) report(c change, o intent.Outcome, err error) {
	message := func(extra ...string) string {
		return strings.Join(slices.Concat([]string{o.Label + c.suffix}, extra, c.notes, o.Notes), " · ")
	}
	switch {
	case model.CodeOf(err) == model.Cancelled && !o.Changed:
		b.ShowInfo("Cancelled")
	case err != nil && o.Changed:
		b.ShowJobError(message(err.Error()))
	case err != nil:
		b.ShowJobError(err.Error())
	case !o.Changed && c.scope != "":
		b.ShowInfo(message("looked at " + c.scope))
	case !o.Changed:
		b.ShowInfo(message())
	case c.intents[0].Kind == intent.Undo:
		b.ShowSuccess(message(b.key("redo") + " to redo"))
	case o.Undoable:
		b.ShowSuccess(message(b.key("undo") + " to undo"))
	default:
		b.ShowSuccess(message())
	}
	if c.onDone != nil {
		c.onDone(err)
	}
}

// showResult shows the result of a request that is not an intent.
func (b *Browse) showResult(done string, err error) {
	if err != nil {
		b.ShowJobError(err.Error())
	} else {
		b.ShowSuccess(done)
	}
}
