package session

import (
	"cmp"
	"errors"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// SetSite allows a session a site or takes it away, and so answers any prompt about it.
func (s *Service) SetSite(r rpc.Request, req wire.SiteRequest) error {
	site, err := own.ParseSite(req.Site)
	if err != nil {
		return err
	}
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return err
	}
	s.awaitAgent(r, conns, req.Session)
	s.registry.Do(func(tx *browsers.Tx) { conns, err = withSession(tx, conns, req.Session) })
	for _, c := range conns {
		var refusal error
		saveErr := c.Browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) {
			refusal = s.setSite(tx, m, req.Session, site, req.Allow)
		})
		err = errors.Join(err, cmp.Or(refusal, saveErr))
	}
	return err
}

func (s *Service) setSite(tx *browsers.Tx, m *model.Browser, name, site string, allowed bool) error {
	switch session := m.Notes.Sessions[name]; {
	case session == nil:
		return own.NoSession(name)
	case allowed && session.LeftOver():
		return model.Errorf(model.Failed,
			"the agent of %q has left, and the next one would not get the site: start that with --allow-site", name)
	}
	noteSite(m, name, site, allowed)
	for _, asked := range m.Notes.Prompts {
		if p := s.state.In(tx).prompts[asked.ID]; p != nil && asked.Session == name && own.Covers(site, asked.Site) {
			*p.noted.In(tx) = true
			p.settle(tx, allowed)
		}
	}
	return nil
}
