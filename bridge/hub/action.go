package hub

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// action is the one way in which the hub changes tabs: draft, plan, record for
// undo, call, and check against the mirror.
type action struct {
	kind   intent.Kind
	dryRun bool
	// unrecorded keeps it out of the history.
	unrecorded bool
	// draft says what is wanted of which browsers. It runs with the turn and mu
	// held. The parts run in order, and the first to fail stops the rest.
	draft func([]*browser) ([]*part, error)
	// label, if set by then, replaces the parts' labels.
	label string
	// reverses is the history step that an undo or redo takes back.
	reverses *history.Step

	parts   []*part
	step    history.Step
	outcome intent.Outcome
}

// part is an action's work in one browser.
type part struct {
	intent.Draft
	browser *browser
	// base is the arrangement that the draft was made from.
	base   plan.Arrangement
	steps  []plan.Step
	change plan.Change
	job    *runner.Job
	// failure is why the job ended early.
	failure error
	// recorded is the time of its latest checkpoint.
	recorded time.Time
}

// newPart starts a part from how a browser is now. The caller holds mu.
func newPart(b *browser) *part { return &part{browser: b, base: plan.Of(b.mirror)} }

// perform carries out an action in the connected browsers, or the one named.
func (h *Hub) perform(r request, ref string, a *action) (intent.Outcome, error) {
	a.outcome = intent.Outcome{Tabs: []model.TabID{}, Calls: []intent.Call{}}
	browsers, err := h.ready(r, ref)
	if err != nil {
		return a.outcome, err
	}
	t := &turn{hub: h, kind: a.kind}
	if err := t.Take(r); err != nil {
		return a.outcome, err
	}
	defer t.Release()
	for _, b := range browsers {
		b.settle(r)
	}
	h.locked(func() { err = a.prepare(browsers) })
	if err != nil || a.dryRun || !a.outcome.Changed && a.reverses == nil {
		return a.outcome, err
	}

	h.begin(a)
	defer h.locked(func() { delete(h.running, a.step.ID) })
	for _, p := range a.parts {
		if err = h.run(r, t, a, p); err != nil {
			break
		}
	}
	h.conclude(a, err)
	h.locked(func() { a.summarize(err) })
	if model.CodeOf(err) == model.NoBrowser && a.outcome.Changed {
		// That code promises that nothing was sent.
		err = model.Errorf(model.BrowserError, "%v", err)
	}
	return a.outcome, err
}

// prepare drafts and plans. The caller holds mu.
func (a *action) prepare(browsers []*browser) error {
	drafts, err := a.draft(browsers)
	if err != nil {
		return err
	}
	o := &a.outcome
	var labels []string
	for _, p := range drafts {
		m := p.browser.mirror
		p.Wish = p.Complete(p.base)
		o.Notes = append(o.Notes, p.Notes...)
		if p.steps = plan.Make(p.base, p.Wish); len(p.steps) == 0 {
			o.Label = p.Idle
			o.Tabs = append(o.Tabs, p.Tabs...)
			continue
		}
		p.change = plan.Record(m, p.base, p.Wish)
		a.parts, labels, o.Changed = append(a.parts, p), append(labels, p.Label), true
		a.foresee(m, p)
	}
	if o.Changed {
		o.Label = strings.Join(labels, "; ")
	}
	if a.label != "" && (o.Changed || a.reverses != nil) {
		o.Label = a.label
	}
	return nil
}

// foresee notes what the person should know before a part runs.
func (a *action) foresee(m *model.Browser, p *part) {
	o := &a.outcome
	o.Quits = o.Quits || len(p.change.Closed) > 0 && len(p.change.Closed) == m.TabCount() && len(p.change.Opened) == 0
	var ended []string
	for id := range p.change.Before.Looks {
		if _, stays := p.change.After.Looks[id]; stays {
			continue
		}
		if g := m.Groups[id]; g.Shared {
			o.EndsShared = append(o.EndsShared, g.Label())
		} else if g.Title != "" && !a.unrecorded && a.reverses == nil && a.kind != intent.Nudge {
			ended = append(ended, g.Label())
		}
	}
	if slices.Sort(ended); len(ended) > 3 {
		ended = []string{model.Count(len(ended), "group")}
	}
	if len(ended) > 0 {
		o.Notes = append(o.Notes, "This ends "+strings.Join(ended, ", ")+", and any copy that Chrome had saved")
	}
	if !a.dryRun {
		return
	}
	for _, s := range p.steps {
		o.Calls = append(o.Calls, runner.Describe(m, p.Wish, s))
	}
	o.Tabs = append(o.Tabs, slices.DeleteFunc(slices.Clone(p.Tabs), func(id model.TabID) bool { return id < 0 })...)
	o.Closed = append(o.Closed, slices.DeleteFunc(slices.Clone(p.Close), func(id model.TabID) bool { return id < 0 })...)
}

func (h *Hub) run(r request, t *turn, a *action, p *part) error {
	if err := t.Take(r); err != nil {
		return err
	}
	h.locked(func() {
		if t.on, t.closing = p.browser, nil; !a.unrecorded {
			t.closing = plan.SetOf(p.Close)
		}
	})
	t.Idle(false)
	defer t.Idle(true)
	p.job = &runner.Job{
		Browser: p.browser, Turn: t, Base: p.base, Want: p.Wish,
		Progress:    func(report intent.Progress) { r.progress(report) },
		Opened:      func() { h.checkpoint(a, p) },
		BeforeClose: func() error { return h.beforeClose(a, p) },
	}
	p.failure = p.job.Run(r)
	return p.failure
}

// summarize fills in the outcome from the mirror, and tells every client. The
// caller holds mu.
func (a *action) summarize(failure error) {
	o := &a.outcome
	for _, p := range a.parts {
		if p.job == nil {
			continue
		}
		m := p.browser.mirror
		o.Calls, o.Notes = append(o.Calls, p.job.Calls...), append(o.Notes, p.job.Notes...)
		seen := map[model.GroupID]bool{model.NoGroup: true}
		for _, id := range p.job.IDs.In(m).Tabs(p.Tabs) {
			if id > 0 {
				o.Tabs = append(o.Tabs, id)
			}
			if t := m.Tab(id); t != nil && !seen[t.GroupID] {
				seen[t.GroupID], o.Groups = true, append(o.Groups, t.GroupID)
			}
		}
		for _, id := range p.Close {
			if id > 0 && (m.Tab(id) == nil || p.failure == nil) {
				o.Closed = append(o.Closed, id)
			}
		}
	}
	if failure != nil {
		o.Changed = slices.ContainsFunc(o.Calls, func(c intent.Call) bool { return c.Error == "" })
		o.Label = "Not finished: " + o.Label
	}
	if len(a.parts) > 0 {
		e := model.NewEvent(model.Acted, o)
		e.Time, e.By = time.Now().UnixMilli(), string(a.kind)
		a.parts[0].browser.publish(e)
	}
}
