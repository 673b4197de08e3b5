package hub

import (
	"cmp"
	"strconv"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// do is the hub's do, with what an intent means to sessions.
func (s *sessions) do(r request, req wire.DoRequest) (intent.Outcome, error) {
	if req.Session != "" && req.Intent.Kind == intent.Open {
		return s.open(r, req, true)
	}
	a := s.hub.actionFor(req.Intent)
	outcome, err := s.hub.carryOut(r, req, a)
	if !a.dryRun {
		s.follow(a)
	}
	return outcome, err
}

// follow notes what someone else's action means to sessions, where no event says it.
func (s *sessions) follow(a *action) {
	s.hub.locked(func() {
		for _, b := range s.hub.connected() {
			m := b.mirror
			if len(m.Notes.Sessions)+len(m.Notes.Turnovers) == 0 {
				continue
			}
			switch {
			case a.reverses != nil && a.outcome.Undoable:
				own.Reverse(m, a.reverses.ID, !a.reverses.Undone, s.hub.history.IDs(m.Run).In(m))
				s.attend()
			case a.kind == intent.Mute:
				for _, id := range a.outcome.Tabs {
					own.Unhush(m, id)
				}
			case (a.kind == intent.Move || a.kind == intent.Nudge) && a.outcome.Changed:
				// The plan may have moved the group's neighbours instead of the group.
				own.Moved(m, a.outcome.Tabs)
			default:
				continue
			}
			s.changed(b)
		}
	})
}

// open opens tabs that are a session's own.
func (s *sessions) open(r request, req wire.DoRequest, recorded bool) (intent.Outcome, error) {
	in, name := req.Intent, req.Session
	in.Kind = intent.Open
	limit, err := s.limit()
	if err != nil {
		return intent.Outcome{}, err
	}
	done, err := s.hold(r, name)
	if err != nil {
		return intent.Outcome{}, err
	}
	done = sync.OnceFunc(done)
	defer done()
	var opening *part
	var founds bool
	a := &action{kind: sessionKind, dryRun: in.DryRun, unrecorded: !recorded}
	a.draft = func(browsers []*browser) ([]*part, error) {
		if hosts, _ := s.hosts(browsers, name); len(hosts) == 1 && in.To == "" && in.Into == "" {
			browsers = hosts
		}
		parts, err := draftIntent(browsers, in)
		if err != nil {
			return nil, err
		}
		opening = parts[0]
		m := opening.browser.mirror
		if err := own.Room(m, name, len(in.URLs), limit); err != nil {
			return nil, err
		}
		if founds, err = opening.intoSession(name, in); err != nil {
			return nil, err
		}
		opening.Each(plan.SetOf(opening.Tabs), func(slot *plan.Slot) { slot.Muted = !opening.Shows(slot.Tab) })
		return parts, nil
	}
	outcome, err := s.hub.perform(r, cmp.Or(in.Browser, req.Browser), a)
	if len(outcome.Tabs) > 0 && !in.DryRun {
		err = cmp.Or(opening.browser.note(func(m *model.Browser) {
			for _, id := range outcome.Tabs {
				t := m.Tab(id)
				s.claim(opening.browser, id, model.Claim{Session: name, Hushed: t != nil && t.MutedInfo.Muted})
			}
			if founds && len(outcome.Groups) == 1 {
				own.Manage(m, name, outcome.Groups[0])
			}
			if outcome.Undoable {
				turnover := own.Snapshot(m, name, outcome.Tabs)
				turnover.Step = a.step.ID
				own.Remember(&m.Notes, turnover)
			}
		}), err)
	}
	done()
	if err == nil {
		err = a.awaitLoad(r, in.WaitLoad)
	}
	return outcome, err
}

// intoSession drafts an Open into a session's group, unless the intent names
// another group or window. It reports whether that group is a new one.
func (p *part) intoSession(name string, in intent.Intent) (founds bool, err error) {
	m := p.browser.mirror
	if g := own.Managed(m, name); in.Into == "" && g == nil {
		founds, in.Title = true, &name
	} else if in.Into == "" {
		if w, _ := m.FindWindow(in.To); in.To == "" || w != nil && w.ID == g.WindowID {
			in.To, in.Into = "", strconv.Itoa(int(g.ID))
		}
	}
	p.Draft, err = intent.Resolve(m, p.base, in, time.Now())
	p.Label += " for " + name
	return founds, err
}

// gather puts tabs that a session has just got into its group. The caller holds the session.
func (s *sessions) gather(r request, b *browser, name string, tabs []model.TabID) error {
	founds := false
	outcome, err := s.arrange(r, b, func(m *model.Browser, p *part) error {
		g := own.Managed(m, name)
		founds, p.Tabs, p.Label = g == nil, own.Gatherable(m, g, tabs), "Gathered the tabs of "+name
		own.Gather(&p.Wish, m, name, g, p.Tabs)
		return nil
	})
	if err == nil && founds && len(outcome.Groups) == 1 {
		return b.note(func(m *model.Browser) { own.Manage(m, name, outcome.Groups[0]) })
	}
	return err
}
