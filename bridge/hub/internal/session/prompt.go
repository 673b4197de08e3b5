package session

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// promptTime is how long the person has to answer a site prompt.
const promptTime = 2 * time.Minute

type answer int

const (
	unanswered answer = iota
	allow
	deny
)

// prompt is a site prompt that waits.
type prompt struct {
	cancel context.CancelCauseFunc
	answer browsers.Guarded[answer]
}

// AskForSite asks the person, in the browser and in every UI, whether a session may
// use the site of an address. Closing the page is a no.
func (s *Service) AskForSite(ctx context.Context, b *browsers.Browser, name, address string) (allowed bool, err error) {
	asked := model.SitePrompt{ID: rand.Text(), Session: name, Site: model.Host(address), Page: own.Page(address)}
	timedOut := model.Errorf(model.SiteNotAllowed,
		"the person has not said whether %s may be used; ask them, and try again", asked.Site)
	ctx, stop := context.WithTimeoutCause(ctx, promptTime, timedOut)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	p := &prompt{cancel: cancel}
	var front model.TabID
	s.registry.Do(func(tx *browsers.Tx) {
		m := b.Mirror(tx)
		front = frontTab(m)
		s.state.In(tx).prompts[asked.ID] = p
		m.Notes.Prompts = append(m.Notes.Prompts, asked)
		b.PublishNotes(tx)
	})
	allowed, err = s.awaitAnswer(ctx, b, p, asked)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.closeAskPages(b, func(_ *browsers.Tx, m *model.Browser, p *act.Part) { closeAskPage(m, p, asked.ID, front) })
	_ = b.EditNotes(func(tx *browsers.Tx, m *model.Browser) { // If the answer is not saved, the next hub asks again.
		delete(s.state.In(tx).prompts, asked.ID)
		i := slices.IndexFunc(m.Notes.Prompts, func(other model.SitePrompt) bool { return other.ID == asked.ID })
		if allowed {
			// The session may have been renamed meanwhile.
			own.Allow(m.Notes.NeedSession(m.Notes.Prompts[i].Session), asked.Site)
		}
		m.Notes.Prompts = slices.Delete(m.Notes.Prompts, i, i+1)
	})
	return allowed, err
}

// awaitAnswer opens the prompt's page, which answers through its fragment.
func (s *Service) awaitAnswer(
	ctx context.Context, b *browsers.Browser, p *prompt, asked model.SitePrompt,
) (allowed bool, err error) {
	says := url.Values{"id": {asked.ID}, "session": {asked.Session}, "site": {asked.Site}, "page": {asked.Page}}
	outcome, err := s.arrange(ctx, b, func(_ *browsers.Tx, m *model.Browser, part *act.Part) (err error) {
		part.Draft, err = intent.Resolve(m, part.Base, openAskPage(says), time.Now())
		part.Label = "Asked whether " + asked.Session + " may use " + asked.Site
		return err
	})
	if err != nil {
		return false, err
	}
	err = s.registry.Await(ctx, func(tx *browsers.Tx) bool {
		answer, t := p.answer.In(tx), b.Mirror(tx).Tab(outcome.Tabs[0])
		switch {
		case *answer != unanswered:
		case t == nil || askPageID(t) != asked.ID || strings.HasSuffix(t.URL, "#deny"):
			*answer = deny
		case strings.HasSuffix(t.URL, "#allow"):
			*answer = allow
		}
		allowed = *answer == allow
		return *answer != unanswered
	})
	return allowed, err
}

// Answer answers wire.OpAnswer.
func (s *Service) Answer(_ rpc.Request, req wire.AnswerRequest) (wire.None, error) {
	return wire.None{}, s.registry.Try(func(tx *browsers.Tx) error {
		p := s.state.In(tx).prompts[req.ID]
		if p == nil || *p.answer.In(tx) != unanswered {
			return model.Errorf(model.Failed, "that question is no longer waiting")
		}
		*p.answer.In(tx) = deny
		if req.Allow {
			*p.answer.In(tx) = allow
		}
		tx.Notify()
		return nil
	})
}
