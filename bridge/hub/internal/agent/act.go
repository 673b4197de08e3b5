package agent

import (
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// Act answers wire.OpAct. It does one thing for the agent, and answers with its tabs.
func (a *Agent) Act(r rpc.Request, req wire.Act) (view wire.AgentView, err error) {
	b, target, err := a.enter(r)
	if err != nil {
		return view, err
	}
	sessions := a.service.sessions
	view.Tab = req.Tab
	switch req.Verb {
	case wire.HeldTabs:
	case wire.ListTabs:
		return a.list(r, b, req.Text)
	case wire.OpenTab:
		view.Tab, err = a.open(r, b, req)
	case wire.SwitchTab:
		err = a.changeTab(r, b, intent.Focus, req.Tab)
	case wire.CloseTab:
		err = a.changeTab(r, b, intent.Close, req.Tab)
	case wire.RequestTab:
		view.Tab, err = a.requestTab(r, b, target, req.Text)
	case wire.RequestSite:
		err = a.requestSite(r, b, req.URL, req.Text)
	case wire.ReleaseTab:
		err = a.release(r, b, target, req.Tab)
	case wire.NameSession:
		err = a.rename(r, target, req.Text)
	case wire.FinishWork:
		view.Report = new(own.Report)
		*view.Report, err = sessions.Finish(r, wire.FinishRequest{Target: target, Finish: wire.Finish{Keep: req.Keep}})
	case wire.Arrange:
		view.Outcome, err = a.organize(r, b, req.Intent)
	case wire.SuggestGroups:
		view.Suggested, err = a.suggest(r, b, req.Intent)
	default:
		err = model.Errorf(model.Usage, "an agent cannot %.40q", req.Verb)
	}
	a.service.registry.Do(func(tx *browsers.Tx) { a.fillView(tx, b.Mirror(tx), &view) })
	return view, a.redactPlan(err)
}

// planFailures stand in for the errors that say how far a plan got.
var planFailures = map[model.Code]string{
	model.BrowserError:   "the browser did not do all of that, or a page did not load in time: list_tabs shows how things stand",
	model.OutcomeUnknown: "the browser did not answer, and may be waiting for the person: list_tabs shows how things stand",
	model.NoBrowser:      "the browser has disconnected",
	model.Cancelled:      "it was cancelled, by the person or by the caller",
}

// redactPlan hides how far a plan got, which names the tabs around the agent's own.
func (a *Agent) redactPlan(err error) error {
	code := model.CodeOf(err)
	if message, ofPlan := planFailures[code]; ofPlan && a.Level == wire.OwnTabs && !errors.Is(err, errNotLent) {
		return model.Errorf(code, "%s", message)
	}
	return err
}

func (a *Agent) release(r rpc.Request, b *browsers.Browser, target wire.Target, id model.TabID) (err error) {
	a.service.registry.Do(func(tx *browsers.Tx) { _, err = a.heldTab(tx, b.Mirror(tx), id) })
	if err == nil {
		_, err = a.service.sessions.Release(r, wire.TabsRequest{Target: target, Tabs: []model.TabID{id}})
	}
	return err
}

func (a *Agent) rename(r rpc.Request, target wire.Target, name string) error {
	if name == model.DefaultSession {
		return model.Errorf(model.Usage, "the name %q is the person's: choose another", name)
	}
	_, err := a.service.sessions.Rename(r, wire.RenameRequest{Target: target, Name: name})
	return err
}

// changeTab shows or closes one of the agent's tabs.
func (a *Agent) changeTab(r rpc.Request, b *browsers.Browser, kind intent.Kind, id model.TabID) error {
	action := &act.Action{Kind: act.SessionKind, Unrecorded: kind == intent.Focus}
	action.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*act.Part, error) {
		c, name := conns[0], a.state.In(tx).session
		m := c.Mirror(tx)
		t, err := a.heldTab(tx, m, id)
		switch {
		case err != nil:
			return nil, err
		case kind == intent.Close && m.Notes.Claims[t.ID].Adopted:
			return nil, model.Errorf(model.NotOwned,
				"tab %d is the person's and only lent, so it cannot be closed: release_tab gives it back", id)
		case kind == intent.Close && t.Edited:
			return nil, model.Errorf(model.TabEdited,
				"the person has typed into tab %d, so it cannot be closed: release_tab leaves it to them", id)
		}
		p := act.NewPart(tx, c)
		p.Draft, err = intent.Resolve(m, p.Base, intent.Intent{Kind: kind, Tabs: []model.TabID{id}}, time.Now())
		p.Label += " for " + name
		if kind == intent.Focus {
			p.Raise = 0 // The person may be typing in another program.
			own.MakeCurrent(m, name, t.ID)
			c.Browser.NotesChanged(tx)
		}
		return []*act.Part{p}, err
	}
	if kind == intent.Close {
		defer a.service.sessions.LetLeave(r, b, func(tx *browsers.Tx, tab model.TabID, claim model.Claim) bool {
			return tab == id && claim.Session == a.state.In(tx).session
		})()
	}
	_, err := a.service.actions.Perform(r, b.ID, action)
	return err
}
