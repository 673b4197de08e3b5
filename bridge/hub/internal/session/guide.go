package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

const maxReason = 500

// guide is one guided adoption. What others may know of it is in the notes.
type guide struct {
	id      string
	browser *browsers.Browser
	cancel  context.CancelCauseFunc
	// changed is triggered by whatever may change its next reading.
	changed debounce.Debouncer
	state   browsers.Guarded[guideState]
}

type guideState struct {
	// front is the tab that the person had in front, and picked the one that they chose
	// in a terminal.
	front, picked model.TabID
	// lent is a tab that the person has lent the session outright, which answers it too.
	lent model.TabID
	// ignored holds the tabs that are in the group without the person having put them there.
	ignored plan.Set
	// homes says where each tab last stood at rest outside the group.
	homes map[model.TabID]model.Place
}

// adoption returns the guide's entry in the notes.
func (g *guide) adoption(tx *browsers.Tx) *model.Adoption {
	all := g.browser.Mirror(tx).Notes.Adoptions
	return &all[slices.IndexFunc(all, func(a model.Adoption) bool { return a.ID == g.id })]
}

// home returns where a tab came from, which it may have left under another id.
func (g *guide) home(tx *browsers.Tx, id model.TabID) model.Place {
	for was, place := range g.state.In(tx).homes {
		if g.browser.Mirror(tx).Follow(was) == id {
			return place
		}
	}
	return model.Place{}
}

// returnPlace returns the way back for a tab that is in the guide's group, or else nil.
func (g *guide) returnPlace(tx *browsers.Tx, id model.TabID) *model.ReturnPlace {
	t := g.browser.Mirror(tx).Tab(id)
	if t == nil || t.GroupID != g.adoption(tx).Group {
		return nil
	}
	return &model.ReturnPlace{From: g.home(tx, t.ID), Window: t.WindowID, Group: t.GroupID}
}

// waitingFor returns the guide that waits for a session's tab in a browser, or nil.
func (s *Service) waitingFor(tx *browsers.Tx, b *browsers.Browser, session string) *guide {
	for _, g := range s.state.In(tx).guides {
		if g.browser == b && g.adoption(tx).Session == session {
			return g
		}
	}
	return nil
}

// Guide answers wire.OpGuide.
func (s *Service) Guide(r rpc.Request, req wire.GuideRequest) (model.TabID, error) {
	return s.guide(r, req, "you, in a terminal", func(a model.Adoption) { r.Progress(a) })
}

// AskForTab is Guide for an agent, whose reports say nothing of the candidates.
func (s *Service) AskForTab(
	ctx context.Context, req wire.GuideRequest, asker string, report func(model.Adoption),
) (model.TabID, error) {
	return s.guide(ctx, req, asker, func(a model.Adoption) {
		report(model.Adoption{ID: a.ID, Session: a.Session, Asker: a.Asker, Reason: a.Reason, Steps: a.Steps})
	})
}

// guide holds a session's group open until the person has lent it a tab. Report is told
// how that stands, and must not block.
func (s *Service) guide(
	ctx context.Context, req wire.GuideRequest, asker string, report func(model.Adoption),
) (model.TabID, error) {
	name := cmp.Or(req.Session, model.DefaultSession)
	reason, err := CleanReason(req.Reason)
	if err != nil {
		return 0, err
	}
	limit, err := s.TabLimit()
	if err := cmp.Or(own.CheckName(name), err); err != nil {
		return 0, err
	}
	c, err := s.registry.FindOne(ctx, req.Browser)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	g := &guide{id: rand.Text(), browser: c.Browser, cancel: cancel, changed: debounce.New()}
	asked := model.Adoption{
		ID: g.id, Session: name, Asker: asker, Reason: reason, Steps: adoption.Steps(name), State: "Opening the group",
	}

	var refusal error
	var existed bool
	err = s.registry.Await(ctx, func(tx *browsers.Tx) bool {
		// An agent that is arranging tabs could slip one into the group.
		if s.state.In(tx).organizing > 0 {
			return false
		}
		existed = c.Mirror(tx).Notes.Sessions[name] != nil
		refusal = s.startGuide(tx, g, asked, limit)
		return true
	})
	if err := cmp.Or(err, refusal); err != nil {
		return 0, err
	}
	var tab model.TabID
	err = s.openAnchor(ctx, g, asked)
	if err == nil {
		tab, err = s.awaitTab(ctx, g, limit, report)
	}
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
	case errors.Is(cause, context.Canceled):
		err = model.Errorf(model.Cancelled, "the adoption was cancelled")
	default:
		err = cause
	}
	s.endGuide(g, tab, existed)
	return tab, err
}

// Organizing keeps adoptions from starting while an agent arranges the person's tabs,
// until done is called. It refuses while one waits: a tab could be put in its group.
func (s *Service) Organizing() (done func(), err error) {
	err = s.registry.Try(func(tx *browsers.Tx) error {
		state := s.state.In(tx)
		if len(state.guides) > 0 {
			return model.Errorf(model.Failed, "the person is being asked for a tab: organize when they have answered")
		}
		state.organizing++
		return nil
	})
	return func() {
		s.registry.Do(func(tx *browsers.Tx) {
			s.state.In(tx).organizing--
			tx.Notify()
		})
	}, err
}

// startGuide adds a new adoption to the notes.
func (s *Service) startGuide(tx *browsers.Tx, g *guide, asked model.Adoption, limit int) error {
	m := g.browser.Mirror(tx)
	switch {
	case !g.browser.Conn(tx).Can.ReadPages:
		return model.Errorf(model.NotReadable, "no tab can be adopted: %s", native.NoPages)
	case slices.ContainsFunc(m.Notes.Adoptions, func(a model.Adoption) bool { return a.Session == asked.Session }):
		return model.Errorf(model.Failed, "the session %q is already waiting for a tab", asked.Session)
	}
	if err := own.Room(m, asked.Session, 1, limit); err != nil {
		return err
	}
	if group := own.Managed(m, asked.Session); group != nil {
		asked.Group = group.ID
	}
	m.Notes.NeedSession(asked.Session)
	m.Notes.Adoptions = append(m.Notes.Adoptions, asked)
	s.state.In(tx).guides[g.id] = g
	*g.state.In(tx) = guideState{front: frontTab(m), ignored: plan.Set{}, homes: own.Places(m, asked.Group)}
	g.browser.PublishNotes(tx)
	return nil
}

// openAnchor opens and shows the page that holds the group open.
func (s *Service) openAnchor(ctx context.Context, g *guide, asked model.Adoption) error {
	unlock, err := s.lock(ctx, asked.Session)
	if err != nil {
		return err
	}
	defer unlock()
	says := url.Values{
		"id": {g.id}, "session": {asked.Session}, "who": {asked.Asker}, "why": {asked.Reason}, "step": asked.Steps,
	}
	newGroup := false
	outcome, err := s.arrange(ctx, g.browser, func(_ *browsers.Tx, m *model.Browser, p *act.Part) (err error) {
		for _, t := range own.Held(m, asked.Session) {
			says.Add("held", strconv.Itoa(int(t.ID)))
		}
		newGroup, err = draftOpen(m, p, asked.Session, openAskPage(says))
		p.Label = "Asked for a tab for " + asked.Session
		return err
	})
	if err != nil {
		return err
	}
	if len(outcome.Tabs) != 1 || len(outcome.Groups) != 1 {
		return model.Errorf(model.Cancelled, "the page that was to hold the group open was closed, so the adoption is cancelled")
	}
	return g.browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) {
		a := g.adoption(tx)
		a.Anchor = outcome.Tabs[0]
		a.Group = outcome.Groups[0]
		if newGroup {
			own.Manage(m, a.Session, a.Group)
		}
		for t := range m.Tabs() {
			if t.GroupID == a.Group {
				g.state.In(tx).ignored[t.ID] = true
			}
		}
	})
}

// endGuide closes the anchor, and sends home whatever else came into the group. Existed
// says that the session was there before the adoption.
func (s *Service) endGuide(g *guide, adopted model.TabID, existed bool) {
	s.closeAskPages(g.browser, func(tx *browsers.Tx, m *model.Browser, p *act.Part) {
		a := g.adoption(tx)
		if group := own.Untouched(m, a.Session); group != nil && group.ID == a.Group {
			back := own.Returner{Wish: &p.Wish, Browser: m}
			for _, t := range m.Members(group) {
				if askPageID(t) != g.id && !own.Holds(m, a.Session, t.ID) {
					back.PutBack(t, g.home(tx, t.ID))
				}
			}
		}
		closeAskPage(m, p, g.id, cmp.Or(adopted, g.state.In(tx).front))
	})
	_ = g.browser.EditNotes(func(tx *browsers.Tx, m *model.Browser) { // The claim is saved already.
		name := g.adoption(tx).Session
		if session := m.Notes.Sessions[name]; session != nil && !existed && !session.Attended && len(own.Held(m, name)) == 0 {
			delete(m.Notes.Sessions, name)
		}
		m.Notes.Adoptions = slices.DeleteFunc(m.Notes.Adoptions, func(a model.Adoption) bool { return a.ID == g.id })
		delete(s.state.In(tx).guides, g.id)
		tx.Notify()
	})
	s.cleanup.Trigger()
}
