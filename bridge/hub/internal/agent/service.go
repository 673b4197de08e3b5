// Package agent is the boundary around agents: clients that are held to their own
// session, and to the sites that the person has allowed. How much of a tab one
// may see is decided by Agent.access.
package agent

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/find"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/session"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watch"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// maxEarlyEvents bounds the events that are kept of tabs that nobody holds yet.
const maxEarlyEvents = 1000

// Service keeps the connected agents.
type Service struct {
	registry *browsers.Registry
	actions  *act.Service
	sessions *session.Service
	calls    *native.Service
	pages    *page.Service
	watches  *watch.Service
	texts    *pagetext.Service
	finder   *find.Service
	state    browsers.Guarded[state]
}

type state struct {
	agents map[*rpc.Client]*Agent
	// early holds the events of tabs that may be about to be claimed: Chrome tells of a
	// tab before it says whose call made it.
	early []earlyEvent
}

type earlyEvent struct {
	conn  *browsers.Conn
	entry wire.Entry
}

// New returns the service.
func New(
	registry *browsers.Registry, actions *act.Service, sessions *session.Service,
	calls *native.Service, pages *page.Service, watches *watch.Service, texts *pagetext.Service, finder *find.Service,
) *Service {
	state := browsers.Guard(state{agents: map[*rpc.Client]*Agent{}})
	return &Service{registry, actions, sessions, calls, pages, watches, texts, finder, state}
}

// Declare makes a client an agent. The caller restricts the client to the agent's methods.
func (s *Service) Declare(client *rpc.Client, declared wire.Agent) (*Agent, error) {
	if declared.ID == "" || !slices.Contains([]wire.Level{wire.OwnTabs, wire.Organize, wire.All}, declared.Level) {
		return nil, model.Errorf(model.Usage, `an agent needs an id, and may be allowed "organize" or "all"`)
	}
	if err := own.CheckName(declared.Session); err != nil {
		return nil, err
	}
	a := newAgent(s, declared)
	s.registry.Do(func(tx *browsers.Tx) {
		s.state.In(tx).agents[client] = a
		for _, c := range tx.Connected() {
			s.markAttended(tx, c.Browser)
		}
	})
	return a, nil
}

// Observer keeps the notes true to which agents are connected, and keeps early events.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{
		Synced:       func(tx *browsers.Tx, c *browsers.Conn) { s.markAttended(tx, c.Browser) },
		NotesChanged: s.markAttended,
		After:        s.keepEarly,
	}
}

// markAttended marks the sessions whose agents are connected, and has each agent
// follow its session to a new name.
func (s *Service) markAttended(tx *browsers.Tx, b *browsers.Browser) {
	sessions := b.Mirror(tx).Notes.Sessions
	attended := map[string]bool{}
	for _, a := range s.state.In(tx).agents {
		state := a.state.In(tx)
		mine := func(name string) bool { return sessions[name] != nil && sessions[name].Agent == a.id }
		for name := range sessions {
			if mine(name) && !mine(state.session) {
				state.session = name
			}
		}
		if mine(state.session) {
			state.refused = sessions[state.session].Refused
		}
		attended[state.session] = attended[state.session] || mine(state.session)
	}
	changed := false
	for name, session := range sessions {
		changed = changed || session.Attended != attended[name]
		session.Attended = attended[name]
	}
	if changed {
		b.PublishNotes(tx)
	}
}

// SetSite answers wire.OpSetSite.
func (s *Service) SetSite(r rpc.Request, req wire.SiteRequest) (wire.None, error) {
	err := s.registry.Try(func(tx *browsers.Tx) error {
		for _, a := range s.state.In(tx).agents {
			if !req.Allow && a.Level == wire.All && a.state.In(tx).session == req.Session {
				return model.Errorf(model.Failed,
					"the agent of %q was started with --allow all, so no site can be kept from it: stop it", req.Session)
			}
		}
		return nil
	})
	if err == nil {
		err = s.sessions.SetSite(r, req)
	}
	return wire.None{}, err
}

// CancelQuestions ends what a client that has gone was asking the person, and waits until the
// pages are closed. It comes before ClientLeft, which may end the session that they belong to.
func (s *Service) CancelQuestions(client *rpc.Client) {
	var a *Agent
	s.registry.Do(func(tx *browsers.Tx) { a = s.state.In(tx).agents[client] })
	if a != nil {
		a.leave()
		a.asking.Wait()
	}
}

// ClientLeft leaves an agent's tabs as they are, and takes back the sites that it was
// allowed. A hub that is itself leaving has not seen the agent go.
func (s *Service) ClientLeft(tx *browsers.Tx, client *rpc.Client) {
	agents := s.state.In(tx).agents
	a := agents[client]
	if a == nil || s.registry.Context().Err() != nil {
		return
	}
	delete(agents, client)
	name := a.state.In(tx).session
	for _, c := range tx.Connected() {
		s.markAttended(tx, c.Browser)
		m := c.Mirror(tx)
		session := m.Notes.Sessions[name]
		if session == nil || !session.LeftOver() || session.Agent != a.id {
			continue
		}
		session.Sites = nil
		session.Refused = nil
		if len(own.Held(m, name)) == 0 {
			delete(m.Notes.Sessions, name)
		}
		c.Browser.NotesChanged(tx)
	}
}

func (s *Service) keepEarly(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	state := s.state.In(tx)
	if len(state.agents) == 0 || !s.sessions.Opening(tx) {
		state.early = nil
		return
	}
	if _, held := c.Mirror(tx).Notes.Claims[e.TabID]; e.TabID != 0 && !held && len(state.early) < maxEarlyEvents {
		state.early = append(state.early, earlyEvent{c, watch.EntryOf(e)})
	}
}

// TabClaimed gives agents' watches the events of a new tab that they could not be
// shown until a session held it.
func (s *Service) TabClaimed(tx *browsers.Tx, c *browsers.Conn, id model.TabID) {
	state := s.state.In(tx)
	for client, a := range state.agents {
		if a.Level != wire.OwnTabs {
			continue // It was shown them at once.
		}
		for _, early := range state.early {
			if early.conn == c && early.entry.Tab == id {
				s.watches.Replay(tx, client, c, early.entry)
			}
		}
	}
}
