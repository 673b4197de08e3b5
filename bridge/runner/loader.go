package runner

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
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

// watch holds a slot until a tab's page has arrived, or has had its time. With sleep
// it then discards the tab, unless the person is using it. Discarded any sooner, it
// would lose its URL.
func (l *loader) watch(ctx context.Context, id model.TabID, sleep bool) {
	l.job.Turn.Release()
	l.slots <- struct{}{}
	browser := l.job.Browser
	firm := context.WithoutCancel(ctx)
	l.tasks.Go(func() {
		defer func() { <-l.slots }()
		if sleep {
			// The extension may be making it asleep without loading it. If not, the rest does.
			_, _ = wait(firm, browser.Ask(wire.ExtAsleep, id))
		}
		ctx, stop := context.WithTimeout(ctx, loadTime)
		defer stop()
		idle := false
		_ = browser.Await(ctx, func(b *model.Browser) bool { // A slow page is judged as it stands.
			t := b.Tab(id)
			if t == nil {
				idle = false
				return true
			}
			// One that has another id has slept, and the person may have woken it.
			arrived := t.URL != "" && t.PendingURL == "" && (t.URL != "about:blank" || !t.Redirected())
			idle = t.ID == id && arrived && plan.CanSleep(t) && !plan.InUse(t)
			return t.ID != id || arrived && (!t.Loading() || titled(t))
		})
		if sleep && idle {
			_, _ = wait(firm, browser.Send("tabs.discard", id)) // One that stays awake is counted later.
		}
	})
}

// titled tells a page's own title from the address that stands in for it.
func titled(t *model.Tab) bool {
	return t.Title != "" && !strings.HasPrefix(strings.TrimPrefix(t.Title, "www."), t.Text().Host)
}

// lull has a new tab sleep.
func (l *loader) lull(ctx context.Context, id model.TabID) {
	l.job.lulled = append(l.job.lulled, id)
	l.watch(ctx, id, true)
}

func (l *loader) wait() { l.tasks.Wait() }
