package agent

import (
	"cmp"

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

// checkRoom refuses if the session has no room for another tab, so that the person is not asked in vain.
func (a *Agent) checkRoom(b *browsers.Browser) error {
	limit, err := a.service.sessions.TabLimit()
	if err != nil {
		return err
	}
	return a.service.registry.Try(func(tx *browsers.Tx) error {
		return own.Room(b.Mirror(tx), a.state.In(tx).session, 1, limit)
	})
}
