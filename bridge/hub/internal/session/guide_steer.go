package session

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Steer answers wire.OpSteer. It does to an adoption what the person asks in a terminal.
func (s *Service) Steer(r rpc.Request, req wire.SteerRequest) (none wire.None, err error) {
	var c *browsers.Conn
	var sleeper model.Tab
	err = s.registry.Try(func(tx *browsers.Tx) error {
		g := s.state.In(tx).guides[req.ID]
		if g == nil {
			return model.Errorf(model.Failed, "that adoption has ended")
		}
		c = g.browser.Conn(tx)
		a, m := g.adoption(tx), g.browser.Mirror(tx)
		switch {
		case req.Cancel:
			g.cancel(nil)
		case req.Wake && a.Wakeable && m.Tab(a.Candidate) != nil:
			sleeper = *m.Tab(a.Candidate)
		case req.Wake:
			return model.Errorf(model.Failed, "there is no sleeping tab to wake")
		default:
			if err := own.Free(m, a.Session, req.Pick); err != nil {
				return err
			}
			g.state.In(tx).picked = req.Pick
			g.changed.Trigger()
		}
		return nil
	})
	switch {
	case err != nil || req.Cancel:
		return none, err
	case !req.Wake:
		return none, page.Probe(r, c, req.Pick)
	case sleeper.Asleep():
		return none, c.Call(r, nil, "tabs.reload", sleeper.ID)
	}
	// Showing a frozen tab thaws it, and keeps what is on its page.
	return none, c.Call(r, nil, "tabs.update", sleeper.ID, map[string]bool{"active": true})
}
