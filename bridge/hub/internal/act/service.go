// Package act is the one way in which the hub changes tabs: draft, plan, record for
// undo, call, and check against the mirror. It owns the undo history.
package act

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model/intent"
)

// SessionKind marks the actions, and so the events, that are a session's own doing.
const SessionKind intent.Kind = "session"

// Recoverer is told of the restores that bring back a run's lost tabs.
type Recoverer interface {
	// BeginRestore reports whether the layout with this name is one.
	BeginRestore(c *browsers.Conn, name string) bool
	// EndRestore follows it once all that the restore opened is in place.
	EndRestore(c *browsers.Conn)
}

// Service carries out actions.
type Service struct {
	// OnDone is told of each action that has ended, before the next one starts. It must
	// be set before the first request.
	OnDone func(*browsers.Tx, *Action)

	registry  *browsers.Registry
	history   *history.Log
	library   library.Library
	recoverer Recoverer
	texts     *pagetext.Service
	// writing is full while an action holds the write lock.
	writing chan struct{}
	// restoring locks the names of the layouts that are being restored.
	restoring browsers.NameLocks
	state     browsers.Guarded[state]
}

type state struct {
	// running holds the history steps that are being carried out, each with its request.
	running map[int]context.Context
	// writer has the write lock, or is nil.
	writer *writeLock
	// tracked holds the parts whose calls may be causing events.
	tracked map[*tracker]bool
}

// New opens the undo history, and returns the service. The caller closes it.
func New(registry *browsers.Registry, paths settings.Paths, recoverer Recoverer, texts *pagetext.Service) *Service {
	log, err := history.Open(paths.InState("history.jsonl"))
	registry.Do(func(tx *browsers.Tx) { tx.Report("history", err) })
	return &Service{
		registry:  registry,
		history:   log,
		library:   library.New(paths),
		recoverer: recoverer,
		texts:     texts,
		writing:   make(chan struct{}, 1),
		state:     browsers.Guard(state{running: map[int]context.Context{}, tracked: map[*tracker]bool{}}),
	}
}

// Close closes the undo history.
func (s *Service) Close() { s.history.Close() }

// Observer says which action each event comes of, and so must be the first.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{Before: func(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
		for t := range s.state.In(tx).tracked {
			if t.conn == c && t.caused(tx, e) {
				e.By = string(t.kind)
				e.Who = t.who
				e.Targeted = t.target != 0 && c.Mirror(tx).Follow(t.target) == e.TabID
			}
		}
	}}
}
