package agent

import (
	"context"
	"fmt"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/drive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Drive answers an agent's wire.OpDrive. Each document is checked as it is used, so the tab may
// be anywhere: the agent can wait for it to come back from a sign-in, or take it elsewhere.
func (a *Agent) Drive(r rpc.Request, req wire.DriveRequest) (out wire.Driven, err error) {
	b, target, err := a.enter(r)
	if err == nil && req.Drive.Tab == 0 {
		req.Drive.Tab, err = a.service.sessions.CurrentTab(r, target)
	}
	if err != nil {
		return out, err
	}
	req.Target, req.Drive.Force = target, false
	if a.Level == wire.All {
		return a.service.sessions.Drive(r, req)
	}
	if err := a.checkDrive(r, b, req.Drive); err != nil {
		return out, err
	}
	// The person may have renamed the session while it asked them.
	a.service.registry.Do(func(tx *browsers.Tx) { req.Session = a.state.In(tx).session })
	taken := func(tx *browsers.Tx) (err error) {
		if m := b.Mirror(tx); m.Tab(req.Drive.Tab) != nil {
			_, err = a.heldTab(tx, m, req.Drive.Tab)
		}
		return err
	}
	// The action ends when the person takes the tab back.
	ctx, stop := context.WithCancel(r.Context)
	defer stop()
	r.Context = ctx
	a.service.registry.Go(func() {
		defer stop()
		_ = a.service.registry.Await(ctx, func(tx *browsers.Tx) bool { return taken(tx) != nil }) // Or the action has ended.
	})
	out, err = a.service.sessions.DriveWithin(r, req, func(address string) (allowed bool) {
		a.service.registry.Do(func(tx *browsers.Tx) {
			allowed = a.access(tx, b.Mirror(tx), subject{tab: req.Drive.Tab, address: address}) == readable
		})
		return allowed
	})
	if err := a.service.registry.Try(taken); err != nil {
		return wire.Driven{}, err
	}
	if model.CodeOf(err) == model.NotReadable {
		err = model.Unreadable(fmt.Sprintf("tab %d", req.Drive.Tab), model.Reason(err))
	}
	return out, err
}

// checkDrive refuses a tab that is not the agent's to use, and gets consent for where it is to go.
func (a *Agent) checkDrive(r rpc.Request, b *browsers.Browser, action wire.Drive) error {
	err := a.service.registry.Try(func(tx *browsers.Tx) error {
		m := b.Mirror(tx)
		t, err := a.heldTab(tx, m, action.Tab)
		if err != nil {
			return err
		}
		// Where the person has taken a lent tab is theirs.
		roams := action.Action == wire.Wait || !m.Notes.Claims[t.ID].Adopted && (action.Action == wire.Navigate || action.Action == wire.AnswerDialog)
		if roams || t.URL == "" {
			return nil
		}
		_, err = a.readableOrigin(tx, m, action.Tab)
		return err
	})
	if err != nil || action.Action != wire.Navigate || drive.IsStep(action.URL) {
		return err
	}
	address, err := model.ParseAddress(action.URL)
	if err != nil {
		return err
	}
	return a.getConsent(r, b, address)
}
