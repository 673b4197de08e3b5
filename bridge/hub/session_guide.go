package hub

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

const maxReason = 500

// guide is one guided adoption. What others may know of it is in the notes; the
// rest is here, guarded by the hub's mu.
type guide struct {
	id      string
	browser *browser
	cancel  context.CancelCauseFunc
	stirred chan struct{}
	// front is the tab that the person had in front, and picked the one that
	// they chose in a terminal.
	front, picked model.TabID
	// ignored holds the tabs that are in the group without the person having put them there.
	ignored plan.Set
	// homes says where each tab last stood at rest outside the group.
	homes map[model.TabID]model.Place
}

// noted returns the adoption in the notes, and the mirror. The caller holds mu.
func (g *guide) noted() (*model.Adoption, *model.Browser) {
	m := g.browser.latest().mirror
	i := slices.IndexFunc(m.Notes.Adoptions, func(a model.Adoption) bool { return a.ID == g.id })
	if i < 0 {
		// A copy of the profile took the browser's place for a while, and its notes came back from disk.
		g.cancel(model.Errorf(model.NoBrowser, "the browser has been away, so the adoption is cancelled"))
		return &model.Adoption{ID: g.id}, m
	}
	return &m.Notes.Adoptions[i], m
}

// guide holds a session's group open until the person has put a tab in it.
func (s *sessions) guide(r request, req wire.GuideRequest, asker string, report func(model.Adoption)) (model.TabID, error) {
	name, reason := cmp.Or(req.Session, model.DefaultSession), strings.TrimSpace(model.Clean(req.Reason))
	if utf8.RuneCountInString(reason) > maxReason {
		return 0, model.Errorf(model.Usage, "a reason is at most %d characters long", maxReason)
	}
	limit, err := s.limit()
	if err = cmp.Or(own.CheckName(name), err); err != nil {
		return 0, err
	}
	b, err := s.hub.one(r, req.Browser)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancelCause(r)
	defer cancel(nil)
	r.Context = ctx
	g := &guide{id: rand.Text(), browser: b, cancel: cancel, stirred: make(chan struct{}, 1), ignored: plan.Set{}}
	noted := model.Adoption{ID: g.id, Session: name, Asker: asker, Reason: reason, Steps: adoption.Steps(name), State: "Opening the group"}
	var refusal error
	var existed bool
	// An agent that is arranging tabs could slip one into the group.
	if err := s.hub.await(r, func() bool {
		if s.organizing == 0 {
			existed = b.latest().mirror.Notes.Sessions[name] != nil
			refusal = s.enrol(g, noted, limit)
		}
		return s.organizing == 0
	}); err != nil || refusal != nil {
		return 0, cmp.Or(err, refusal)
	}
	var tab model.TabID
	if err = s.anchor(r, g, noted); err == nil {
		tab, err = s.await(r, g, limit, report)
	}
	if cause := context.Cause(ctx); err != nil && cause != nil {
		if err = cause; errors.Is(cause, context.Canceled) {
			err = model.Errorf(model.Cancelled, "the adoption was cancelled")
		}
	}
	s.conclude(g, tab, existed)
	return tab, err
}

// enrol notes a new adoption. The caller holds mu.
func (s *sessions) enrol(g *guide, noted model.Adoption, limit int) error {
	b := g.browser.latest()
	m := b.mirror
	switch {
	case !b.about.Pages:
		return model.Errorf(model.NotReadable, "no tab can be adopted: the extension has no access to pages; run `tabtiller setup --no-pages=false` and reload it")
	case slices.ContainsFunc(m.Notes.Adoptions, func(a model.Adoption) bool { return a.Session == noted.Session }):
		return model.Errorf(model.Failed, "the session %q is already waiting for a tab", noted.Session)
	}
	if err := own.Room(m, noted.Session, 1, limit); err != nil {
		return err
	}
	if group := own.Managed(m, noted.Session); group != nil {
		noted.Group = group.ID
	}
	m.Notes.NeedSession(noted.Session)
	m.Notes.Adoptions, s.guides[g.id] = append(m.Notes.Adoptions, noted), g
	g.browser, g.front, g.homes = b, shown(m), own.Places(m, noted.Group)
	b.publishNotes()
	return nil
}

// anchor opens and shows the page that holds the group open.
func (s *sessions) anchor(r request, g *guide, noted model.Adoption) error {
	done, err := s.hold(r, noted.Session)
	if err != nil {
		return err
	}
	defer done()
	says := url.Values{"id": {g.id}, "session": {noted.Session}, "who": {noted.Asker}, "why": {noted.Reason}, "step": noted.Steps}
	founds := false
	outcome, err := s.arrange(r, g.browser, func(m *model.Browser, p *part) (err error) {
		for _, t := range own.Held(m, noted.Session) {
			says.Add("held", strconv.Itoa(int(t.ID)))
		}
		founds, err = p.intoSession(noted.Session, intent.Intent{Kind: intent.Open, URLs: []string{askPage + says.Encode()}})
		p.Label = "Asked for a tab for " + noted.Session
		return err
	})
	if err == nil && len(outcome.Tabs)+len(outcome.Groups) != 2 {
		err = model.Errorf(model.Cancelled, "the page that was to hold the group open was closed, so the adoption is cancelled")
	}
	if err != nil {
		return err
	}
	return g.browser.note(func(m *model.Browser) {
		a, _ := g.noted()
		if a.Anchor, a.Group = outcome.Tabs[0], outcome.Groups[0]; founds {
			own.Manage(m, a.Session, a.Group)
		}
		for t := range m.Tabs() {
			if t.GroupID == a.Group {
				g.ignored[t.ID] = true
			}
		}
	})
}

// conclude closes the anchor, and sends home whatever else came into the group.
func (s *sessions) conclude(g *guide, adopted model.TabID, existed bool) {
	s.clearAway(g.browser, func(m *model.Browser, p *part) {
		a, _ := g.noted()
		if group := own.Untouched(m, a.Session); group != nil && group.ID == a.Group {
			back := own.Returner{Wish: &p.Wish, Browser: m}
			for _, t := range m.Members(group) {
				if pageID(t) != g.id && !own.Holds(m, a.Session, t.ID) {
					back.PutBack(t, g.home(m, t.ID))
				}
			}
		}
		p.closePage(g.id, cmp.Or(adopted, g.front))
	})
	_ = g.browser.note(func(m *model.Browser) { // The claim is saved already.
		a, _ := g.noted()
		if session := m.Notes.Sessions[a.Session]; session != nil && !existed && !session.Attended && len(own.Held(m, a.Session)) == 0 {
			delete(m.Notes.Sessions, a.Session)
		}
		m.Notes.Adoptions = slices.DeleteFunc(m.Notes.Adoptions, func(a model.Adoption) bool { return a.ID == g.id })
		delete(s.guides, g.id)
	})
	s.poke()
}

// home returns where a tab came from, which it may have left under another id.
func (g *guide) home(m *model.Browser, id model.TabID) model.Place {
	for was, place := range g.homes {
		if m.Follow(was) == id {
			return place
		}
	}
	return model.Place{}
}

// steer does to an adoption what the person asks in a terminal.
func (s *sessions) steer(r request, req wire.SteerRequest) (none wire.None, err error) {
	var b *browser
	var wake *model.Tab
	s.hub.locked(func() {
		g := s.guides[req.ID]
		if g == nil {
			err = model.Errorf(model.Failed, "that adoption has ended")
			return
		}
		a, m := g.noted()
		switch b = g.browser.latest(); {
		case req.Cancel:
			g.cancel(nil)
		case req.Wake && a.Wakeable && m.Tab(a.Candidate) != nil:
			wake = new(*m.Tab(a.Candidate))
		case req.Wake:
			err = model.Errorf(model.Failed, "there is no sleeping tab to wake")
		default:
			if err = own.Free(m, a.Session, req.Pick); err == nil {
				g.picked = req.Pick
				g.stir()
			}
		}
	})
	switch {
	case err != nil || req.Cancel:
	case wake == nil:
		_, err = b.inPage(r, req.Pick, "probe")
	case wake.Asleep():
		_, err = b.call(r, "tabs.reload", wake.ID)
	default:
		// Showing a frozen tab thaws it, and keeps what is on its page.
		_, err = b.call(r, "tabs.update", wake.ID, map[string]bool{"active": true})
	}
	return none, err
}
