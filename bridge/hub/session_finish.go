package hub

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// finish ends a session, in one step of the history.
func (s *sessions) finish(r request, req wire.FinishRequest) (own.Report, error) {
	h, name, report := s.hub, req.Session, own.NewReport()
	browsers, err := h.ready(r, req.Browser)
	if err == nil {
		h.locked(func() { _, err = s.finishing(browsers, req) })
	}
	if err == nil && !req.DryRun {
		err = s.callOff(r, browsers, name)
	}
	if err != nil {
		return report, err
	}
	done, err := s.hold(r, name)
	if err != nil {
		return report, err
	}
	defer done()
	ended := map[*browser]model.Turnover{}
	a := &action{kind: sessionKind, dryRun: req.DryRun, unrecorded: req.Unrecorded}
	a.draft = func(browsers []*browser) (parts []*part, err error) {
		hosts, err := s.finishing(browsers, req)
		for _, b := range hosts {
			p := unchanged(b)
			p.Wish = own.Finish(b.mirror, p.base, name, req.Keep, &report)
			parts, ended[b] = append(parts, p), own.Snapshot(b.mirror, name, model.IDs(own.Held(b.mirror, name)))
		}
		a.label = "Finished " + name + ": " + report.String()
		return parts, err
	}
	if _, err = h.perform(r, req.Browser, a); req.DryRun || len(ended) == 0 {
		return report, err
	}
	if err == nil && !a.outcome.Undoable && !req.Unrecorded {
		err = s.recordBare(a, ended)
	}
	h.locked(func() { h.endWatches(name, "its session was finished") })
	for b, turnover := range ended {
		err = errors.Join(err, b.note(func(m *model.Browser) {
			if a.outcome.Undoable {
				turnover.Step, turnover.Ended = a.step.ID, true
				own.Remember(&m.Notes, turnover)
			}
			s.end(m, name, &report, a.outcome.Closed)
		}))
	}
	return report, err
}

// finishing returns the browsers in which a session is to end. The caller holds mu.
func (s *sessions) finishing(browsers []*browser, req wire.FinishRequest) ([]*browser, error) {
	hosts, err := s.hosts(browsers, req.Session)
	for _, id := range req.Keep {
		if err == nil && !slices.ContainsFunc(hosts, func(b *browser) bool { return own.Holds(b.mirror, req.Session, id) }) {
			return nil, model.Errorf(model.NotOwned, "tab %d cannot be kept, because %q does not hold it; nothing was changed", id, req.Session)
		}
	}
	return hosts, err
}

// recordBare gives a finish that changed no tab a step to undo all the same.
func (s *sessions) recordBare(a *action, ended map[*browser]model.Turnover) error {
	a.step = history.Step{ID: s.hub.history.NewID(), Label: a.label, Time: time.Now()}
	for b, turnover := range ended {
		if len(turnover.Claims) > 0 {
			a.step.Parts = append(a.step.Parts, history.Part{Browser: b.id(), Run: b.about.Run})
		}
	}
	if len(a.step.Parts) == 0 {
		return nil
	}
	a.outcome.Undoable = true
	return s.hub.put(&a.step, false)
}

// end takes a finished session out of the notes, unless some of its tabs have
// stayed open. The caller holds mu.
func (s *sessions) end(m *model.Browser, name string, report *own.Report, closed []model.TabID) {
	for _, t := range own.Held(m, name) {
		if i := slices.Index(report.Closed, t.ID); i >= 0 && !slices.Contains(closed, t.ID) {
			report.Closed, report.Failed = slices.Delete(report.Closed, i, i+1), append(report.Failed, t.ID)
		} else {
			delete(m.Notes.Claims, t.ID)
		}
	}
	if len(own.Held(m, name)) == 0 {
		delete(m.Notes.Sessions, name)
	}
}

// rename gives a session another name, and its group too while it is the session's.
func (s *sessions) rename(r request, req wire.RenameRequest) (none wire.None, err error) {
	old, name := req.Session, req.Name
	browsers, err := s.hub.ready(r, req.Browser)
	if err = cmp.Or(own.CheckName(name), err); err != nil {
		return none, err
	}
	done, err := s.hold(r, old)
	if err != nil {
		return none, err
	}
	defer done()
	claimed := false
	s.hub.locked(func() {
		if browsers, err = s.hosts(browsers, old); err != nil || name == old {
			return
		}
		if _, free := s.hosts(s.hub.connected(), name); free == nil || s.busy[name] {
			err = model.Errorf(model.Usage, "the name %q is taken: choose another", name)
		} else if claimed = !req.DryRun; claimed {
			s.busy[name] = true
		}
	})
	if !claimed {
		return none, err
	}
	defer s.hub.locked(func() { delete(s.busy, name) })
	for _, b := range browsers {
		var group model.GroupID
		_, failure := s.arrange(r, b, func(m *model.Browser, p *part) error {
			if g := own.Managed(m, old); g != nil {
				look := g.Look
				look.Title = name
				group, p.Looks[g.ID], p.Label = g.ID, look, "Renamed the session "+old+" to "+name
			}
			return nil
		})
		if failure != nil {
			return none, failure
		}
		err = errors.Join(err, b.note(func(m *model.Browser) {
			m.Notes.NeedSession(old).Group = model.ManagedGroup{}
			own.Rename(&m.Notes, old, name)
			own.Manage(m, name, group)
			s.renamed(old, name, m.Notes.Sessions[name].Agent)
		}))
	}
	return none, err
}

// renamed lets a session's agent and watches follow it to a new name. The caller holds mu.
func (s *sessions) renamed(old, name, agent string) {
	for c := range s.hub.clients {
		if c.agent != nil && c.agent.Session == old && c.agent.ID == agent {
			c.agent.Session = name
		}
	}
	for _, w := range s.hub.watching.watches {
		if w.session == old {
			w.session = name
		}
	}
}
