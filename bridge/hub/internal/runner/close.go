package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

const (
	// promptDelay is how long no tab may close before a prompt is suspected.
	promptDelay = 700 * time.Millisecond
	// promptTimeout is how long the person has to answer it.
	promptTimeout = 20 * time.Second
)

// close closes Want.Close. It goes by the mirror and not by the reply: with one stale
// id Chrome stops halfway, and with a beforeunload prompt it may never answer. A close
// that has been sent cannot be cancelled, so ending ctx only ends the wait for the person.
func (j *Job) close(ctx context.Context) error {
	var left []model.TabID
	allClosed := func(b *model.Browser) bool {
		left = j.stillOpen(b)
		return len(left) == 0
	}
	var err error
	noCancel := context.WithoutCancel(ctx)
	for round := range maxRounds {
		if round > 0 {
			j.Want.Close = j.spareChanged(j.Want.Close)
		}
		var quits bool
		j.Browser.View(func(b *model.Browser) {
			left = j.stillOpen(b)
			quits = len(left) == b.TabCount()
		})
		if len(left) == 0 {
			return nil
		}
		j.CloseSent = true
		err = j.awaitClosing(ctx, j.send(plan.Step{Op: plan.Close, Tabs: left}))
		if chromeerr.Is(err, chromeerr.Dragging) {
			err = j.awaitDragEnd(ctx)
		}
		if quits && errors.Is(j.Browser.Await(noCancel, func(*model.Browser) bool { return true }), ErrGone) {
			// The browser quit with its last tab, as asked.
			return nil
		}
		if fatal(err) {
			return err
		}
		waitCtx, stop := context.WithTimeout(noCancel, promptDelay)
		gone := j.Browser.Await(waitCtx, allClosed) == nil
		stop()
		if gone {
			return nil
		}
	}
	return model.Errorf(model.BrowserError, "%s stayed open: %v", model.Count(len(left), "tab"), err)
}

// stillOpen returns the current ids of those of Want.Close that have not closed.
func (j *Job) stillOpen(b *model.Browser) []model.TabID {
	return slices.DeleteFunc(j.IDs.In(b).Tabs(j.Want.Close), func(id model.TabID) bool { return b.Tab(id) == nil })
}

func (j *Job) countStillOpen() (n int) {
	j.Browser.View(func(b *model.Browser) { n = len(j.stillOpen(b)) })
	return n
}

// awaitClosing waits for tabs.remove for as long as tabs keep closing, and then
// for the person.
func (j *Job) awaitClosing(ctx context.Context, sent sentStep) error {
	defer sent.reply.Abandon()
	noCancel := context.WithoutCancel(ctx)
	before := j.countStillOpen()
	// stalled is how long no tab has closed.
	var stalled time.Duration
	for {
		waitCtx, stop := context.WithTimeout(noCancel, promptDelay)
		reply, err := sent.reply.Wait(waitCtx)
		stop()
		if !errors.Is(err, context.DeadlineExceeded) {
			j.Calls[sent.call].Millis = float64(reply.Took.Microseconds()) / 1000
			if err != nil {
				j.Calls[sent.call].Error = model.Clean(err.Error())
			}
			return err
		}
		j.Turn.Release()
		// A browser that is only busy answers this once it has closed what it can.
		if err := j.awaitEvents(noCancel); fatal(err) {
			return err
		}
		switch left := j.countStillOpen(); {
		case left == 0:
			return nil
		case left < before:
			before = left
			stalled = 0
			total := len(j.Want.Close)
			j.Progress(intent.Progress{Done: total - left, Total: total, Text: "closing tabs"})
		case stalled > 0 && ctx.Err() != nil:
			return model.Errorf(model.Cancelled,
				"%s not closed yet: the browser is asking whether to leave the page, and undo brings back whatever closes",
				model.Count(left, "tab"))
		case stalled >= promptTimeout:
			return model.Errorf(model.OutcomeUnknown,
				"%s not closed yet: the browser is waiting for you to say whether to leave the page",
				model.Count(left, "tab"))
		default:
			stalled += promptDelay
			if stalled == promptDelay {
				j.Turn.Idle(true)
				j.Progress(intent.Progress{Text: "waiting for you in the browser"})
			}
		}
	}
}
