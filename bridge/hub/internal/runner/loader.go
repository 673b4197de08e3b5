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
	// maxLoading is how many pages load at a time.
	maxLoading  = 8
	loadTimeout = 5 * time.Second
)

// loader lets only a few pages load at a time, so that hundreds of tabs neither
// freeze the browser nor fill its memory.
type loader struct {
	job   *Job
	slots chan struct{}
	tasks sync.WaitGroup
}

func (j *Job) newLoader() *loader { return &loader{job: j, slots: make(chan struct{}, maxLoading)} }

// awaitSlot waits until another page may load.
func (l *loader) awaitSlot() {
	l.job.Turn.Release()
	l.slots <- struct{}{}
	<-l.slots
}

// track holds a slot until a tab's page has loaded, or for loadTimeout. With sleep it
// then discards the tab, unless the person is using it. A tab that is discarded before
// its page has arrived loses its URL.
func (l *loader) track(ctx context.Context, id model.TabID, sleep bool) {
	l.job.Turn.Release()
	l.slots <- struct{}{}
	browser := l.job.Browser
	noCancel := context.WithoutCancel(ctx)
	l.tasks.Go(func() {
		defer func() { <-l.slots }()
		if sleep {
			// The extension may be putting it to sleep without loading it: let that finish.
			_, _ = wait(noCancel, browser.Ask(wire.ExtAsleep, id))
		}
		ctx, stop := context.WithTimeout(ctx, loadTimeout)
		defer stop()
		canDiscard := false
		_ = browser.Await(ctx, func(b *model.Browser) bool { // After a timeout, the last look decides.
			t := b.Tab(id)
			if t == nil {
				canDiscard = false
				return true
			}
			// One that has another id has slept, and the person may have woken it.
			arrived := t.URL != "" && t.PendingURL == "" && (t.URL != "about:blank" || !t.Redirected())
			canDiscard = t.ID == id && arrived && plan.CanSleep(t) && !plan.InUse(t)
			return t.ID != id || arrived && (!t.Loading() || hasOwnTitle(t))
		})
		if sleep && canDiscard {
			_, _ = wait(noCancel, browser.Send("tabs.discard", id)) // One that stays awake is counted later.
		}
	})
}

// hasOwnTitle reports whether the page has set a title. Until then Chrome shows its address.
func hasOwnTitle(t *model.Tab) bool {
	title := strings.TrimPrefix(t.Title, "www.")
	host := strings.TrimPrefix(model.Host(t.Address()), "www.")
	return title != "" && !strings.HasPrefix(title, t.Text().Host) && (host == "" || !strings.HasPrefix(title, host))
}

// sleepWhenLoaded puts a new tab to sleep as soon as that is safe.
func (l *loader) sleepWhenLoaded(ctx context.Context, id model.TabID) {
	l.job.sleepTried = append(l.job.sleepTried, id)
	l.track(ctx, id, true)
}

func (l *loader) wait() { l.tasks.Wait() }
