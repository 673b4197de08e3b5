package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Finish answers wire.OpFinish. It ends a session, in one step of the history.
func (s *Service) Finish(r rpc.Request, req wire.FinishRequest) (own.Report, error) {
	name, report := req.Session, own.NewReport()
	conns, err := s.registry.Find(r, req.Browser)
	if req.OnlyLeftOver {
		s.awaitAgent(r, conns, name)
	}
	if err == nil {
		s.registry.Do(func(tx *browsers.Tx) { _, err = toFinish(tx, conns, req) })
	}
	if err == nil && !req.DryRun {
		err = s.cancelQuestions(r, conns, name)
	}
	if err != nil {
		return report, err
	}
	unlock, err := s.lock(r, name)
	if err != nil {
		return report, err
	}
	defer unlock()

	// held has the session's claims in each browser, for an undo to bring back.
	held := map[*browsers.Browser]model.OwnershipChange{}
	a := &act.Action{Kind: act.SessionKind, DryRun: req.DryRun, Unrecorded: req.Unrecorded}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) (parts []*act.Part, err error) {
		conns, err = toFinish(tx, conns, req)
		for _, c := range conns {
			m, p := c.Mirror(tx), act.NewPart(tx, c)
			p.Wish = own.Finish(m, p.Base, name, req.Keep, &report)
			parts = append(parts, p)
			held[c.Browser] = own.Snapshot(m, name, model.IDs(own.Held(m, name)))
		}
		a.Label = "Finished " + name + ": " + report.String()
		return parts, err
	}
	for _, c := range conns {
		defer s.LetLeave(r, c.Browser, func(_ *browsers.Tx, id model.TabID, claim model.Claim) bool {
			return !req.DryRun && claim.Session == name && !slices.Contains(req.Keep, id)
		})()
	}
	_, err = s.actions.Perform(r, req.Browser, a)
	if req.DryRun || len(held) == 0 {
		return report, err
	}
	if err == nil && !a.Outcome.Undoable && !req.Unrecorded {
		err = s.recordClaimsOnly(a, held)
	}
	s.registry.Do(func(tx *browsers.Tx) {
		s.watches.EndWhere(tx, "its session was finished", func(session string, _ model.TabID) bool { return session == name })
	})
	for b, change := range held {
		err = errors.Join(err, b.EditNotes(func(_ *browsers.Tx, m *model.Browser) {
			if a.Outcome.Undoable {
				change.Step = a.StepID()
				change.Ended = true
				own.Remember(&m.Notes, change)
			}
			remove(m, name, &report, a.Outcome.Closed)
		}))
	}
	return report, err
}

// toFinish returns the browsers in which a session is to end.
func toFinish(tx *browsers.Tx, conns []*browsers.Conn, req wire.FinishRequest) ([]*browsers.Conn, error) {
	conns, err := withSession(tx, conns, req.Session)
	if err != nil {
		return nil, err
	}
	if req.OnlyLeftOver && !leftOver(tx, conns, req.Session) {
		return nil, model.Errorf(model.NotOwned, "an agent is working in the session %q, so it was left alone", req.Session)
	}
	for _, id := range req.Keep {
		if !slices.ContainsFunc(conns, func(c *browsers.Conn) bool { return own.Holds(c.Mirror(tx), req.Session, id) }) {
			return nil, model.Errorf(model.NotOwned,
				"tab %d cannot be kept, because %q does not hold it; nothing was changed", id, req.Session)
		}
	}
	return conns, nil
}

// leftOver reports whether no browser has the session but as one whose agent has gone.
func leftOver(tx *browsers.Tx, conns []*browsers.Conn, name string) bool {
	return !slices.ContainsFunc(conns, func(c *browsers.Conn) bool {
		session := c.Mirror(tx).Notes.Sessions[name]
		return session != nil && !session.LeftOver()
	})
}

// awaitAgent gives a session's agent a moment to find a hub that has just started.
func (s *Service) awaitAgent(ctx context.Context, conns []*browsers.Conn, name string) {
	back := func(tx *browsers.Tx) bool { return !leftOver(tx, conns, name) }
	_ = s.registry.AwaitUntil(ctx, s.registry.Started.Add(browsers.StartupTime), back) // Then it has gone.
}

// recordClaimsOnly gives a finish that changed no tab a step, if it has claims to bring back.
func (s *Service) recordClaimsOnly(a *act.Action, held map[*browsers.Browser]model.OwnershipChange) error {
	var in []*browsers.Browser
	for b, change := range held {
		if len(change.Claims) > 0 {
			in = append(in, b)
		}
	}
	if len(in) == 0 {
		return nil
	}
	return s.actions.RecordEmpty(a, in)
}

// remove takes a finished session out of the notes, unless some of its tabs have stayed open.
func remove(m *model.Browser, name string, report *own.Report, closed []model.TabID) {
	for _, t := range own.Held(m, name) {
		if i := slices.Index(report.Closed, t.ID); i >= 0 && !slices.Contains(closed, t.ID) {
			report.Closed = slices.Delete(report.Closed, i, i+1)
			report.Failed = append(report.Failed, t.ID)
		} else {
			delete(m.Notes.Claims, t.ID)
		}
	}
	if len(own.Held(m, name)) == 0 {
		delete(m.Notes.Sessions, name)
	}
}
