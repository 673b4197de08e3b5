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

// patience is how long keys wait for a job that reports no progress.
const patience = 2 * time.Second

// Work is a job's request to the hub, run on another goroutine. What it returns
// runs on the UI's, once the tree shows the request's effect.
type Work func(ctx context.Context, report func(intent.Progress)) Then

// job is a request under way. Keys wait for it until it turns out to be slow.
type job struct {
	about    []intent.Intent
	started  time.Time
	cancel   context.CancelFunc
	progress atomic.Pointer[intent.Progress]

	slow, cancelled bool
	then            Then
	seen            int64
}

// Start runs a job. About are the intents, if any, whose tabs it changes.
func (d *Desk) Start(work Work, about ...intent.Intent) {
	ctx, cancel := context.WithCancel(d.ctx)
	j := &job{about: about, started: time.Now(), cancel: cancel}
	d.jobs = append(d.jobs, j)
	d.Go(func(context.Context) Then {
		defer cancel()
		then := work(ctx, func(p intent.Progress) { j.progress.Store(&p) })
		seen := d.Client.Seen()
		return func() { j.then, j.seen = then, seen }
	})
	d.After("jobs", d.spinner.Spinner.FPS, d.watchJobs)
}

// watchJobs turns the spinner and notes which jobs are slow, for as long as there are any.
func (d *Desk) watchJobs() {
	d.spinner, _ = d.spinner.Update(d.spinner.Tick()) // The timer below brings the next tick.
	for _, j := range d.jobs {
		j.slow = j.slow || j.progress.Load() != nil || time.Since(j.started) > patience
		d.After("jobs", d.spinner.Spinner.FPS, d.watchJobs)
	}
}

func (d *Desk) busy() bool {
	return slices.ContainsFunc(d.jobs, func(j *job) bool { return !j.slow })
}

func (j *job) touches(s tree.Selection) bool {
	for _, part := range s {
		ids := map[model.TabID]bool{}
		for _, in := range j.about {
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

func (d *Desk) finishJobs() {
	for _, j := range slices.Clone(d.jobs) {
		if j.then == nil || d.Mirror.Err == nil && d.Mirror.Seq < j.seen {
			continue
		}
		if d.rows.unfiltered {
			d.refresh()
		}
		if d.rows.behind.IsZero() {
			d.jobs = slices.DeleteFunc(d.jobs, func(other *job) bool { return other == j })
			j.then()
		}
	}
}

func (d *Desk) cancellable() bool {
	return slices.ContainsFunc(d.jobs, func(j *job) bool { return !j.cancelled })
}

// Cancel calls off the jobs under way, and reports whether there were any that
// had not been called off before.
func (d *Desk) Cancel() bool {
	some := d.cancellable()
	for _, j := range d.jobs {
		j.cancel()
		j.cancelled, j.slow = true, true
	}
	return some
}
