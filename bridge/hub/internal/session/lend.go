package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// eachBrowser finds the tabs that a request names, and does something with those of
// each browser. It returns the tabs for which that worked.
func (s *Service) eachBrowser(
	ctx context.Context, req wire.TabsRequest, do func(*browsers.Conn, []model.TabID) ([]model.TabID, error),
) ([]model.TabID, error) {
	done := []model.TabID{}
	conns, err := s.registry.Find(ctx, req.Browser)
	if err != nil {
		return done, err
	}
	var found map[*browsers.Conn][]model.TabID
	s.registry.Do(func(tx *browsers.Tx) { found, err = selectTabs(tx, conns, req) })
	for _, c := range conns {
		if len(found[c]) > 0 {
			ids, failure := do(c, found[c])
			done = append(done, ids...)
			err = errors.Join(err, failure)
		}
	}
	return done, err
}

func selectTabs(tx *browsers.Tx, conns []*browsers.Conn, req wire.TabsRequest) (map[*browsers.Conn][]model.TabID, error) {
	split, err := tx.SplitTabs(conns, req.Tabs)
	if err != nil {
		return nil, err
	}
	found := map[*browsers.Conn][]model.TabID{}
	for _, c := range conns {
		in := intent.Intent{Tabs: req.Tabs, Query: req.Query}
		if split != nil {
			in.Tabs = split[c]
			if in.Tabs == nil {
				continue
			}
		}
		tabs, _, err := in.Select(c.Mirror(tx), time.Now())
		if err != nil {
			return nil, err
		}
		found[c] = model.IDs(tabs)
	}
	return found, nil
}

// Adopt answers wire.OpAdopt. It lends tabs where they stand, and the first of them
// answers a guided adoption that waits for the session.
func (s *Service) Adopt(r rpc.Request, req wire.TabsRequest) ([]model.TabID, error) {
	name := cmp.Or(req.Session, model.DefaultSession)
	limit, err := s.TabLimit()
	if err := cmp.Or(own.CheckName(name), err); err != nil {
		return nil, err
	}
	return s.eachBrowser(r, req, func(c *browsers.Conn, tabs []model.TabID) (done []model.TabID, err error) {
		c.View(func(m *model.Browser) {
			more := slices.DeleteFunc(slices.Clone(tabs), func(id model.TabID) bool { return own.Holds(m, name, id) })
			err = own.Room(m, name, len(more), limit)
		})
		if err != nil {
			return nil, err
		}
		for _, id := range tabs {
			failure := page.Probe(r, c, id)
			if failure == nil && req.DryRun {
				c.View(func(m *model.Browser) { failure = own.Free(m, name, id) })
			} else if failure == nil {
				failure = s.lendOutright(r, c.Browser, id, name, limit)
			}
			if failure == nil {
				done = append(done, id)
			}
			err = errors.Join(err, failure)
		}
		if len(done) > 0 && !req.DryRun {
			s.answerGuide(c.Browser, name, done[0])
		}
		return done, err
	})
}

// lendOutright lends a tab that the person has named. One that they had put in a waiting
// group goes back to where it came from when it is released.
func (s *Service) lendOutright(ctx context.Context, b *browsers.Browser, id model.TabID, name string, limit int) error {
	claim := model.Claim{Session: name}
	s.registry.Do(func(tx *browsers.Tx) {
		if g := s.waitingFor(tx, b, name); g != nil {
			claim.ReturnPlace = g.returnPlace(tx, id)
		}
	})
	return s.lend(ctx, b, id, claim, limit)
}

func (s *Service) answerGuide(b *browsers.Browser, name string, id model.TabID) {
	s.registry.Do(func(tx *browsers.Tx) {
		if g := s.waitingFor(tx, b, name); g != nil {
			g.state.In(tx).lent = id
			g.changed.Trigger()
		}
	})
}

// lend claims a tab that has answered the probe.
func (s *Service) lend(ctx context.Context, b *browsers.Browser, id model.TabID, claim model.Claim, limit int) error {
	unlock, err := s.lock(ctx, claim.Session)
	if err != nil {
		return err
	}
	defer unlock()
	claim.Adopted = true
	var refusal error
	err = b.EditNotes(func(_ *browsers.Tx, m *model.Browser) {
		if own.Holds(m, claim.Session, id) {
			return
		}
		refusal = cmp.Or(own.Free(m, claim.Session, id), own.Room(m, claim.Session, 1, limit))
		if refusal == nil {
			own.Take(m, id, claim)
		}
	})
	return cmp.Or(refusal, err)
}

// Release answers wire.OpRelease. It ends the claims on tabs, even on those that cannot be put back.
func (s *Service) Release(r rpc.Request, req wire.TabsRequest) ([]model.TabID, error) {
	return s.eachBrowser(r, req, func(c *browsers.Conn, tabs []model.TabID) (held []model.TabID, refused error) {
		c.View(func(m *model.Browser) {
			for _, id := range tabs {
				if claim, owned := m.Notes.Claims[id]; owned && cmp.Or(req.Session, claim.Session) == claim.Session {
					held = append(held, id)
				} else if req.Query == "" {
					notHeld := model.Errorf(model.NotOwned, "tab %d is not held by %s", id, cmp.Or(req.Session, "a session"))
					refused = errors.Join(refused, notHeld)
				}
			}
		})
		if req.DryRun || len(held) == 0 {
			return held, refused
		}
		_, err := s.arrange(r, c.Browser, func(_ *browsers.Tx, m *model.Browser, p *act.Part) error {
			p.Label = "Released " + intent.Name(m.Lookup(held))
			(&own.Returner{Wish: &p.Wish, Browser: m}).Release(m.Lookup(held))
			return nil
		})
		saveErr := c.Browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) {
			for _, t := range m.Lookup(held) {
				s.endClaim(tx, c.Browser, t)
				// Otherwise an agent could lend itself whatever site it had sent the tab to.
				s.ignoreInGroup(tx, c.Browser, t.GroupID, t.ID)
			}
		})
		return held, errors.Join(refused, err, saveErr)
	})
}

func (s *Service) endClaim(tx *browsers.Tx, b *browsers.Browser, t *model.Tab) {
	m := b.Mirror(tx)
	s.watches.EndWhere(tx, "its tab was released", func(session string, tab model.TabID) bool {
		return m.Follow(tab) == t.ID && own.Holds(m, session, t.ID)
	})
	delete(m.Notes.Claims, t.ID)
}
