package hub

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// promptTime is how long the person has to answer a site prompt.
const promptTime = 2 * time.Minute

// prompt is a site prompt that waits. It is guarded by the hub's mu.
type prompt struct {
	cancel context.CancelCauseFunc
	// answer is "allow" or "deny" once there is one.
	answer string
}

// ask asks the person, in the browser and in every UI, whether a session may use
// the site of an address. Closing the page is a no.
func (s *sessions) ask(r request, b *browser, name, address string) (allowed bool, err error) {
	site := model.Host(address)
	unanswered := model.Errorf(model.SiteNotAllowed, "the person has not said whether %s may be used; ask them, and try again", site)
	ctx, stop := context.WithTimeoutCause(r, promptTime, unanswered)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p, noted := &prompt{cancel: cancel}, model.SitePrompt{ID: rand.Text(), Session: name, Site: site, Page: own.Page(address)}
	var front model.TabID
	s.hub.locked(func() {
		b = b.latest()
		m := b.mirror
		front, s.prompts[noted.ID], m.Notes.Prompts = shown(m), p, append(m.Notes.Prompts, noted)
		b.publishNotes()
	})
	says := url.Values{"id": {noted.ID}, "session": {name}, "site": {site}, "page": {noted.Page}}
	outcome, err := s.arrange(ctx, b, func(m *model.Browser, p *part) (err error) {
		p.Draft, err = intent.Resolve(m, p.base, intent.Intent{Kind: intent.Open, URLs: []string{askPage + says.Encode()}}, time.Now())
		p.Label = "Asked whether " + name + " may use " + site
		return err
	})
	if err == nil {
		err = s.hub.await(ctx, func() bool {
			t := b.latest().mirror.Tab(outcome.Tabs[0])
			switch {
			case p.answer != "":
			case t == nil || pageID(t) != noted.ID || strings.HasSuffix(t.URL, "#deny"):
				p.answer = "deny"
			case strings.HasSuffix(t.URL, "#allow"):
				p.answer = "allow"
			}
			allowed = p.answer == "allow"
			return p.answer != ""
		})
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.clearAway(b, func(_ *model.Browser, p *part) { p.closePage(noted.ID, front) })
	_ = b.note(func(m *model.Browser) { // If the answer is not saved, the next hub asks again.
		i := slices.IndexFunc(m.Notes.Prompts, func(other model.SitePrompt) bool { return other.ID == noted.ID })
		delete(s.prompts, noted.ID)
		if i < 0 {
			return // The notes have come back from disk meanwhile.
		}
		if allowed {
			own.Allow(m.Notes.NeedSession(m.Notes.Prompts[i].Session), site)
		}
		m.Notes.Prompts = slices.Delete(m.Notes.Prompts, i, i+1)
	})
	return allowed, err
}

func (s *sessions) answer(_ request, req wire.AnswerRequest) (none wire.None, err error) {
	s.hub.locked(func() {
		if p := s.prompts[req.ID]; p == nil || p.answer != "" {
			err = model.Errorf(model.Failed, "that question is no longer waiting")
		} else {
			p.answer = map[bool]string{true: "allow", false: "deny"}[req.Allow]
			s.hub.signal()
		}
	})
	return none, err
}
