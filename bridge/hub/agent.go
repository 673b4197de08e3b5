package hub

import (
	"cmp"
	"context"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// agent is a client that is held to limits. Whatever target its requests name is
// replaced by its own. Session, Browser and the maps are guarded by the hub's mu.
type agent struct {
	wire.Agent
	sessions *sessions
	// routes are all that it can reach.
	routes map[string]route
	// known holds the tabs that it has been shown, denied the sites that it was
	// refused, and steps its own steps in the history.
	known  plan.Set
	denied map[string]bool
	steps  map[int]bool
	// asking is held while it asks for a site, so that prompts come one at a time.
	asking chan struct{}
}

func (s *sessions) installAgents() {
	h := s.hub
	handle(h, wire.OpAgent, s.declare)
	h.watching.sieve = func(c *client, _ wire.WatchRequest) func(*browser, *wire.Entry) bool {
		if c.agent == nil || c.agent.Level == wire.All {
			return nil
		}
		return c.agent.sift
	}
	h.hooks.clientLeft = append(h.hooks.clientLeft, s.agentLeft)
}

func (s *sessions) declare(r request, declared wire.Agent) (none wire.None, err error) {
	if declared.ID == "" || declared.Level != wire.OwnTabs && declared.Level != wire.Organize && declared.Level != wire.All {
		return none, model.Errorf(model.Usage, `an agent needs an id, and may be allowed "organize" or "all"`)
	}
	if err := own.CheckName(declared.Session); err != nil {
		return none, err
	}
	h := s.hub
	a := &agent{Agent: declared, sessions: s, known: plan.Set{}, denied: map[string]bool{}, steps: map[int]bool{}, asking: make(chan struct{}, 1)}
	a.routes = map[string]route{
		string(wire.OpAct):        decoding(wire.OpAct, a.act),
		string(wire.OpPeek):       reading(a, wire.OpPeek, func(req *wire.PageRequest) *wire.PageRequest { return req }),
		string(wire.OpEval):       reading(a, wire.OpEval, func(req *wire.EvalRequest) *wire.PageRequest { return &req.PageRequest }),
		string(wire.OpWatch):      decoding(wire.OpWatch, a.watch),
		string(wire.OpReadWatch):  h.routes[string(wire.OpReadWatch)], // Only a client's own watches can be named.
		string(wire.OpCloseWatch): h.routes[string(wire.OpCloseWatch)],
	}
	if a.Level == wire.All {
		a.routes[string(wire.OpCall)] = targeted(a, wire.OpCall, func(req *wire.CallRequest) *wire.Target { return &req.Target })
		a.routes[string(wire.OpCDP)] = targeted(a, wire.OpCDP, func(req *wire.CDPRequest) *wire.Target { return &req.Target })
		a.routes[string(wire.OpPresence)] = targeted(a, wire.OpPresence, func(req *wire.PresenceRequest) *wire.Target { return &req.Target })
	}
	h.locked(func() {
		r.client.agent = a
		s.attend()
	})
	return none, nil
}

// attend marks the sessions whose agents are connected. The caller holds mu.
func (s *sessions) attend() {
	for _, b := range s.hub.connected() {
		sessions, present := b.mirror.Notes.Sessions, map[string][]string{}
		for c := range s.hub.clients {
			if a := c.agent; a != nil {
				for name, session := range sessions {
					// It was renamed under an earlier hub.
					if mine := sessions[a.Session]; session.Agent == a.ID && (mine == nil || mine.Agent != a.ID) {
						a.Session = name
					}
				}
				present[a.Session] = append(present[a.Session], a.ID)
			}
		}
		for name, session := range sessions {
			if attended := slices.Contains(present[name], session.Agent); attended != session.Attended {
				session.Attended = attended
				b.publishNotes()
			}
		}
	}
}

// agentLeft leaves an agent's tabs as they are, and takes back the sites that it
// was allowed. A hub that is itself leaving has not seen the agent go.
func (s *sessions) agentLeft(c *client) {
	if c.agent == nil || s.hub.ctx.Err() != nil {
		return
	}
	s.attend()
	for _, b := range s.hub.connected() {
		m, name := b.mirror, c.agent.Session
		if session := m.Notes.Sessions[name]; session != nil && session.LeftOver() && session.Agent == c.agent.ID {
			if session.Sites = nil; len(own.Held(m, name)) == 0 {
				delete(m.Notes.Sessions, name)
			}
			s.changed(b)
		}
	}
}

// enter returns the agent's browser and target, and starts its session there if need be.
func (a *agent) enter(r request) (b *browser, target wire.Target, err error) {
	h := a.sessions.hub
	h.locked(func() { target.Browser = a.Browser })
	if b, err = h.one(r, target.Browser); err != nil {
		return nil, target, err
	}
	// After a restart of the hub, a session's agent gets a moment to find it again.
	brief, stop := context.WithDeadline(r, h.started.Add(firstTime))
	defer stop()
	_ = h.await(brief, func() bool { // After that it has gone.
		session := b.mirror.Notes.Sessions[a.Session]
		return session == nil || !session.LeftOver() || session.Agent == a.ID
	})
	b.View(func(m *model.Browser) {
		a.Browser, target = m.ID, wire.Target{Browser: m.ID, Session: a.Session}
		switch session := m.Notes.NeedSession(a.Session); {
		case !session.Attended:
			session.HandTo(a.ID)
			a.sessions.changed(b)
		case session.Agent != a.ID:
			err = model.Errorf(model.NotOwned, "another agent is working in the session %q: start this one with another --session, or with none", a.Session)
		}
	})
	return b, target, err
}

// targeted is an op's usual route, for the agent's own browser and session.
func targeted[Request, Reply any](a *agent, op wire.Op[Request, Reply], target func(*Request) *wire.Target) route {
	next := handler(a.sessions.hub, op)
	return decoding(op, func(r request, req Request) (reply Reply, err error) {
		if _, *target(&req), err = a.enter(r); err != nil {
			return reply, err
		}
		return next(r, req)
	})
}

// reading is the route of peek or eval. The tab is checked before and after, and
// the page itself confirms its origin, so no navigation in between can slip by.
func reading[Request, Reply any](a *agent, op wire.Op[Request, Reply], page func(*Request) *wire.PageRequest) route {
	if a.Level == wire.All {
		return targeted(a, op, func(req *Request) *wire.Target { return &page(req).Target })
	}
	next := handler(a.sessions.hub, op)
	return decoding(op, func(r request, req Request) (json.RawMessage, error) {
		b, target, err := a.enter(r)
		if err != nil {
			return nil, err
		}
		p := page(&req)
		p.Target = target
		if b.View(func(m *model.Browser) { p.Origin, err = a.mayRead(m, p.Tab) }); err != nil {
			return nil, err
		}
		reply, err := next(r, req)
		if err == nil {
			if b.View(func(m *model.Browser) {
				if m.Tab(p.Tab) != nil {
					_, err = a.held(m, p.Tab)
				}
			}); err != nil {
				return nil, err
			}
			return json.Marshal(reply)
		}
		return nil, a.discreet(b, p.Tab, err)
	})
}

// discreet returns the failure of a read without what it says of a page that
// the tab has gone to since.
func (a *agent) discreet(b *browser, id model.TabID, err error) error {
	var refusal error
	b.View(func(m *model.Browser) {
		if m.Tab(id) != nil {
			_, refusal = a.mayRead(m, id)
		}
	})
	if model.CodeOf(err) == model.NotReadable {
		err = model.Errorf(model.NotReadable, "tab %d cannot be read: %s", id, untitled(err))
	}
	return cmp.Or(refusal, err)
}
