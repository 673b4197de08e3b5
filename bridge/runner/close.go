package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

const (
	// promptTime is how long a close may stand still before a prompt is suspected.
	promptTime = 700 * time.Millisecond
	// answerTime is how long the person has to answer it.
	answerTime = 20 * time.Second
)

// close goes by the mirror and not by the reply: with one stale id Chrome stops
// halfway, and with a beforeunload prompt it may never answer. Once it is sent
// it cannot be called off, so ending ctx only ends the wait for the person.
func (j *Job) close(ctx context.Context) error {
	var left []model.TabID
	var quits bool
	count := func(b *model.Browser) bool {
		left = slices.DeleteFunc(j.IDs.In(b).Tabs(j.Want.Close), func(id model.TabID) bool { return b.Tab(id) == nil })
		return len(left) == 0
	}
	var err error
	firm := context.WithoutCancel(ctx)
	for round := range rounds {
		if round > 0 {
			j.Want.Close = j.unchanged(j.Want.Close)
		}
		j.Browser.View(func(b *model.Browser) { count(b); quits = len(left) == b.TabCount() })
		if len(left) == 0 {
			return nil
		}
		j.CloseSent = true
		f := j.send(plan.Step{Op: plan.Close, Tabs: left})
		err = j.awaitClosing(ctx, f, func() int { j.Browser.View(func(b *model.Browser) { count(b) }); return len(left) })
		if dragging(err) {
			err = j.outlastDrag(ctx)
		}
		if quits && errors.Is(j.Browser.Await(firm, func(*model.Browser) bool { return true }), ErrGone) {
			// The browser quit with its last tab, as asked.
			return nil
		}
		if fatal(err) {
			return err
		}
		brief, stop := context.WithTimeout(firm, promptTime)
		gone := j.Browser.Await(brief, count) == nil
		stop()
		if gone {
			return nil
		}
	}
	return model.Errorf(model.BrowserError, "%s stayed open: %v", model.Count(len(left), "tab"), err)
}

// awaitClosing waits for tabs.remove for as long as tabs keep closing, and then
// for the person.
func (j *Job) awaitClosing(ctx context.Context, f flight, remaining func() int) error {
	defer f.reply.Abandon()
	firm := context.WithoutCancel(ctx)
	before := remaining()
	still := time.Duration(0)
	for {
		brief, stop := context.WithTimeout(firm, promptTime)
		reply, err := f.reply.Wait(brief)
		stop()
		if !errors.Is(err, context.DeadlineExceeded) {
			j.Calls[f.call].Millis = float64(reply.Took.Microseconds()) / 1000
			if err != nil {
				j.Calls[f.call].Error = model.Clean(err.Error())
			}
			return err
		}
		j.Turn.Release()
		// A browser that is only busy answers this once it has closed what it can.
		if err := j.settle(firm); fatal(err) {
			return err
		}
		switch now := remaining(); {
		case now == 0:
			return nil
		case now < before:
			before = now
			still = 0
			j.Progress(intent.Progress{Done: len(j.Want.Close) - now, Total: len(j.Want.Close), Text: "closing tabs"})
		case still > 0 && ctx.Err() != nil:
			return model.Errorf(model.Cancelled, "%s not closed yet: the browser is asking whether to leave the page, and undo brings back whatever closes", model.Count(now, "tab"))
		case still >= answerTime:
			return model.Errorf(model.OutcomeUnknown, "%s not closed yet: the browser is waiting for you to say whether to leave the page", model.Count(now, "tab"))
		default:
			still += promptTime
			if still == promptTime {
				j.Turn.Idle(true)
				j.Progress(intent.Progress{Text: "waiting for you in the browser"})
			}
		}
	}
}
