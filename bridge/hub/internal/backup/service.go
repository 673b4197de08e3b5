// Package backup keeps each browser's recovery.Record, saves it shortly after it
// changes, and offers what a crash or a quit took. Whatever leaves a record goes to the archive.
package backup

import (
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/archive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

const (
	// saveDelay makes one copy of a burst of changes.
	saveDelay = 2 * time.Second
	// configTime is how often the config is looked at while nothing changes.
	configTime = 2 * time.Second
)

// Service backs up the browsers.
type Service struct {
	registry *browsers.Registry
	paths    settings.Paths
	library  library.Library
	archive  *archive.Service
	config   *config.Source
	due      debounce.Debouncer
	// runs holds each browser's latest run, by id.
	runs browsers.Guarded[map[string]*run]
	// left holds the tabs of each browser that has gone, by id. With backups off, only this
	// knows what a crash took.
	left browsers.Guarded[map[string]layout.Layout]

	// saving keeps the files in order, and guards the fields below. It is taken before
	// the hub's lock.
	saving sync.Mutex
	// on is the backups setting as the extensions were last told it.
	on bool
	// writtenInDoubt holds the files that were written while the config had a mistake.
	writtenInDoubt map[string]bool
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, paths settings.Paths, config *config.Source, archive *archive.Service) *Service {
	s := &Service{
		registry:       registry,
		paths:          paths,
		library:        library.New(paths),
		archive:        archive,
		config:         config,
		due:            debounce.New(),
		runs:           browsers.Guard(map[string]*run{}),
		left:           browsers.Guard(map[string]layout.Layout{}),
		writtenInDoubt: map[string]bool{},
	}
	registry.Go(func() {
		s.library.EmptyTrash()
		s.Save()
		for s.due.Wait(registry.Context().Done(), configTime, saveDelay) {
			s.Save()
		}
		s.Save()
	})
	return s
}

// Observer follows what happens in each browser.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{
		Greeting: s.collect,
		Greeted:  s.takeOver,
		Synced: func(tx *browsers.Tx, c *browsers.Conn) {
			delete(*s.left.In(tx), c.Browser.ID)
			if r := s.runOf(tx, c.Browser); r != nil {
				r.state.In(tx).following = true
				s.changed(tx, r)
			}
		},
		Left: func(tx *browsers.Tx, c *browsers.Conn) { (*s.left.In(tx))[c.Browser.ID] = snapshot(c.Mirror(tx)) },
		NotesChanged: func(tx *browsers.Tx, b *browsers.Browser) {
			if r := s.runOf(tx, b); r != nil {
				s.changed(tx, r)
			}
		},
		Before: s.observe,
		After:  s.observeLastWindow,
	}
}

// runOf returns the run that a browser is in, or nil if a later one has begun.
func (s *Service) runOf(tx *browsers.Tx, b *browsers.Browser) *run {
	if r := (*s.runs.In(tx))[b.ID]; r != nil && r.conn.Browser == b {
		return r
	}
	return nil
}

func (s *Service) changed(tx *browsers.Tx, r *run) {
	r.state.In(tx).dirty = true
	s.due.Trigger()
}

// edit changes the record of a browser's run, and saves it.
func (s *Service) edit(b *browsers.Browser, change func(*runState, *model.Browser)) {
	s.registry.Do(func(tx *browsers.Tx) {
		if r := s.runOf(tx, b); r != nil {
			change(r.state.In(tx), b.Mirror(tx))
			s.changed(tx, r)
		}
	})
	s.Save()
}

// BeginRestore implements act.Recoverer.
func (s *Service) BeginRestore(c *browsers.Conn, name string) bool {
	if name != library.MissingName(c.Browser.Run) {
		return false
	}
	s.edit(c.Browser, func(state *runState, _ *model.Browser) { state.record.BeginRestore() })
	return true
}

// EndRestore implements act.Recoverer.
func (s *Service) EndRestore(c *browsers.Conn) {
	s.edit(c.Browser, func(state *runState, m *model.Browser) { state.record.EndRestore(m) })
}

// Dismiss answers wire.OpDismiss. The tabs stay among the backups.
func (s *Service) Dismiss(r rpc.Request, target wire.Target) (intent.Outcome, error) {
	outcome := intent.NewOutcome("No lost tabs are on offer")
	c, err := s.registry.FindOne(r, target.Browser)
	if err != nil {
		return outcome, err
	}
	s.Save()
	s.edit(c.Browser, func(state *runState, m *model.Browser) {
		if loss := state.record.Loss(m); loss != nil {
			outcome.Label = "Dismissed " + model.Count(loss.Tabs-loss.Back, "lost tab")
			outcome.Changed = true
			state.setAside(state.record.Missing(m))
			state.record.Dismiss()
		}
	})
	s.registry.Do(func(tx *browsers.Tx) {
		if r := s.runOf(tx, c.Browser); r != nil && outcome.Changed {
			outcome.Notes = r.state.In(tx).record.Notes
		}
	})
	return outcome, nil
}
