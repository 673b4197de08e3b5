// Package autotidy does unasked what the config switches on: it applies the rules to new
// pages, and closes or puts to sleep the tabs that go unused.
package autotidy

import (
	"runtime/debug"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// delay lets a page's title arrive, and a burst of new tabs become one step.
const delay = 300 * time.Millisecond

// pageState is what the rules have to do with a tab whose page is new.
type pageState int

const (
	// pending has not been seen loaded by the rules yet.
	pending pageState = iota + 1
	// exempt was put in its place by an undo or a layout, and is still loading.
	exempt
)

// Service follows new pages.
type Service struct {
	registry *browsers.Registry
	actions  *act.Service
	config   *config.Source
	due      debounce.Debouncer
	tabs     browsers.Guarded[map[*browsers.Conn]map[model.TabID]pageState]
	// returned says when each tab last came back, from which its disuse counts.
	returned browsers.Guarded[map[tab]time.Time]
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, actions *act.Service, config *config.Source) *Service {
	s := &Service{registry: registry, actions: actions, config: config, due: debounce.New()}
	s.tabs = browsers.Guard(map[*browsers.Conn]map[model.TabID]pageState{})
	s.returned = browsers.Guard(map[tab]time.Time{})
	registry.Go(s.watchIdle)
	registry.Go(func() { s.due.Run(registry.Context(), delay, s.tidy) })
	return s
}

// Observer notices new pages.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{
		Before: s.noteReturn,
		After:  s.observe,
		Left:   func(tx *browsers.Tx, c *browsers.Conn) { delete(*s.tabs.In(tx), c) },
	}
}

func (s *Service) observe(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	all := *s.tabs.In(tx)
	if all[c] == nil {
		all[c] = map[model.TabID]pageState{}
	}
	tabs, change := all[c], e.Change
	switch {
	case e.Name == model.TabCreated && (e.By == "" || e.By == string(intent.Open)):
		tabs[e.TabID] = pending
	case e.Name == model.TabCreated:
		tabs[e.TabID] = exempt
	case e.Name == model.TabRemoved:
		delete(tabs, e.TabID)
	case tabs[e.TabID] == exempt:
		if change.Status != nil && *change.Status == "complete" {
			delete(tabs, e.TabID)
		}
	case change.URL != nil || tabs[e.TabID] == pending && (change.Status != nil || change.Title != nil):
		tabs[e.TabID] = pending
		s.due.Trigger()
	}
}

func (s *Service) tidy() {
	defer func() {
		// A fault in the planner must not end everyone's watches and backups.
		if fault := recover(); fault != nil {
			s.registry.Log.Error("the rules panicked", "fault", fault, "stack", string(debug.Stack()))
		}
	}()
	var work []intent.Intent
	s.registry.Do(func(tx *browsers.Tx) { work = s.takeWork(tx) })
	config, err := s.config.Get()
	if err != nil || !config.AutoTidy || len(config.Rules) == 0 {
		return
	}
	for _, in := range work {
		in.Rules = config.Rules
		a := s.actions.ActionFor(in)
		a.SearchesText = false // These pages have only just been read.
		if _, err := s.actions.Perform(rpc.Internal(s.registry.Context()), in.Browser, a); err != nil {
			s.registry.Log.Info("the rules could not be applied", "code", model.CodeOf(err))
		}
	}
}

// takeWork returns an intent for each browser's pending tabs. A tab that was ever
// taken out of a group, by hand or by an undo, is left to the person.
func (s *Service) takeWork(tx *browsers.Tx) (work []intent.Intent) {
	for c, tabs := range *s.tabs.In(tx) {
		in := intent.Intent{Kind: intent.Tidy, Browser: c.Browser.ID, Run: c.Browser.Run}
		for id, state := range tabs {
			t := c.Mirror(tx).Tab(id)
			if t == nil || t.ID != id || state == pending && !t.Loading() {
				delete(tabs, id)
			}
			if t != nil && state == pending && t.URL != "" && t.Left() == nil {
				in.Tabs = append(in.Tabs, id)
			}
		}
		if in.Tabs != nil {
			work = append(work, in)
		}
	}
	return work
}
