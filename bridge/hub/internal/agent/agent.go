package agent

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Agent is one client that is held to limits. Whatever target its requests name is
// replaced by its own.
type Agent struct {
	// Level is what it may do beyond its own session.
	Level wire.Level

	service *Service
	id      string
	// sites are those that it was started with.
	sites []string
	// client is the clean name of its program, or "".
	client string
	// life ends when it leaves, and with it the questions that asking counts.
	life   context.Context
	leave  context.CancelFunc
	asking sync.WaitGroup
	state  browsers.Guarded[agentState]
}

type agentState struct {
	browser, session string
	// known holds the tabs that it has been shown, and steps its own steps in the history.
	known plan.Set
	steps map[int]bool
	// refused follows its session's Refused, so that finishing does not shed them.
	refused []string
	// forSite and forTab are its latest questions, or nil.
	forSite, forTab *question
}

func newAgent(s *Service, declared wire.Agent) *Agent {
	a := &Agent{Level: declared.Level, service: s, id: declared.ID, sites: declared.Sites}
	a.client = fmt.Sprintf("%.60s", strings.TrimSpace(model.Clean(declared.Client)))
	a.life, a.leave = context.WithCancel(s.registry.Context())
	a.state = browsers.Guard(agentState{
		browser: declared.Browser, session: declared.Session, known: plan.Set{}, steps: map[int]bool{},
	})
	return a
}

// enter returns the agent's browser and target, and starts its session there if need be.
func (a *Agent) enter(ctx context.Context) (b *browsers.Browser, target wire.Target, err error) {
	registry := a.service.registry
	var ref string
	registry.Do(func(tx *browsers.Tx) { ref = a.state.In(tx).browser })
	c, err := registry.FindOne(ctx, ref)
	if err != nil {
		return nil, target, err
	}
	b = c.Browser
	// After a restart of the hub, a session's own agent gets a moment to find it again.
	_ = registry.AwaitUntil(ctx, registry.Started.Add(browsers.StartupTime), func(tx *browsers.Tx) bool {
		session := b.Mirror(tx).Notes.Sessions[a.state.In(tx).session]
		return session == nil || !session.LeftOver() || session.Agent == a.id
	})
	err = registry.Try(func(tx *browsers.Tx) error {
		state := a.state.In(tx)
		state.browser = b.ID
		target = wire.Target{Browser: b.ID, Session: state.session}
		switch session := b.Mirror(tx).Notes.NeedSession(state.session); {
		case !session.Attended:
			session.HandTo(a.id)
			for _, site := range state.refused {
				own.Refuse(&b.Mirror(tx).Notes, state.session, site)
			}
			b.NotesChanged(tx)
		case session.Agent != a.id:
			const advice = "start this one with another --session, or with none"
			return model.Errorf(model.NotOwned, "another agent is working in the session %q: %s", state.session, advice)
		}
		return nil
	})
	return b, target, err
}
