package agent

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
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
	// asking is full while it asks for a site, so that prompts come one at a time.
	asking chan struct{}
	state  browsers.Guarded[agentState]
}

type agentState struct {
	browser, session string
	// known holds the tabs that it has been shown, denied the sites that it was refused,
	// and steps its own steps in the history.
	known  plan.Set
	denied map[string]bool
	steps  map[int]bool
}

func newAgent(s *Service, declared wire.Agent) *Agent {
	a := &Agent{Level: declared.Level, service: s, id: declared.ID, sites: declared.Sites, asking: make(chan struct{}, 1)}
	a.state = browsers.Guard(agentState{declared.Browser, declared.Session, plan.Set{}, map[string]bool{}, map[int]bool{}})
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
			b.NotesChanged(tx)
		case session.Agent != a.id:
			const advice = "start this one with another --session, or with none"
			return model.Errorf(model.NotOwned, "another agent is working in the session %q: %s", state.session, advice)
		}
		return nil
	})
	return b, target, err
}
