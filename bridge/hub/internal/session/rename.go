package session

import (
	"cmp"
	"context"
	"errors"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Rename answers wire.OpRename. It renames the session's group too, while that is the session's.
func (s *Service) Rename(r rpc.Request, req wire.RenameRequest) (none wire.None, err error) {
	old, name := req.Session, req.Name
	conns, err := s.registry.Find(r, req.Browser)
	if err := cmp.Or(own.CheckName(name), err); err != nil {
		return none, err
	}
	unlock, err := s.lock(r, old)
	if err != nil {
		return none, err
	}
	defer unlock()
	err = s.registry.Try(func(tx *browsers.Tx) (err error) {
		conns, err = withSession(tx, conns, old)
		if err != nil || name == old {
			return err
		}
		if users, _ := withSession(tx, tx.Connected(), name); users != nil || !s.busy.TryLock(tx, name) {
			return own.NameTaken(name)
		}
		return nil
	})
	if err != nil || name == old {
		return none, err
	}
	defer s.registry.Do(func(tx *browsers.Tx) { s.busy.Unlock(tx, name) })
	if req.DryRun {
		return none, nil
	}
	for _, c := range conns {
		group, failure := s.renameGroup(r, c.Browser, old, name)
		if failure != nil {
			return none, failure
		}
		err = errors.Join(err, c.Browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) {
			m.Notes.NeedSession(old).Group = model.ManagedGroup{}
			own.Rename(&m.Notes, old, name)
			own.Manage(m, name, group)
			s.watches.RenameSession(tx, old, name)
		}))
	}
	return none, err
}

// renameGroup gives a session's group a title, and returns its id; 0 if it has none.
func (s *Service) renameGroup(ctx context.Context, b *browsers.Browser, old, title string) (id model.GroupID, err error) {
	_, err = s.arrange(ctx, b, func(_ *browsers.Tx, m *model.Browser, p *act.Part) error {
		if g := own.Managed(m, old); g != nil {
			id = g.ID
			look := g.Look
			look.Title = title
			p.Looks[id] = look
			p.Label = "Renamed the session " + old + " to " + title
		}
		return nil
	})
	return id, err
}
