package session

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/drive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// script is one eval, cdp call or page action. Its session is "" if it has none.
type script struct {
	conn    *browsers.Conn
	session string
	tab     model.TabID
	popups  browsers.Guarded[popups]
}

// popups are the tabs that a script has opened.
type popups struct {
	kept []model.TabID
	// excess were closed for passing the session's limit, and refusal says so.
	excess  []model.TabID
	refusal error
}

// Eval answers wire.OpEval. A session gets the popups that its script opens.
func (s *Service) Eval(r rpc.Request, req wire.EvalRequest) (value wire.Evaluation, err error) {
	_, err = s.runScript(r, req.Target, req.Tab, func(*script) (err error) {
		value, err = s.pages.Eval(r, req)
		return err
	})
	return value, err
}

// CDP answers wire.OpCDP, as Eval does its op.
func (s *Service) CDP(r rpc.Request, req wire.CDPRequest) (result json.RawMessage, err error) {
	_, err = s.runScript(r, req.Target, req.Tab, func(*script) (err error) {
		result, err = s.pages.CDP(r, req)
		return err
	})
	return result, err
}

// Drive answers wire.OpDrive, as Eval does its op.
func (s *Service) Drive(r rpc.Request, req wire.DriveRequest) (wire.Driven, error) {
	return s.DriveWithin(r, req, nil)
}

// DriveWithin is Drive for one who may use only some sites.
func (s *Service) DriveWithin(r rpc.Request, req wire.DriveRequest, allowed drive.Allowed) (out wire.Driven, err error) {
	if req.Drive.Tab == 0 {
		if req.Drive.Tab, err = s.CurrentTab(r, req.Target); err != nil {
			return out, err
		}
	}
	var conn *browsers.Conn
	opened, err := s.runScript(r, req.Target, req.Drive.Tab, func(sc *script) (err error) {
		conn, req.Drive.Tab = sc.conn, sc.tab
		if slices.Contains([]wire.PageAction{wire.Snapshot, wire.Wait, wire.Screenshot}, req.Drive.Action) {
			// These open nothing, so a popup meanwhile is the page's or the person's.
			s.registry.Do(func(tx *browsers.Tx) { delete(s.state.In(tx).scripts, sc) })
		}
		out, err = s.driver.Do(r, sc.conn, req.Drive, allowed)
		return err
	})
	if out.Opened = opened; opened != nil {
		// The answer is of more use with their titles. One that takes longer says that it is loading.
		_ = conn.AwaitWithin(r, page.AnswerTime, func(m *model.Browser) bool {
			return !slices.ContainsFunc(m.Lookup(opened), func(t *model.Tab) bool { return t.URL == "" || t.Loading() })
		})
	}
	return out, err
}

// CurrentTab returns that of a target's session.
func (s *Service) CurrentTab(ctx context.Context, target wire.Target) (id model.TabID, err error) {
	conns, err := s.registry.Find(ctx, target.Browser)
	for _, c := range conns {
		c.View(func(m *model.Browser) { id = cmp.Or(id, own.Current(m, target.Session)) })
	}
	if id == 0 && err == nil {
		err = model.Errorf(model.TabNotFound, "no tab was named, and the session holds none")
	}
	return id, err
}

// runScript calls run, and returns the popups that the tab opened meanwhile. If the target has a
// session they are its own, as far as its limit goes.
func (s *Service) runScript(ctx context.Context, target wire.Target, tab model.TabID, run func(*script) error) (kept []model.TabID, err error) {
	sc := &script{session: target.Session}
	sc.conn, sc.tab, err = s.registry.FindTab(ctx, target.Browser, tab)
	if err == nil && sc.session != "" {
		_, err = s.TabLimit()
		err = cmp.Or(err, own.CheckName(sc.session))
	}
	if err != nil {
		return nil, err
	}
	s.registry.Do(func(tx *browsers.Tx) { s.state.In(tx).scripts[sc] = true })
	if sc.session != "" {
		s.KeepRunning(ctx, sc.conn, sc.session, sc.tab)
	}
	err = run(sc)
	if sc.session != "" {
		sc.conn.CatchUp(ctx)
	}

	var opened popups
	s.registry.Do(func(tx *browsers.Tx) {
		delete(s.state.In(tx).scripts, sc)
		opened = *sc.popups.In(tx)
	})
	if len(opened.excess) > 0 {
		closed := func(m *model.Browser) bool { return len(m.Lookup(opened.excess)) == 0 }
		_ = sc.conn.AwaitWithin(ctx, page.AnswerTime, closed) // One may be asking the person whether to close.
		err = model.Errorf(model.TabLimitExceeded, "the call ran, but had %s closed: %v",
			model.Count(len(opened.excess), "popup"), opened.refusal)
	}
	if len(opened.kept) > 0 && sc.session != "" {
		s.gather(ctx, sc.conn.Browser, sc.session, opened.kept)
	}
	return opened.kept, err
}
