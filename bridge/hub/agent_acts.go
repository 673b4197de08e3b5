package hub

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// act does one thing for the agent, and answers with its tabs.
func (a *agent) act(r request, act wire.Act) (view wire.AgentView, err error) {
	s := a.sessions
	b, target, err := a.enter(r)
	if err != nil {
		return view, err
	}
	switch view.Tab = act.Tab; act.Verb {
	case wire.ListTabs, wire.HeldTabs:
	case wire.OpenTab:
		view.Tab, err = a.open(r, b, target, act)
	case wire.SwitchTab:
		err = a.change(r, b, intent.Focus, act.Tab)
	case wire.CloseTab:
		err = a.change(r, b, intent.Close, act.Tab)
	case wire.RequestTab:
		// How the adoption stands names the person's tabs, so the agent is not told.
		view.Tab, err = s.guide(r, wire.GuideRequest{Target: target, Reason: act.Text}, "the agent “"+target.Session+"”", func(model.Adoption) {})
	case wire.ReleaseTab:
		if b.View(func(m *model.Browser) { _, err = a.held(m, act.Tab) }); err == nil {
			_, err = s.release(r, wire.TabsRequest{Target: target, Tabs: []model.TabID{act.Tab}})
		}
	case wire.NameSession:
		if err = model.Errorf(model.Usage, "the name %q is the person's: choose another", act.Text); act.Text != model.DefaultSession {
			_, err = s.rename(r, wire.RenameRequest{Target: target, Name: act.Text})
		}
	case wire.FinishWork:
		view.Report = new(own.Report)
		*view.Report, err = s.finish(r, wire.FinishRequest{Target: target, Finish: wire.Finish{Keep: act.Keep}})
	case wire.Arrange:
		view.Outcome, err = a.organize(r, target, act.Intent)
	default:
		err = model.Errorf(model.Usage, "an agent cannot %.40q", act.Verb)
	}
	s.hub.locked(func() { a.view(b.latest().mirror, &view, act.Verb == wire.ListTabs) })
	return view, a.vague(err)
}

// vague hides how far a plan got, which names the tabs around the agent's own.
func (a *agent) vague(err error) error {
	code := model.CodeOf(err)
	words, planned := map[model.Code]string{
		model.BrowserError:   "the browser did not do all of that, or a page did not load in time: list_tabs shows how things stand",
		model.OutcomeUnknown: "the browser did not answer, and may be waiting for the person: list_tabs shows how things stand",
		model.NoBrowser:      "the browser has disconnected",
		model.Cancelled:      "it was cancelled, by the person or by the caller",
	}[code]
	if planned && a.Level == wire.OwnTabs {
		return model.Errorf(code, "%s", words)
	}
	return err
}

func (a *agent) open(r request, b *browser, target wire.Target, act wire.Act) (model.TabID, error) {
	address, err := model.ParseAddress(cmp.Or(act.URL, "about:blank"))
	if err == nil && address != "about:blank" {
		err = a.permit(r, b, address)
	}
	if err != nil {
		return 0, err
	}
	// The person may have renamed the session while it asked them.
	a.sessions.hub.locked(func() { target.Session = a.Session })
	in := intent.Intent{URLs: []string{address}, Background: !act.Activate, WaitLoad: act.Wait}
	outcome, err := a.sessions.open(r, wire.DoRequest{Target: target, Intent: in}, false)
	if len(outcome.Tabs) == 0 {
		return 0, err
	}
	return outcome.Tabs[0], err
}

// permit returns once the agent may open an address, asking the person if need be.
func (a *agent) permit(r request, b *browser, address string) error {
	s, name, allowed, denied := a.sessions, "", false, false
	limit, err := s.limit()
	look := func() {
		m := b.latest().mirror
		name, allowed, denied = a.Session, a.allowed(m, address), a.denied[model.Host(address)]
		err = cmp.Or(err, own.Room(m, name, 1, limit))
	}
	if s.hub.locked(look); allowed || err != nil {
		return err
	}
	// The person must be shown the very host that Chrome will go to.
	if site, _ := own.ParseSite(model.Host(address)); !model.Web(address) || site != model.Host(address) || strings.HasPrefix(site, "*") {
		return model.Errorf(model.SiteNotAllowed, "this agent may open only http(s) pages, with the host in ASCII")
	}
	select {
	case a.asking <- struct{}{}:
		defer func() { <-a.asking }()
	case <-r.Done():
		return r.Err()
	}
	if s.hub.locked(look); !allowed && !denied && err == nil {
		allowed, err = s.ask(r, b, name, address)
	}
	if allowed || err != nil {
		return err
	}
	s.hub.locked(func() { a.denied[model.Host(address)] = true })
	return model.Errorf(model.SiteNotAllowed, "the person has not allowed this session to use %s", model.Host(address))
}

// change shows or closes one of the agent's tabs.
func (a *agent) change(r request, b *browser, kind intent.Kind, id model.TabID) error {
	act := &action{kind: sessionKind, unrecorded: kind == intent.Focus}
	act.draft = func(browsers []*browser) ([]*part, error) {
		p := unchanged(browsers[0])
		m := p.browser.mirror
		t, err := a.held(m, id)
		if err != nil {
			return nil, err
		}
		if kind == intent.Close && m.Notes.Claims[t.ID].Adopted {
			return nil, model.Errorf(model.NotOwned, "tab %d is the person's and only lent, so it cannot be closed: release_tab gives it back", id)
		}
		if kind == intent.Close && t.Edited {
			return nil, model.Errorf(model.TabEdited, "the person has typed into tab %d, so it cannot be closed: release_tab leaves it to them", id)
		}
		if p.Draft, err = intent.Resolve(m, p.base, intent.Intent{Kind: kind, Tabs: []model.TabID{id}}, time.Now()); kind == intent.Focus {
			// The person may be typing in another program.
			p.Raise, m.Notes.NeedSession(a.Session).Current = 0, t.ID
			a.sessions.changed(p.browser)
		}
		p.Label += " for " + a.Session
		return []*part{p}, err
	}
	_, err := a.sessions.hub.perform(r, b.id(), act)
	return err
}

// arranging lists the intents that open, close and load nothing.
var arranging = []intent.Kind{
	intent.Group, intent.Ungroup, intent.Set, intent.Move, intent.Merge, intent.Pin, intent.Unpin,
	intent.Mute, intent.Unmute, intent.Sort, intent.GroupBySite, intent.Undo,
}

// organize arranges any tabs, or undoes the agent's own latest arranging.
func (a *agent) organize(r request, target wire.Target, in intent.Intent) (outcome *intent.Outcome, err error) {
	s := a.sessions
	if a.Level == wire.OwnTabs {
		return nil, model.Errorf(model.NotOwned, "this agent has not been allowed to organize tabs")
	}
	if !slices.Contains(arranging, in.Kind) {
		return nil, model.Errorf(model.Usage, "%.40q is not a way of arranging tabs: they are %v", in.Kind, arranging)
	}
	s.hub.locked(func() {
		// Putting a tab in a waiting group would be lending it.
		if s.organizing++; len(s.guides) > 0 {
			err = model.Errorf(model.Failed, "the person is being asked for a tab: organize when they have answered")
		}
	})
	defer s.hub.locked(func() { s.organizing--; s.hub.signal() })
	if err != nil {
		return nil, err
	}
	act := s.hub.actionFor(in)
	act.oneBrowser, act.lends = true, 0
	draft := act.draft
	if a.Level != wire.All && in.Kind != intent.Undo {
		draft = func(browsers []*browser) ([]*part, error) { return draftInPublic(browsers[0], in) }
	}
	act.draft = func(browsers []*browser) ([]*part, error) {
		trial := &action{kind: in.Kind, draft: draft}
		if err := trial.prepare(browsers); err != nil {
			return nil, err
		}
		if act.reverses != nil && !a.steps[act.reverses.ID] {
			return nil, model.Errorf(model.NotOwned, "the latest change was not this agent's organizing, so only the person can undo it")
		}
		if shared := trial.outcome.EndsShared; len(shared) > 0 {
			return nil, model.Errorf(model.NotOwned, "that would end a group that is shared with others (%s), which cannot be undone, so only the person can do it", strings.Join(shared, ", "))
		}
		return draft(browsers)
	}
	if _, err = s.hub.perform(r, target.Browser, act); !in.DryRun {
		s.follow(act)
	}
	s.hub.locked(func() { a.steps[act.step.ID] = act.outcome.Undoable })
	return &act.outcome, err
}
