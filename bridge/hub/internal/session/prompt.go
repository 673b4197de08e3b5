package session

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// promptTime is how long the person has to answer a site prompt.
const promptTime = 10 * time.Minute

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
	// noted says that SetSite has answered, and has put that in the notes itself.
	noted browsers.Guarded[bool]
}

// CleanReason returns a client's reason as the person is shown it.
func CleanReason(given string) (string, error) {
	reason := strings.TrimSpace(model.Clean(given))
	if utf8.RuneCountInString(reason) > maxReason {
		return "", model.Errorf(model.Usage, "a reason is at most %d characters long", maxReason)
	}
	return reason, nil
}

// AskForSite asks the person, in the browser and in every UI, whether a session may
// use a site, and puts the answer in the notes. Closing the page is a no.
func (s *Service) AskForSite(ctx context.Context, b *browsers.Browser, asked model.SitePrompt) error {
	asked.ID = rand.Text()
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
	allowed, err := s.awaitAnswer(ctx, b, p, asked)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.closeAskPages(b, func(_ *browsers.Tx, m *model.Browser, p *act.Part) { closeAskPage(m, p, asked.ID, front) })
	_ = b.EditNotes(func(tx *browsers.Tx, m *model.Browser) { // If the answer is not saved, the next hub asks again.
		delete(s.state.In(tx).prompts, asked.ID)
		i := slices.IndexFunc(m.Notes.Prompts, func(other model.SitePrompt) bool { return other.ID == asked.ID })
		// The session may have been renamed meanwhile.
		if err == nil && !*p.noted.In(tx) {
			noteSite(m, m.Notes.Prompts[i].Session, asked.Site, allowed)
		}
		m.Notes.Prompts = slices.Delete(m.Notes.Prompts, i, i+1)
	})
	return err
}

func noteSite(m *model.Browser, name, site string, allowed bool) {
	if allowed {
		own.Allow(m.Notes.NeedSession(name), site)
	} else {
		own.Refuse(&m.Notes, name, site)
	}
}

// awaitAnswer opens the prompt's page, which answers through its fragment.
func (s *Service) awaitAnswer(
	ctx context.Context, b *browsers.Browser, p *prompt, asked model.SitePrompt,
) (allowed bool, err error) {
	says := url.Values{
		"id": {asked.ID}, "session": {asked.Session}, "site": {asked.Site}, "page": {asked.Page},
		"who": {asked.Asker}, "why": {asked.Reason},
	}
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
		p.settle(tx, req.Allow)
		return nil
	})
}

func (p *prompt) settle(tx *browsers.Tx, allowed bool) {
	*p.answer.In(tx) = deny
	if allowed {
		*p.answer.In(tx) = allow
	}
	tx.Notify()
}
