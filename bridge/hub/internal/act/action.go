package act

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// Action is one change to tabs, in one browser or several.
type Action struct {
	Kind   intent.Kind
	DryRun bool
	// Unrecorded keeps it out of the history.
	Unrecorded bool
	// SearchesText has the pages that are awake read again first.
	SearchesText bool
	// Draft says what is wanted of which browsers. It runs with the write lock held.
	// The parts are carried out in order, and the first to fail stops the rest.
	Draft func(*browsers.Tx, []*browsers.Conn) ([]*Part, error)
	// Label, if set by then, replaces the parts' labels.
	Label string

	// Perform sets the rest.

	Outcome intent.Outcome
	// Reverses is the history step that an undo or a redo takes back, or nil.
	Reverses *history.Step

	// target is the one tab that the person has told it to move into a group, or 0.
	target model.TabID
	// who is the model.Event.Who of its events.
	who string
	// relabel, if set, says what the only part did once that is known.
	relabel func(*browsers.Tx, *Part) string
	parts   []*Part
	step    history.Step
}

// StepID is the id of the action's step in the history, or 0.
func (a *Action) StepID() int { return a.step.ID }

// Perform carries out an action in the connected browsers, or in the one that ref names.
func (s *Service) Perform(r rpc.Request, ref string, a *Action) (intent.Outcome, error) {
	a.Outcome = intent.NewOutcome("")
	err := s.perform(r, ref, a)
	if model.CodeOf(err) == model.NoBrowser && a.Outcome.Changed {
		// That code promises that nothing was sent.
		err = model.Errorf(model.BrowserError, "%v", err)
	}
	return a.Outcome, err
}

func (s *Service) perform(r rpc.Request, ref string, a *Action) error {
	// What a cancelled step had already sent must be done and recorded first.
	if err := s.registry.Await(r, s.noneCancelled); err != nil {
		return err
	}
	conns, err := s.registry.Find(r, ref)
	if err != nil {
		return err
	}
	if a.SearchesText {
		s.texts.RefreshAll(r, conns)
	}
	lock := &writeLock{service: s}
	if err := lock.Take(r); err != nil {
		return err
	}
	defer lock.Release()
	for _, c := range conns {
		c.Settle(r)
	}
	err = s.registry.Try(func(tx *browsers.Tx) error {
		a.who = who(tx, conns, r, a.Kind)
		return a.Plan(tx, conns)
	})
	if err != nil || a.DryRun {
		return err
	}
	// Even an action that changes nothing says what the person wants.
	defer s.registry.Do(func(tx *browsers.Tx) { s.OnDone(tx, a) })
	if !a.Outcome.Changed && a.Reverses == nil {
		return nil
	}

	s.recordStart(r, a)
	defer s.registry.Do(func(tx *browsers.Tx) {
		delete(s.state.In(tx).running, a.step.ID)
		tx.Notify()
	})
	for _, p := range a.parts {
		if err = s.run(r, lock, a, p); err != nil {
			break
		}
	}
	if a.relabel != nil && a.parts[0].job != nil {
		s.registry.Do(func(tx *browsers.Tx) { a.Outcome.Label = a.relabel(tx, a.parts[0]) })
		a.step.Label = a.Outcome.Label
	}
	s.recordEnd(a, err)
	if a.Outcome.Undoable {
		a.Outcome.Step = a.step.ID
	}
	s.registry.Do(func(tx *browsers.Tx) { a.summarize(tx, err) })
	return err
}

// noneCancelled reports whether every step that was cancelled has ended.
func (s *Service) noneCancelled(tx *browsers.Tx) bool {
	for _, request := range s.state.In(tx).running {
		if request.Err() != nil {
			return false
		}
	}
	return true
}

// Plan drafts and plans the action, and fills in as much of its outcome as is known.
// Perform calls it; by itself it tells what an action would do.
func (a *Action) Plan(tx *browsers.Tx, conns []*browsers.Conn) error {
	drafts, err := a.Draft(tx, conns)
	if err != nil {
		return err
	}
	o := &a.Outcome
	var labels []string
	for _, p := range drafts {
		m := p.Conn.Mirror(tx)
		o.Notes = append(o.Notes, p.Notes...)
		o.AddSpared(m, p.Spared)
		o.Unsearched += p.Unsearched
		if !p.plan(m) {
			o.Label = p.Idle
			o.Tabs = append(o.Tabs, p.Tabs...)
			continue
		}
		a.parts = append(a.parts, p)
		labels = append(labels, p.Label)
		o.Changed = true
		a.warn(m, p)
		if a.DryRun {
			a.describe(m, p)
		}
	}
	if o.Unsearched > 0 {
		o.Notes = append(o.Notes, query.DescribeUnsearched(o.Unsearched))
	}
	if o.Changed {
		o.Label = strings.Join(labels, "; ")
	}
	if a.Label != "" && (o.Changed || a.Reverses != nil) {
		o.Label = a.Label
	}
	return nil
}

func (s *Service) run(r rpc.Request, lock *writeLock, a *Action, p *Part) error {
	if err := lock.Take(r); err != nil {
		return err
	}
	s.texts.AwaitReads(r, p.Conn, slices.Concat(p.Close, p.Sleep))
	t := newTracker(lock, a, p)
	t.Idle(false)
	defer t.Idle(true)
	p.job = &runner.Job{
		Browser:     p.Conn,
		Turn:        t,
		Base:        p.Base,
		Want:        p.Wish,
		Seen:        p.Seen,
		Step:        a.step.ID,
		Progress:    func(report intent.Progress) { r.Progress(report) },
		Opened:      func() { s.checkpoint(a, p) },
		BeforeClose: func() error { return s.recordClose(a, p) },
	}
	p.failure = p.job.Run(r)
	p.done = p.failure == nil
	return p.failure
}
