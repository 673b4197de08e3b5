package session

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// popupEvent says which page opened a tab, also when that tab is in a popup window.
const popupEvent = "webNavigation.onCreatedNavigationTarget"

// script is one eval or cdp call of a session.
type script struct {
	conn    *browsers.Conn
	session string
	tab     model.TabID
	limit   int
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
	err = s.claimingPopups(r, req.Target, req.Tab, func() (err error) {
		value, err = s.pages.Eval(r, req)
		return err
	})
	return value, err
}

// CDP answers wire.OpCDP, as Eval does its op.
func (s *Service) CDP(r rpc.Request, req wire.CDPRequest) (result json.RawMessage, err error) {
	err = s.claimingPopups(r, req.Target, req.Tab, func() (err error) {
		result, err = s.pages.CDP(r, req)
		return err
	})
	return result, err
}

// claimingPopups calls run. If the target has a session, the popups that the tab opens
// meanwhile are that session's own, as far as its limit goes.
func (s *Service) claimingPopups(ctx context.Context, target wire.Target, tab model.TabID, run func() error) (err error) {
	if target.Session == "" {
		return run()
	}
	sc := &script{session: target.Session}
	sc.limit, err = s.TabLimit()
	if err != nil {
		return err
	}
	sc.conn, sc.tab, err = s.registry.FindTab(ctx, target.Browser, tab)
	if err := cmp.Or(own.CheckName(sc.session), err); err != nil {
		return err
	}
	s.registry.Do(func(tx *browsers.Tx) { s.state.In(tx).scripts[sc] = true })
	err = run()
	sc.conn.CatchUp(ctx)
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
	if len(opened.kept) == 0 {
		return err
	}
	if unlock, cancelled := s.lock(ctx, sc.session); cancelled == nil {
		defer unlock()
		_ = s.addToGroup(ctx, sc.conn.Browser, sc.session, opened.kept) // They are the session's wherever they stand.
	}
	return err
}

// popupOpened takes a popupEvent.
func (s *Service) popupOpened(tx *browsers.Tx, c *browsers.Conn, e wire.NativeEvent) {
	var popup struct{ SourceTabID, TabID model.TabID }
	if !c.Live(tx) || (model.Event{Args: e.Args}).Decode(&popup) != nil {
		return
	}
	m, state := c.Mirror(tx), s.state.In(tx)
	if source := m.Tab(popup.SourceTabID); source != nil {
		// Chrome puts a popup in its opener's group, so a page could otherwise lend its
		// session a tab on any site that it likes.
		s.ignoreInGroup(tx, c.Browser, source.GroupID, popup.TabID)
	}
	for sc := range state.scripts {
		opened := sc.popups.In(tx)
		sources := slices.Concat([]model.TabID{sc.tab}, opened.kept, opened.excess)
		if sc.conn != c || !slices.Contains(sources, popup.SourceTabID) {
			continue
		}
		_, owned := m.Notes.Claims[popup.TabID]
		if err := own.Room(m, sc.session, 1, sc.limit); err != nil && !owned {
			opened.excess = append(opened.excess, popup.TabID)
			opened.refusal = err
			c.Send("tabs.remove", popup.TabID).Abandon()
			continue
		}
		opened.kept = append(opened.kept, popup.TabID)
		s.claim(tx, c.Browser, popup.TabID, model.Claim{Session: sc.session})
		c.Browser.NotesChanged(tx)
	}
}
