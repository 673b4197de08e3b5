package agent

import (
	"cmp"
	"context"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

func (a *Agent) open(r rpc.Request, b *browsers.Browser, req wire.Act) (model.TabID, error) {
	address, err := model.ParseAddress(cmp.Or(req.URL, "about:blank"))
	if err == nil {
		err = a.checkRoom(b)
	}
	if err == nil && address != "about:blank" {
		err = a.getConsent(r, b, address)
	}
	if err != nil {
		return 0, err
	}
	// The person may have renamed the session while it asked them.
	target := wire.Target{Browser: b.ID}
	a.service.registry.Do(func(tx *browsers.Tx) { target.Session = a.state.In(tx).session })
	in := intent.Intent{URLs: []string{address}, Background: !req.Activate, WaitLoad: req.Wait}
	if req.Parsed {
		in.WaitLoad = 0
	}
	outcome, err := a.service.sessions.Borrow(r, wire.DoRequest{Target: target, Intent: in})
	if len(outcome.Tabs) == 0 {
		return 0, err
	}
	if err == nil && req.Wait > 0 && address != "about:blank" {
		err = a.service.sessions.StartWork(r, target, outcome.Tabs[0], req.Wait)
	}
	return outcome.Tabs[0], err
}

// checkRoom refuses if the session has no room for another tab.
func (a *Agent) checkRoom(b *browsers.Browser) error {
	limit, err := a.service.sessions.TabLimit()
	return a.service.registry.Try(func(tx *browsers.Tx) error {
		return cmp.Or(err, own.Room(b.Mirror(tx), a.state.In(tx).session, 1, limit))
	})
}

// consent is how things stand with an address that the agent wants to open.
type consent struct {
	session         string
	allowed, denied bool
}

func (a *Agent) checkConsent(b *browsers.Browser, address string) (c consent, err error) {
	a.service.registry.Do(func(tx *browsers.Tx) {
		m, state := b.Mirror(tx), a.state.In(tx)
		c = consent{state.session, a.siteAllowed(tx, m, address), state.denied[model.Host(address)]}
	})
	return c, nil
}

// getConsent returns once the agent may open an address, asking the person if need be.
func (a *Agent) getConsent(ctx context.Context, b *browsers.Browser, address string) error {
	if c, err := a.checkConsent(b, address); c.allowed || err != nil {
		return err
	}
	// The person must be shown the very host that Chrome will go to.
	host := model.Host(address)
	if site, _ := own.ParseSite(host); !model.Web(address) || site != host || strings.HasPrefix(site, "*") {
		return model.Errorf(model.SiteNotAllowed, "this agent may open only http(s) pages, with the host in ASCII")
	}
	select {
	case a.asking <- struct{}{}:
		defer func() { <-a.asking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// An earlier question may have been about the same site.
	c, err := a.checkConsent(b, address)
	if err == nil && !c.allowed && !c.denied {
		c.allowed, err = a.service.sessions.AskForSite(ctx, b, c.session, address)
	}
	if c.allowed || err != nil {
		return err
	}
	a.service.registry.Do(func(tx *browsers.Tx) { a.state.In(tx).denied[host] = true })
	return model.Errorf(model.SiteNotAllowed, "the person has not allowed this session to use %s", host)
}
