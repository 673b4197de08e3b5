package actions

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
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
	browser := s[0].Browser
	b.startEdit(
		func(o *outline.Outline) bool { return o.Browser == browser.ID && o.Run == browser.Run },
		func() (*editor.Draft, error) { return editor.New(browser, s[0].Tabs) },
	)
}

func (b *Browse) editLayout(name string) {
	b.startEdit(
		func(o *outline.Outline) bool { return o.Layout != nil && o.Layout.Name == name },
		func() (*editor.Draft, error) {
			l, err := b.Client.Library().Load(name, 0)
			if err != nil {
				return nil, err
			}
			return editor.OfLayout(l)
		},
	)
}

// startEdit opens the editor on a new draft, or on a kept one that fits if the person wants that.
func (b *Browse) startEdit(fits func(*outline.Outline) bool, create func() (*editor.Draft, error)) {
	afresh := func() {
		if draft, err := create(); err != nil {
			b.ShowError(err.Error())
		} else {
			b.runEditor(draft)
		}
	}
	kept := editor.Resume(fits)
	if kept == nil {
		afresh()
		return
	}
	dialog.Open(b.App, &dialog.Dialog{
		Title: "Go on with the edit that was not made?", Lines: []string{kept.Path}, Verb: "go on", Refusal: "start afresh",
		Yes: func() { b.runEditor(kept) },
		No: func() {
			kept.Abandon()
			afresh()
		},
	})
}

func (b *Browse) runEditor(draft *editor.Draft) {
	b.Send(tea.ExecProcess(draft.Command(), func(ran error) tea.Msg {
		return state.Callback(func() { b.edited(draft, ran) })
	}))
}

// retry keeps the text whenever it could not be used as it stands.
func (b *Browse) retry(draft *editor.Draft, title string, problem error) {
	dialog.Open(b.App, &dialog.Dialog{
		Title: title, Warnings: []string{problem.Error()}, Verb: "edit again",
		Yes: func() { b.runEditor(draft) },
		No:  func() { b.ShowError("The edit was given up; " + draft.Keep()) },
	})
}

func (b *Browse) edited(draft *editor.Draft, ran error) {
	finish := func(err error) {
		if err == nil || model.CodeOf(err) == model.Cancelled {
			draft.Discard()
		} else {
			b.retry(draft, "The edit could not be made", err)
		}
	}
	var edit intent.Intent
	var saved layout.Layout
	var err error
	if draft.Outline.Layout != nil {
		saved, err = editor.Read(draft, ran, b.host.Decode, draft.Outline.ParseLayout)
	} else {
		edit, err = editor.Read(draft, ran, b.host.Decode, draft.Outline.Parse)
	}
	switch _, mistake := errors.AsType[*outline.Mistake](err); {
	case mistake:
		b.retry(draft, "The text has a mistake", err)
	case errors.Is(err, outline.ErrEmpty):
		b.ShowInfo(err.Error())
	case err != nil:
		b.ShowError(err.Error())
	case draft.Outline.Layout != nil:
		b.request(func(ctx context.Context) (intent.Outcome, error) {
			return b.Client.EditLayout(ctx, *draft.Outline.Layout, saved)
		}, finish)
	default:
		edit.Force = true // The question warns of typed text.
		b.apply(change{intents: []intent.Intent{edit}, question: "Apply the edit?", verb: "apply", onDone: finish})
	}
}
