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

// rounds is how often a plan is made before Chrome is taken at its word.
const rounds = 4

// Browser is what a job needs of a connected browser.
type Browser interface {
	// Send starts a native call. Calls reach Chrome in the order sent.
	Send(method string, args ...any) *wire.Pending
	// Ask starts any request of the extension, in the same order.
	Ask(op string, body any) *wire.Pending
	// View calls read with the mirror, which holds still meanwhile.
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

	now plan.Arrangement
	// attempt is set once a plan to arrange the wish has been sent.
	attempt *plan.Attempt
	// drowsy are reopened tabs that are to sleep once they are in place, and
	// lulled all new tabs that were to sleep.
	drowsy, lulled []model.TabID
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
	firm := context.WithoutCancel(ctx)
	bounds := j.newBounds()
	var stopped error
	if len(j.Want.Open) > 0 {
		stopped = j.open(ctx)
		if stopped != nil && ctx.Err() == nil {
			return stopped
		}
		if err := j.resume(firm); err != nil {
			return err
		}
	}
	if stopped != nil {
		ctx = firm
	}
	if err := j.arrange(ctx); err != nil {
		return err
	}
	j.Arranged = true
	j.placeWindows(firm, bounds)
	if stopped != nil {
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
			j.Want = j.attempt.Yield(j.Want, j.IDs.In(b), j.now)
		}
		j.Want = j.Want.Complete(j.now)
		j.followSeen(b)
	})
	return plan.Make(j.now, j.Want)
}

// followSeen keeps Seen under the ids that the wish has by now.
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
	if err := j.settle(ctx); err != nil {
		return err
	}
	j.Browser.View(func(b *model.Browser) {
		today := j.IDs.In(b)
		j.now = plan.Of(b)
		j.Want = today.Wish(j.Want)
		j.Want.Arrangement, _ = plan.Edit{From: today.Arrangement(j.Base), To: j.Want.Arrangement, Force: true}.Rebase(j.now)
		j.Base, j.Want = j.now, j.Want.Complete(j.now)
		j.attempt = nil
		j.followSeen(b)
	})
	return nil
}

// settle waits for the events of the calls that have been answered.
func (j *Job) settle(ctx context.Context) error {
	if _, err := wait(ctx, j.Browser.Send("runtime.getPlatformInfo")); err != nil {
		return err
	}
	brief, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	_ = j.Browser.Await(brief, (*model.Browser).Settled) // The next plan shows what is amiss.
	return nil
}

// fatal tells an error that ends the job from Chrome refusing one call.
func fatal(err error) bool { return err != nil && model.CodeOf(err) != model.BrowserError }

// unfinished says how far the job got.
func (j *Job) unfinished(cause error, left []plan.Step) error {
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
	return fmt.Errorf("%w (%s done; not done: %s)", cause, model.Count(done, "call"), some(words))
}

func some(items []string) string {
	const shown = 5
	if len(items) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:shown], "; "), len(items)-shown)
	}
	return strings.Join(items, "; ")
}
