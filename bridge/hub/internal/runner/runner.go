// Package runner carries out a wish on a real browser: it plans, calls, checks
// the result against the mirror, and plans again for whatever is left.
package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// maxRounds is how often arranging, or closing, is tried before the job fails.
const maxRounds = 4

// Browser is what a job needs of a connected browser.
type Browser interface {
	// Send starts a native call. Calls reach Chrome in the order sent.
	Send(method string, args ...any) *wire.Pending
	// Ask starts any request of the extension, in the same order.
	Ask(op string, body any) *wire.Pending
	// View calls read with the mirror, which does not change until read returns.
	View(read func(*model.Browser))
	// Await returns once the mirror passes the test or ctx ends. With no
	// connection it returns ErrGone.
	Await(ctx context.Context, test func(*model.Browser) bool) error
	NameWindow(id model.WindowID, name string) error
}

// Turn is a job's exclusive right to change tabs. A job gives it up whenever it
// waits for a page or a person, so that other work goes on.
type Turn interface {
	Release()
	Take(ctx context.Context) error
	// Idle says that what happens in the browser from now on is not the job's doing.
	Idle(idle bool)
	// Sending is told of each step, with real ids, just before it is sent.
	Sending(plan.Step)
}

// Job is one wish for one browser.
type Job struct {
	Browser Browser
	Turn    Turn
	// Base is the arrangement that Want, a Complete wish, was made from.
	Base plan.Arrangement
	Want plan.Wish
	// Seen has the tabs to close, discard or reload as they were when that was
	// decided. One that has changed since is spared.
	Seen map[model.TabID]model.Seen
	// Step is the step of the history that the job belongs to, or 0.
	Step int
	// Progress is told how a slow job is going.
	Progress func(intent.Progress)
	// Opened is called each time that IDs has gained a tab.
	Opened func()
	// BeforeClose is called once all else is done. If it fails nothing is closed.
	BeforeClose func() error

	// IDs gives the ids of what the job made, and Calls what it sent.
	IDs   plan.IDs
	Calls []intent.Call
	Notes []string
	// Spared are the tabs that it left alone at the last moment.
	Spared []intent.Spared
	// Arranged says that all that it opened is in its place.
	Arranged bool
	// CloseSent says that Chrome has been asked to close the tabs. It then goes on
	// with that however the job ends.
	CloseSent bool

	// now is the browser's arrangement when the mirror was last read.
	now plan.Arrangement
	// attempt is set once a plan to arrange the wish has been sent.
	attempt *plan.Attempt
	// sleepLater are the reopened tabs that are to sleep once they are in place.
	sleepLater []model.TabID
	// sleepTried are all the new tabs that the job has tried to put to sleep.
	sleepTried []model.TabID
	// reopened are the tabs that came back from Chrome's recently closed.
	reopened []model.TabID
	// failures are the things that went wrong without stopping the job.
	failures []string
}

// Run carries out the job. After ctx ends it opens and closes no more tabs, but
// still puts in place those that it has opened.
func (j *Job) Run(ctx context.Context) error {
	j.IDs = plan.NewIDs()
	j.now = j.Base
	noCancel := context.WithoutCancel(ctx)
	bounds := j.newBounds()
	var openErr error
	if len(j.Want.Open) > 0 {
		openErr = j.open(ctx)
		if openErr != nil && ctx.Err() == nil {
			return openErr
		}
		if err := j.resume(noCancel); err != nil {
			return err
		}
	}
	if openErr != nil {
		ctx = noCancel
	}
	if err := j.arrange(ctx); err != nil {
		return err
	}
	j.Arranged = true
	j.placeWindows(noCancel, bounds)
	if openErr != nil {
		return model.Errorf(model.Cancelled, "cancelled after opening %s", model.Count(len(j.IDs.Tabs), "tab"))
	}
	if err := j.finish(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return model.Errorf(model.Cancelled, "cancelled")
}

// replan reads the mirror and brings the wish up to date with it.
func (j *Job) replan() []plan.Step {
	j.Browser.View(func(b *model.Browser) {
		j.now = plan.Of(b)
		if j.attempt == nil {
			j.Want = j.IDs.In(b).Wish(j.Want)
		} else {
			j.Want = j.attempt.WithoutConflicts(j.Want, j.IDs.In(b), j.now)
		}
		j.Want = j.Want.Complete(j.now)
		j.followSeen(b)
	})
	return plan.Make(j.now, j.Want)
}

// followSeen copies each entry of Seen to its tab's current id.
func (j *Job) followSeen(b *model.Browser) {
	for id, seen := range j.Seen {
		j.Seen[b.Follow(id)] = seen
	}
}

// resume takes the turn back, and fits the wish to what others did meanwhile.
func (j *Job) resume(ctx context.Context) error {
	if err := j.Turn.Take(ctx); err != nil {
		return err
	}
	if err := j.awaitEvents(ctx); err != nil {
		return err
	}
	j.Browser.View(func(b *model.Browser) {
		currentIDs := j.IDs.In(b)
		j.now = plan.Of(b)
		j.Want = currentIDs.Wish(j.Want)
		edit := plan.Edit{From: currentIDs.Arrangement(j.Base), To: j.Want.Arrangement, Force: true}
		j.Want.Arrangement, _ = edit.Rebase(j.now)
		j.Want = j.Want.Complete(j.now)
		j.Base = j.now
		j.attempt = nil
		j.followSeen(b)
	})
	return nil
}

// CatchUp waits until the mirror has the events of the calls that have been answered.
// They arrive before the reply to any later call, so it makes a harmless one.
func CatchUp(ctx context.Context, browser Browser) error {
	_, err := wait(ctx, browser.Send("runtime.getPlatformInfo"))
	return err
}

// awaitEvents is CatchUp, and also gives a move between windows time to end.
func (j *Job) awaitEvents(ctx context.Context) error {
	if err := CatchUp(ctx, j.Browser); err != nil {
		return err
	}
	waitCtx, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	_ = j.Browser.Await(waitCtx, (*model.Browser).Settled) // The next plan shows what is amiss.
	return nil
}

// fatal reports whether err ends the job. Chrome refusing one call does not.
func fatal(err error) bool { return err != nil && model.CodeOf(err) != model.BrowserError }

// unfinishedError adds to cause how many calls were done, and which steps are left.
func (j *Job) unfinishedError(cause error, left []plan.Step) error {
	done := 0
	for _, call := range j.Calls {
		if call.Error == "" {
			done++
		}
	}
	if model.CodeOf(cause) == model.OutcomeUnknown || len(left) == 0 {
		return fmt.Errorf("%w (%s answered)", cause, model.Count(done, "call"))
	}
	var words []string
	j.Browser.View(func(b *model.Browser) {
		for _, s := range left {
			words = append(words, s.Describe(b, j.Want))
		}
	})
	return fmt.Errorf("%w (%s done; not done: %s)", cause, model.Count(done, "call"), joinFirstFew(words))
}

// joinFirstFew lists the first items, and counts the rest.
func joinFirstFew(items []string) string {
	const shown = 5
	if len(items) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:shown], "; "), len(items)-shown)
	}
	return strings.Join(items, "; ")
}
