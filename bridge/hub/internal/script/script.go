// Package script keeps the person's JavaScript sessions, so that bindings last from one
// command to the next. Each reaches the hub as any client does, on a connection of its own.
// An agent's JavaScript runs in its own process, and only reports its resets here.
package script

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/session"
	"github.com/tabtiller/tabtiller/bridge/js"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// maxScripts bounds the engines, each of which has a memory limit of its own.
const maxScripts = 32

// Service keeps the JavaScript sessions.
type Service struct {
	registry *browsers.Registry
	sessions *session.Service
	paths    settings.Paths
	state    browsers.Guarded[state]
}

type state struct {
	scripts  map[string]*script
	cleanups map[*rpc.Client]wire.JSCleanup
}

// script is one session's JavaScript. The hub's lock guards its fields.
type script struct {
	*js.Session
	client *bridge.Client
	target wire.Target
	// users counts the requests that use it now, and runs all that have run code in it.
	users, runs int
	// empty says that it has nothing to keep.
	empty bool
}

func (sc *script) aim(target wire.Target) {
	sc.target = target
	sc.Use(sc.client.On(target.Browser).As(target.Session))
}

func (sc *script) close() {
	sc.Close()
	sc.client.Close()
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, paths settings.Paths, sessions *session.Service) *Service {
	s := &Service{registry: registry, sessions: sessions, paths: paths}
	s.state = browsers.Guard(state{map[string]*script{}, map[*rpc.Client]wire.JSCleanup{}})
	registry.Go(func() {
		<-registry.Context().Done()
		var all []*script
		registry.Do(func(tx *browsers.Tx) { all = slices.Collect(maps.Values(s.state.In(tx).scripts)) })
		for _, sc := range all {
			sc.close()
		}
	})
	return s
}

// Count is how many of the hub's clients are its own scripts, which do not keep it running.
func (s *Service) Count(tx *browsers.Tx) int { return len(s.state.In(tx).scripts) }

// Run answers wire.OpJS.
func (s *Service) Run(r rpc.Request, req wire.JSRequest) (result wire.JSResult, err error) {
	if err := own.CheckName(req.Session); err != nil {
		return result, err
	}
	var sc *script
	var first bool
	err = s.registry.Try(func(tx *browsers.Tx) (err error) {
		sc, err = s.need(tx, req.Session)
		if err == nil {
			sc.users++
			first = sc.runs == 0
			sc.runs++
			sc.empty = false
			sc.aim(req.Target)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	defer s.leave(sc)
	if first {
		// It connects at once, so that Count is true.
		_, _ = sc.client.JSStatus(context.WithoutCancel(r)) // A call of the code would fail the same way.
	}
	result.Value, err = sc.Run(r, req.Code, req.Timeout, func(line string) { r.Progress(line) })
	s.registry.Do(func(tx *browsers.Tx) { result.Session = sc.target.Session })
	return result, err
}

func (s *Service) need(tx *browsers.Tx, name string) (*script, error) {
	scripts := s.state.In(tx).scripts
	switch {
	case s.registry.Context().Err() != nil:
		return nil, s.registry.Context().Err()
	case scripts[name] != nil:
		return scripts[name], nil
	case len(scripts) == maxScripts:
		return nil, model.Errorf(model.LimitExceeded,
			"%d sessions hold JavaScript, which is the limit: free one with `tabtiller js --reset --session NAME` (%s)",
			maxScripts, strings.Join(slices.Sorted(maps.Keys(scripts)), ", "))
	}
	client := bridge.New(bridge.Options{Paths: s.paths, NoStart: true})
	scripts[name] = &script{Session: js.New(client), client: client}
	return scripts[name], nil
}

// leave ends a request's use of a script, and frees one that has nothing to keep.
func (s *Service) leave(sc *script) {
	var unused bool
	s.registry.Do(func(tx *browsers.Tx) {
		sc.users--
		unused = sc.users == 0 && sc.empty
		if unused {
			delete(s.state.In(tx).scripts, sc.target.Session)
		}
	})
	if unused {
		sc.close()
	}
}

// Reset answers wire.OpJSReset.
func (s *Service) Reset(r rpc.Request, target wire.Target) (wire.JSReset, error) {
	var sc *script
	var runs int
	s.registry.Do(func(tx *browsers.Tx) {
		sc = s.state.In(tx).scripts[target.Session]
		if sc != nil {
			sc.users++
			runs = sc.runs
		}
	})
	if sc == nil {
		return wire.JSReset{}, nil
	}
	defer s.leave(sc)
	result, err := sc.Reset(r)
	clean := err == nil && len(result.Failures) == 0
	// A run may have come since the reset began.
	s.registry.Do(func(tx *browsers.Tx) { sc.empty = clean && sc.runs == runs })
	return result, err
}
