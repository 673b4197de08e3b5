package hub

import (
	"cmp"
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// eachBrowser finds the tabs that a request names, and does something with those
// of each browser. It returns the tabs for which that worked.
func (s *sessions) eachBrowser(r request, req wire.TabsRequest, do func(*browser, []model.TabID) ([]model.TabID, error)) ([]model.TabID, error) {
	browsers, err := s.hub.ready(r, req.Browser)
	found := map[*browser][]model.TabID{}
	if err == nil {
		s.hub.locked(func() { err = locate(browsers, req, found) })
	}
	done := []model.TabID{}
	if err != nil {
		return done, err
	}
	for _, b := range browsers {
		if len(found[b]) > 0 {
			ids, failure := do(b, found[b])
			done, err = append(done, ids...), errors.Join(err, failure)
		}
	}
	return done, err
}

func locate(browsers []*browser, req wire.TabsRequest, found map[*browser][]model.TabID) error {
	dealt, err := deal(browsers, req.Tabs)
	if err != nil {
		return err
	}
	for _, b := range browsers {
		in := intent.Intent{Tabs: req.Tabs, Query: req.Query}
		if dealt != nil {
			if in.Tabs = dealt[b]; in.Tabs == nil {
				continue
			}
		}
		tabs, err := in.Select(b.mirror, time.Now())
		if err != nil {
			return err
		}
		found[b] = model.IDs(tabs)
	}
	return nil
}

// adopt lends tabs where they stand.
func (s *sessions) adopt(r request, req wire.TabsRequest) ([]model.TabID, error) {
	name := cmp.Or(req.Session, model.DefaultSession)
	limit, err := s.limit()
	if err = cmp.Or(own.CheckName(name), err); err != nil {
		return nil, err
	}
	return s.eachBrowser(r, req, func(b *browser, tabs []model.TabID) (done []model.TabID, err error) {
		b.View(func(m *model.Browser) {
			more := 0
			for _, id := range tabs {
				if !own.Holds(m, name, id) {
					more++
				}
			}
			err = own.Room(m, name, more, limit)
		})
		if err != nil {
			return nil, err
		}
		for _, id := range tabs {
			_, failure := b.inPage(r, id, "probe")
			if failure == nil && req.DryRun {
				b.View(func(m *model.Browser) { failure = own.Free(m, name, id) })
			} else if failure == nil {
				failure = s.lend(r, b, id, model.Claim{Session: name}, limit)
			}
			if err = errors.Join(err, failure); failure == nil {
				done = append(done, id)
			}
		}
		return done, err
	})
}

// lend claims a tab that has answered the probe.
func (s *sessions) lend(r request, b *browser, id model.TabID, claim model.Claim, limit int) error {
	done, err := s.hold(r, claim.Session)
	if err != nil {
		return err
	}
	defer done()
	claim.Adopted = true
	saved := b.note(func(m *model.Browser) {
		if !own.Holds(m, claim.Session, id) {
			if err = cmp.Or(own.Free(m, claim.Session, id), own.Room(m, claim.Session, 1, limit)); err == nil {
				own.Take(m, id, claim)
			}
		}
	})
	return cmp.Or(err, saved)
}

// release ends the claims on tabs, even on those that cannot be put back.
func (s *sessions) release(r request, req wire.TabsRequest) ([]model.TabID, error) {
	return s.eachBrowser(r, req, func(b *browser, tabs []model.TabID) (held []model.TabID, refused error) {
		b.View(func(m *model.Browser) {
			for _, id := range tabs {
				if claim, owned := m.Notes.Claims[id]; owned && cmp.Or(req.Session, claim.Session) == claim.Session {
					held = append(held, id)
				} else if req.Query == "" {
					refused = errors.Join(refused, model.Errorf(model.NotOwned, "tab %d is not held by %s", id, cmp.Or(req.Session, "a session")))
				}
			}
		})
		if req.DryRun || len(held) == 0 {
			return held, refused
		}
		_, err := s.arrange(r, b, func(m *model.Browser, p *part) error {
			open := tabsOf(m, held)
			p.Label = "Released " + intent.Name(open)
			(&own.Returner{Wish: &p.Wish, Browser: m}).Release(open)
			return nil
		})
		return held, errors.Join(refused, err, b.note(func(m *model.Browser) {
			for _, id := range held {
				id = m.Follow(id)
				for _, w := range s.hub.watching.watches {
					if m.Follow(w.Tab) == id && w.session != "" && own.Holds(m, w.session, id) {
						w.end("its tab was released")
					}
				}
				delete(m.Notes.Claims, id)
				for _, g := range s.guides {
					// Else an agent could lend itself whatever site it had sent the tab to.
					if a, noted := g.noted(); noted == m && m.Tab(id) != nil && m.Tab(id).GroupID == a.Group {
						g.ignored[id] = true
					}
				}
			}
		}))
	})
}
