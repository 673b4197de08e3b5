package actions

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/outline"
	"github.com/tabtiller/tabtiller/ui/editor"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// edit offers the marked tabs, or else all that the cursor's browser shows: an
// edit is mostly about moving tabs between places.
func (b *Browse) edit() {
	s := b.Tree.Selection()
	if marked, _ := b.Tree.Marked(); marked == 0 {
		s[0] = b.shownIn(s[0].Browser)
	}
	if len(s) > 1 {
		b.ShowError("The marked tabs are in several browsers: edit those of one at a time")
		return
	}
	draft, err := editor.New(s[0].Browser, s[0].Tabs)
	if err != nil {
		b.ShowError(err.Error())
		return
	}
	b.runEditor(draft)
}

func (b *Browse) runEditor(draft *editor.Draft) {
	b.Send(tea.ExecProcess(draft.Command(), func(ran error) tea.Msg {
		return state.Callback(func() { b.edited(draft, ran) })
	}))
}

func (b *Browse) edited(draft *editor.Draft, ran error) {
	// retry keeps the text whenever it could not be used as it stands.
	retry := func(title string, problem error) {
		dialog.Open(b.App, &dialog.Dialog{
			Title: title, Warnings: []string{problem.Error()}, Verb: "edit again",
			Yes: func() { b.runEditor(draft) },
			No:  func() { b.ShowError("The edit was given up; " + draft.Kept()) },
		})
	}
	edit, err := draft.Read(ran, b.host.Decode)
	switch _, mistake := errors.AsType[*outline.Mistake](err); {
	case mistake:
		retry("The text has a mistake", err)
	case errors.Is(err, outline.ErrEmpty):
		b.ShowInfo(err.Error())
	case err != nil:
		b.ShowError(err.Error())
	default:
		edit.Force = true // The question warns of typed text.
		b.apply(change{intents: []intent.Intent{edit}, question: "Apply the edit?", verb: "apply", onDone: func(err error) {
			if err == nil || model.CodeOf(err) == model.Cancelled {
				draft.Discard()
			} else {
				retry("The edit could not be made", err)
			}
		}})
	}
}
