package hub

import (
	"cmp"
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (h *Hub) installSessions() {
	handle(h, wire.OpAdopt, h.adopt)
	handle(h, wire.OpRelease, h.release)
}

// located is a tab and the browser that it is in.
type located struct {
	browser *browser
	tab     model.TabID
}

// locate finds the tabs that a request names.
func (h *Hub) locate(r request, req wire.TabsRequest) (found []located, err error) {
	browsers, err := h.ready(r, req.Browser)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	dealt, err := deal(browsers, req.Tabs)
	if err != nil {
		return nil, err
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
			return nil, err
		}
		for _, t := range tabs {
			found = append(found, located{b, t.ID})
		}
	}
	return found, nil
}

func (h *Hub) adopt(r request, req wire.TabsRequest) ([]model.TabID, error) {
	session := cmp.Or(req.Session, model.DefaultSession)
	return h.eachTab(r, req, func(b *browser, id model.TabID) (err error) {
		if _, err := b.inPage(r, id, "probe"); err != nil || req.DryRun {
			return err
		}
		saved := b.editNotes(func(m *model.Browser) {
			if claim, owned := m.Notes.Claims[id]; owned && claim.Session != session {
				err = model.Errorf(model.NotOwned, "tab %d belongs to the session %q: release it first", id, claim.Session)
			} else if !owned {
				m.Notes.Claim(id, model.Claim{Session: session, Adopted: true})
			}
		})
		return cmp.Or(err, saved)
	})
}

func (h *Hub) release(r request, req wire.TabsRequest) ([]model.TabID, error) {
	return h.eachTab(r, req, func(b *browser, id model.TabID) (err error) {
		saved := b.editNotes(func(m *model.Browser) {
			if claim, owned := m.Notes.Claims[id]; !owned || req.Session != "" && claim.Session != req.Session {
				err = model.Errorf(model.NotOwned, "tab %d is not held by %s", id, cmp.Or(req.Session, "a session"))
			} else if !req.DryRun {
				delete(m.Notes.Claims, id)
			}
		})
		return cmp.Or(err, saved)
	})
}

// eachTab does something to each tab of a request, and returns those for which it worked.
func (h *Hub) eachTab(r request, req wire.TabsRequest, do func(*browser, model.TabID) error) ([]model.TabID, error) {
	tabs, err := h.locate(r, req)
	done, failures := []model.TabID{}, []error{err}
	for _, t := range tabs {
		if err := do(t.browser, t.tab); err != nil {
			failures = append(failures, err)
		} else {
			done = append(done, t.tab)
		}
	}
	return done, errors.Join(failures...)
}
