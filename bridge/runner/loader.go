package runner

import (
	"context"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

const (
	// loading is how many pages load at a time.
	loading  = 8
	loadTime = 5 * time.Second
)

// loader lets only a few pages load at a time, so that hundreds of tabs neither
// freeze the browser nor fill its memory.
type loader struct {
	job   *Job
	slots chan struct{}
	tasks sync.WaitGroup
}

func (j *Job) newLoader() *loader { return &loader{job: j, slots: make(chan struct{}, loading)} }

// admit waits until another page may load.
func (l *loader) admit() {
	l.job.Turn.Release()
	l.slots <- struct{}{}
	<-l.slots
}

// watch holds a slot until a tab's page has arrived, or has had its time, and
// then calls done with the tab if it can be put to sleep.
func (l *loader) watch(ctx context.Context, id model.TabID, done func(model.TabID)) {
	l.job.Turn.Release()
	l.slots <- struct{}{}
	l.tasks.Go(func() {
		defer func() { <-l.slots }()
		ctx, stop := context.WithTimeout(ctx, loadTime)
		defer stop()
		sleeps := false
		_ = l.job.Browser.Await(ctx, func(b *model.Browser) bool { // A slow page is judged as it stands.
			t := b.Tab(id)
			if sleeps = plan.CanSleep(t) && t.PendingURL == ""; t == nil {
				return true
			}
			id = t.ID
			return t.URL != "" && t.PendingURL == "" && (!t.Loading() || titled(t))
		})
		if sleeps {
			done(id)
		}
	})
}

// titled tells a page's own title from the address that stands in for it.
func titled(t *model.Tab) bool {
	host := t.Text().Host
	return t.Title != "" && (len(t.Title) < len(host) || t.Title[:len(host)] != host)
}

// lull puts a tab to sleep once its page has arrived, unless it is to be shown.
// Discarded any sooner, it would lose its URL.
func (l *loader) lull(ctx context.Context, id model.TabID, shown bool) {
	if !shown {
		l.job.lulled = append(l.job.lulled, id)
	}
	l.watch(ctx, id, func(id model.TabID) {
		if !shown {
			_, _ = wait(context.WithoutCancel(ctx), l.job.Browser.Send("tabs.discard", id)) // One that stays awake is counted later.
		}
	})
}

func (l *loader) wait() { l.tasks.Wait() }
