package agent

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/session"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// getConsent returns once the agent may open an address, asking the person if need be.
func (a *Agent) getConsent(ctx context.Context, b *browsers.Browser, address string) error {
	return a.askForSite(ctx, b, address, model.SitePrompt{Page: own.Page(address)})
}

// requestSite is getConsent for a host or an address, with a reason.
func (a *Agent) requestSite(ctx context.Context, b *browsers.Browser, site, reason string) error {
	reason, err := session.CleanReason(reason)
	if err != nil {
		return err
	}
	if model.Web(site) {
		site = model.Host(site)
	}
	host, err := own.ParseSite(site)
	if err != nil || strings.HasPrefix(host, "*") {
		return model.Errorf(model.Usage, "ask for one host, such as example.com, and not %.80q", site)
	}
	return a.askForSite(ctx, b, "https://"+host+"/", model.SitePrompt{Reason: reason})
}

// askForSite asks about one site at a time, so it may first wait for a question about another.
func (a *Agent) askForSite(ctx context.Context, b *browsers.Browser, address string, asked model.SitePrompt) error {
	until := time.Now().Add(siteWait)
	for {
		var q *question
		err := a.service.registry.Try(func(tx *browsers.Tx) (err error) {
			q, err = a.siteQuestion(tx, b, address, asked)
			return err
		})
		if q == nil {
			return err
		}
		if err := q.await(ctx, until, "allow "+q.about); err != nil {
			return err
		}
		if q.err != nil && (q.about == model.Host(address) || model.CodeOf(q.err) == model.Cancelled) {
			return q.err
		}
	}
}

// siteQuestion returns the question to wait for, or none if the person has decided about an address.
func (a *Agent) siteQuestion(tx *browsers.Tx, b *browsers.Browser, address string, asked model.SitePrompt) (*question, error) {
	m := b.Mirror(tx)
	state := a.state.In(tx)
	if a.siteAllowed(tx, m, address) {
		return nil, nil
	}
	// The person must be shown the very host that Chrome will go to.
	host := model.Host(address)
	if site, _ := own.ParseSite(host); !model.Web(address) || site != host || strings.HasPrefix(site, "*") {
		return nil, model.Errorf(model.SiteNotAllowed, "this agent may open only http(s) pages, with the host in ASCII")
	}
	if err := cmp.Or(a.refusal(tx, m, address), a.life.Err()); err != nil {
		return nil, err
	}
	if !state.forSite.open() {
		asked.Session = state.session
		asked.Site = host
		asked.Asker = a.asker(state.session)
		state.forSite = a.ask(host, func(ctx context.Context) (model.TabID, error) {
			return 0, a.service.sessions.AskForSite(ctx, b, asked)
		})
	}
	return state.forSite, nil
}

// refusal is the error for an address that is not allowed because the person said no, or else nil.
func (a *Agent) refusal(tx *browsers.Tx, m *model.Browser, address string) error {
	name := a.state.In(tx).session
	if !own.Refused(m, name, address) {
		return nil
	}
	return model.Errorf(model.SiteNotAllowed,
		"the person refused %s to this session, and is not asked again; they can change that with `tabtiller session allow %q %[1]s`",
		model.Host(address), name)
}
