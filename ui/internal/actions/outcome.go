package actions

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func merge(outcomes []intent.Outcome) (all intent.Outcome) {
	for _, o := range outcomes {
		all.Merge(o)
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
