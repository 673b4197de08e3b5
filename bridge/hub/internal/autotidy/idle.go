package autotidy

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

// idleTime is how often the config, and with sleep_after or archive_after the tabs, are looked at.
const idleTime = 2 * time.Second

// tab is a tab of one run of a browser.
type tab struct {
	browser *browsers.Browser
	id      model.TabID
}

// noteReturn gives a tab that an undo has brought back, or that has woken, its full time again.
func (s *Service) noteReturn(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	returned, key := *s.returned.In(tx), tab{c.Browser, e.TabID}
	switch {
	case e.Name == model.TabCreated && e.By == string(intent.Undo), e.Change.Discarded != nil && !*e.Change.Discarded:
		returned[key] = time.Now()
	case e.Name == model.TabRemoved:
		delete(returned, key)
	case e.Name == model.TabReplaced && !returned[tab{c.Browser, e.OldID}].IsZero():
		returned[key] = returned[tab{c.Browser, e.OldID}]
		delete(returned, tab{c.Browser, e.OldID})
	}
}

// watchIdle closes and puts to sleep the tabs that go unused, until the hub stops.
func (s *Service) watchIdle() {
	var archived time.Time
	tick := time.NewTicker(idleTime)
	defer tick.Stop()
	for {
		select {
		case <-s.registry.Context().Done():
			return
		case <-tick.C:
		}
		config, _ := s.config.Get() // With a mistake, the person may be switching this off.
		if config.Mistake != nil {
			continue
		}
		// Each close is a step of the history, so they are gathered.
		if age := query.ParseAge(config.ArchiveAfter); age > 0 && time.Since(archived) > min(age/10, time.Hour) {
			if s.unload(intent.Close, config.ArchiveAfter, config) {
				archived = time.Now()
			}
		}
		if config.SleepAfter != "" {
			s.unload(intent.Sleep, config.SleepAfter, config)
		}
	}
}

// unload closes or puts to sleep the tabs that have gone unused for an age, and reports whether there were any.
func (s *Service) unload(kind intent.Kind, text string, config config.Config) bool {
	age := query.ParseAge(text)
	unrecorded := config.Unrecorded()
	unused := func(tx *browsers.Tx, c *browsers.Conn) (tabs []*model.Tab) {
		m, now := c.Mirror(tx), time.Now()
		for t := range m.Tabs() {
			switch {
			case t.Idle(now) <= age || now.Sub((*s.returned.In(tx))[tab{c.Browser, t.ID}]) <= age:
			case t.Protection() != 0 || t.Loading() || !intent.Loose(m, t):
			case kind == intent.Sleep && (!plan.CanSleep(t) || !t.AutoDiscardable):
			case kind == intent.Close && (t.Incognito || unrecorded(new(new(intent.Closing(m, t, now)).Page()))):
				// The archive would not have it.
			default:
				tabs = append(tabs, t)
			}
		}
		return tabs
	}
	due := false
	s.registry.Do(func(tx *browsers.Tx) {
		due = slices.ContainsFunc(tx.Connected(), func(c *browsers.Conn) bool { return unused(tx, c) != nil })
	})
	if !due {
		return false
	}
	a := &act.Action{Kind: intent.Tidy, Unrecorded: kind == intent.Sleep}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) (parts []*act.Part, err error) {
		for _, c := range conns {
			if tabs := unused(tx, c); tabs != nil && err == nil {
				p := act.NewPart(tx, c)
				in := intent.Intent{Kind: kind, Tabs: model.IDs(tabs), Shown: model.SeenNow(tabs)}
				p.Draft, err = intent.Resolve(c.Mirror(tx), p.Base, in, time.Now())
				p.Label += ", unused for " + text
				parts = append(parts, p)
			}
		}
		return parts, err
	}
	if _, err := s.actions.Perform(rpc.Internal(s.registry.Context()), "", a); err != nil {
		s.registry.Log.Info("unused tabs were left", "code", model.CodeOf(err))
	}
	// A page that asked whether to leave, or would not sleep, is not tried again at once.
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range tx.Connected() {
			for _, t := range unused(tx, c) {
				if slices.Contains(a.Outcome.Tabs, t.ID) {
					(*s.returned.In(tx))[tab{c.Browser, t.ID}] = time.Now()
				}
			}
		}
	})
	return true
}
