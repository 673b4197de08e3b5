package state

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// slowJobAfter is how long keys wait for a job that reports no progress.
const slowJobAfter = 2 * time.Second

// JobFunc makes a job's request on another goroutine. The Callback that it returns runs
// once the tree shows the request's effect.
type JobFunc func(ctx context.Context, report func(intent.Progress)) Callback

// job is a request under way. Keys wait for it until it turns out to be slow.
type job struct {
	intents  []intent.Intent
	started  time.Time
	cancel   context.CancelFunc
	progress atomic.Pointer[intent.Progress]

	slow, cancelled bool
	// then is set when the request has ended, and runs once the mirror has reached seq.
	then Callback
	seq  int64
}

// StartJob runs a job. Keys aimed at the tabs of the intents, if any are given, wait for
// it.
func (app *App) StartJob(work JobFunc, intents ...intent.Intent) {
	ctx, cancel := context.WithCancel(app.ctx)
	j := &job{intents: intents, started: time.Now(), cancel: cancel}
	app.jobs = append(app.jobs, j)
	app.Go(func(context.Context) Callback {
		defer cancel()
		then := work(ctx, func(p intent.Progress) { j.progress.Store(&p) })
		seq := app.Client.Seen()
		return func() {
			j.then = then
			j.seq = seq
		}
	})
	app.After("jobs", app.spinner.Spinner.FPS, app.watchJobs)
}

// quickTime is how long a frame is held back for a quick job.
const quickTime = 25 * time.Millisecond

// StartQuickJob is StartJob for a request that only reads, and that is usually answered so soon
// that its answer can be in the same frame as the key. Its Callback may then run at once.
func (app *App) StartQuickJob(work func(context.Context) Callback) {
	ctx, cancel := context.WithCancel(app.ctx)
	done := make(chan Callback, 1)
	go func() {
		defer cancel()
		done <- work(ctx)
	}()
	select {
	case then := <-done:
		then()
	case <-time.After(quickTime):
		app.StartJob(func(job context.Context, _ func(intent.Progress)) Callback {
			defer context.AfterFunc(job, cancel)()
			return <-done
		})
	}
}

// watchJobs turns the spinner and notes which jobs are slow, for as long as there are any.
func (app *App) watchJobs() {
	app.spinner, _ = app.spinner.Update(app.spinner.Tick()) // The timer below brings the next tick.
	for _, j := range app.jobs {
		j.slow = j.slow || j.progress.Load() != nil || time.Since(j.started) > slowJobAfter
		app.After("jobs", app.spinner.Spinner.FPS, app.watchJobs)
	}
}

// Busy reports whether keys are waiting for a job.
func (app *App) Busy() bool {
	return slices.ContainsFunc(app.jobs, func(j *job) bool { return !j.slow })
}

func (j *job) touches(s tree.Selection) bool {
	for _, part := range s {
		ids := map[model.TabID]bool{}
		for _, in := range j.intents {
			for _, id := range in.Tabs {
				ids[id] = ids[id] || in.Browser == part.Browser.ID
			}
		}
		if slices.ContainsFunc(part.Tabs, func(t *model.Tab) bool { return ids[t.ID] }) {
			return true
		}
	}
	return false
}

func (app *App) finishJobs() {
	for _, j := range slices.Clone(app.jobs) {
		if j.then == nil || app.Mirror.Err == nil && app.Mirror.Seq < j.seq {
			continue
		}
		if app.rows.unfiltered {
			app.refresh()
		}
		if app.rows.staleSince.IsZero() {
			app.jobs = slices.DeleteFunc(app.jobs, func(other *job) bool { return other == j })
			j.then()
		}
	}
}

func (app *App) cancellable() bool {
	return slices.ContainsFunc(app.jobs, func(j *job) bool { return !j.cancelled })
}

// CancelJobs cancels the running jobs, and reports whether any had not been cancelled
// before.
func (app *App) CancelJobs() bool {
	some := app.cancellable()
	for _, j := range app.jobs {
		j.cancel()
		j.cancelled = true
		j.slow = true
	}
	return some
}
