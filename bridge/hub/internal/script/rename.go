package script

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/own"
)

// Rename answers wire.OpRename. A session's JavaScript follows it to the new name, and a
// session that has only JavaScript can be renamed too.
func (s *Service) Rename(r rpc.Request, req wire.RenameRequest) (none wire.None, err error) {
	var scripted, noted, taken bool
	s.registry.Do(func(tx *browsers.Tx) {
		scripts := s.state.In(tx).scripts
		scripted = scripts[req.Session] != nil
		noted = inNotes(tx, req.Session)
		taken = scripts[req.Name] != nil || inNotes(tx, req.Name)
	})
	switch {
	case scripted && taken && req.Name != req.Session:
		err = own.NameTaken(req.Name)
	case scripted && !noted:
		err = own.CheckName(req.Name)
	default:
		_, err = s.sessions.Rename(r, req)
	}
	if err != nil || req.DryRun {
		return none, err
	}
	s.registry.Do(func(tx *browsers.Tx) {
		scripts := s.state.In(tx).scripts
		if sc := scripts[req.Session]; sc != nil && scripts[req.Name] == nil {
			delete(scripts, req.Session)
			scripts[req.Name] = sc
			sc.aim(wire.Target{Browser: sc.target.Browser, Session: req.Name})
		}
	})
	return none, nil
}

// inNotes reports whether a browser knows the session.
func inNotes(tx *browsers.Tx, name string) bool {
	return slices.ContainsFunc(tx.Connected(), func(c *browsers.Conn) bool { return c.Mirror(tx).Notes.Sessions[name] != nil })
}
