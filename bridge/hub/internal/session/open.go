package session

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Open opens tabs that are a session's own, as a step of the history.
func (s *Service) Open(r rpc.Request, req wire.DoRequest) (intent.Outcome, error) {
	return s.open(r, req, &act.Action{})
}

// Borrow answers wire.OpBorrow. It is Open without a step.
func (s *Service) Borrow(r rpc.Request, req wire.DoRequest) (intent.Outcome, error) {
	return s.open(r, req, &act.Action{Unrecorded: true})
}

func (s *Service) open(r rpc.Request, req wire.DoRequest, a *act.Action) (intent.Outcome, error) {
	in, name := req.Intent, req.Session
	in.Kind = intent.Open
	limit, err := s.TabLimit()
	if err != nil {
		return intent.Outcome{}, err
	}
	unlock, err := s.lock(r, name)
	if err != nil {
		return intent.Outcome{}, err
	}
	defer unlock()

	var b *browsers.Browser
	var newGroup bool
	a.Kind = act.SessionKind
	a.DryRun = in.DryRun
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*act.Part, error) {
		if hosts, _ := withSession(tx, conns, name); len(hosts) == 1 && in.To == "" && in.Into == "" {
			conns = hosts
		}
		parts, err := act.DraftIntent(tx, conns, in)
		if err != nil {
			return nil, err
		}
		p := parts[0]
		b = p.Conn.Browser
		if err := own.Room(b.Mirror(tx), name, len(in.URLs), limit); err != nil {
			return nil, err
		}
		newGroup, err = draftOpen(b.Mirror(tx), p, name, in)
		p.Each(plan.SetOf(p.Tabs), func(slot *plan.Slot) { slot.Muted = !p.Shows(slot.Tab) })
		return parts, err
	}
	outcome, err := s.actions.Perform(r, cmp.Or(in.Browser, req.Browser), a)
	if len(outcome.Tabs) > 0 && !in.DryRun {
		err = cmp.Or(s.claimOpened(b, name, a, newGroup), err)
	}
	unlock()
	if err != nil {
		return outcome, err
	}
	return outcome, a.AwaitLoad(r, in.WaitLoad)
}

// claimOpened gives a session the tabs that an action has opened, and the group if that is new.
func (s *Service) claimOpened(b *browsers.Browser, name string, a *act.Action, newGroup bool) error {
	return b.EditNotes(func(tx *browsers.Tx, m *model.Browser) {
		for _, t := range m.Lookup(a.Outcome.Tabs) {
			s.claim(tx, b, t.ID, model.Claim{Session: name, AutoMuted: t.MutedInfo.Muted})
			if t.Active {
				own.MakeCurrent(m, name, t.ID)
			}
		}
		if newGroup && len(a.Outcome.Groups) == 1 {
			own.Manage(m, name, a.Outcome.Groups[0])
		}
		if a.Outcome.Undoable {
			change := own.Snapshot(m, name, a.Outcome.Tabs)
			change.Step = a.StepID()
			own.Remember(&m.Notes, change)
		}
	})
}

// draftOpen drafts an Open into a session's group, unless the intent names another
// group or window. It reports whether that group is a new one.
func draftOpen(m *model.Browser, p *act.Part, name string, in intent.Intent) (newGroup bool, err error) {
	switch g := own.Managed(m, name); {
	case in.Into != "":
	case g == nil:
		newGroup = true
		in.Title = &name
	default:
		if w, _ := m.FindWindow(in.To); in.To == "" || w != nil && w.ID == g.WindowID {
			in.To = ""
			in.Into = strconv.Itoa(int(g.ID))
		}
	}
	p.Draft, err = intent.Resolve(m, p.Base, in, time.Now())
	p.Label += " for " + name
	return newGroup, err
}

// addToGroup puts tabs that a session has just got into its group. The caller has
// locked the session.
func (s *Service) addToGroup(ctx context.Context, b *browsers.Browser, name string, tabs []model.TabID) error {
	newGroup := false
	outcome, err := s.arrange(ctx, b, func(_ *browsers.Tx, m *model.Browser, p *act.Part) error {
		g := own.Managed(m, name)
		newGroup = g == nil
		p.Tabs = own.Groupable(m, g, tabs)
		p.Label = "Gathered the tabs of " + name
		own.AddToGroup(&p.Wish, m, name, g, p.Tabs)
		return nil
	})
	if err != nil || !newGroup || len(outcome.Groups) != 1 {
		return err
	}
	return b.EditNotes(func(_ *browsers.Tx, m *model.Browser) { own.Manage(m, name, outcome.Groups[0]) })
}
