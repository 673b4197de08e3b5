package actions

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// reverse undoes or redoes the steps with these ids, in order, and no others. An id
// of 0 is whichever step comes next.
func (b *Browse) reverse(kind intent.Kind, steps ...int) {
	c := change{keepMarks: true}
	for _, step := range steps {
		c.intents = append(c.intents, intent.Intent{Kind: kind, Step: step})
	}
	b.apply(c)
}

func (b *Browse) history() {
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		h, err := b.Client.History(ctx)
		return func() {
			switch {
			case err != nil:
				b.ShowJobError(err.Error())
			case len(h.Steps)+len(h.Closed) == 0:
				b.ShowInfo("Nothing has been changed or closed yet")
			default:
				picker.Open(b.App, &picker.Picker{
					Items: b.historyItems(h), Title: "History and closed tabs", Hint: "search",
					Verb: "undo, redo or reopen", Width: 100, KeysWidth: 8, DetailWidth: 24,
				})
			}
		}
	})
}

// historyItems lists steps and closed tabs together, the newest first.
func (b *Browse) historyItems(h intent.History) (items []picker.Item) {
	for step, closed := 0, h.Closed; step < len(h.Steps) || len(closed) > 0; {
		if step < len(h.Steps) && (len(closed) == 0 || h.Steps[step].Time.After(closed[0].Time)) {
			items = append(items, b.stepItem(h.Steps, step))
			step++
		} else {
			items = append(items, b.closedItem(closed[0]))
			closed = closed[1:]
		}
	}
	return items
}

// stepItem undoes back through a step, or redoes up to it.
func (b *Browse) stepItem(steps []intent.HistoryStep, at int) picker.Item {
	step := steps[at]
	kind := intent.Undo
	verb := "Undo "
	markRange := steps[:at+1]
	if step.Undone {
		kind = intent.Redo
		verb = "Redo "
		markRange = steps[at:]
	}
	return picker.Item{
		Keys: string(
			kind,
		),
		Text:     model.Clean(step.Label),
		Keywords: string(kind),
		Suffix:   model.Age(time.Since(step.Time)),
		Dim:      step.Undone,
		Choose: func() {
			var labels []string
			var ids []int
			for _, other := range markRange {
				if other.Undone == step.Undone {
					labels = append(labels, other.Label)
					ids = append(ids, other.ID)
				}
			}
			if kind == intent.Redo {
				slices.Reverse(ids)
			}
			if len(labels) == 1 {
				b.reverse(kind, ids...)
				return
			}
			dialog.Open(b.App, &dialog.Dialog{
				Title: verb + model.Count(len(labels), "step") + "?", Lines: labels, Verb: string(kind),
				Yes: func() { b.reverse(kind, ids...) },
			})
		},
	}
}

func (b *Browse) closedItem(closed intent.ClosedTab) picker.Item {
	text := (&model.Tab{Title: closed.Title, URL: closed.URL}).Text()
	return picker.Item{
		Keys:     "reopen",
		Text:     text.Title,
		Detail:   text.Host,
		Keywords: text.URL + " reopen",
		Suffix:   model.Age(time.Since(closed.Time)),
		Choose: func() {
			reopen := intent.Intent{Kind: intent.Reopen, Browser: closed.Browser, Closed: []intent.ClosedTab{closed}}
			b.apply(change{intents: []intent.Intent{reopen}, follow: true, keepMarks: true})
		},
	}
}
