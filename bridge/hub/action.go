package hub

import (
	"maps"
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
	// oneBrowser says that the request named its browser.
	oneBrowser bool
	// lends is the one tab that the person has told it to put somewhere, or 0.
	lends model.TabID
	// relabel, if set, says what a part did once that is known. The caller holds mu.
	relabel func(*part) string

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
	// done says that the job ran to its end, and failure is why it did not.
	done    bool
	failure error
	// recorded is the time of its latest checkpoint.
	recorded time.Time
}

// newPart starts a part from how a browser is now. The caller holds mu.
func newPart(b *browser) *part { return &part{browser: b, base: plan.Of(b.mirror)} }

// perform carries out an action in the connected browsers, or the one named.
func (h *Hub) perform(r request, ref string, a *action) (intent.Outcome, error) {
	a.outcome = intent.Outcome{Tabs: []model.TabID{}, Calls: []intent.Call{}}
	// What a cancelled step had already sent must be done and recorded first.
	if err := h.await(r, func() bool { return !h.windingUp() }); err != nil {
		return a.outcome, err
	}
	browsers, err := h.ready(r, ref)
	if err != nil {
		return a.outcome, err
	}
	t := &turn{hub: h, kind: a.kind, lends: a.lends}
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

	h.begin(r, a)
	defer h.locked(func() {
		delete(h.running, a.step.ID)
		h.signal()
	})
	for _, p := range a.parts {
		if err = h.run(r, t, a, p); err != nil {
			break
		}
	}
	if a.relabel != nil && len(a.parts) == 1 && a.parts[0].job != nil {
		h.locked(func() { a.outcome.Label = a.relabel(a.parts[0]) })
		a.step.Label = a.outcome.Label
	}
	h.conclude(a, err)
	h.locked(func() { a.summarize(err) })
	if model.CodeOf(err) == model.NoBrowser && a.outcome.Changed {
		// That code promises that nothing was sent.
		err = model.Errorf(model.BrowserError, "%v", err)
	}
	return a.outcome, err
}

// windingUp reports whether a step has been cancelled and has not ended yet. The
// caller holds mu.
func (h *Hub) windingUp() bool {
	for _, request := range h.running {
		if request.Err() != nil {
			return true
		}
	}
	return false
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
		a.spare(m, p.Spared)
		if p.steps = plan.Make(p.base, p.Wish); len(p.steps)+len(p.Reused) == 0 {
			o.Label = p.Idle
			o.Tabs = append(o.Tabs, p.Tabs...)
			continue
		}
		p.change = plan.Record(m, p.base, p.Wish)
		p.see(m)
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

// spare adds tabs that were left alone to the outcome.
func (a *action) spare(m *model.Browser, spared []intent.Spared) {
	if len(spared) > 0 {
		a.outcome.Spared = append(a.outcome.Spared, spared...)
		a.outcome.Notes = append(a.outcome.Notes, intent.DescribeSpared(m, spared))
	}
}

// see notes how the tabs are whose pages the part will end, so that the job can
// spare those that change meanwhile. Where nobody was shown a tab, its address
// played no part in the decision.
func (p *part) see(m *model.Browser) {
	shown := p.Seen
	p.Seen = map[model.TabID]model.Seen{}
	for _, id := range slices.Concat(p.Close, p.Sleep, p.Reload, slices.Collect(maps.Keys(p.Revisit))) {
		if t := m.Tab(id); t != nil {
			p.Seen[id] = model.Seen{URL: shown[t.ID].URL, Protection: t.Protection()}
		}
	}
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
	o.Shown = maps.Collect(maps.All(o.Shown))
	blind := false
	for id := range p.Seen {
		o.Shown[id] = m.Tab(id).Seen()
		blind = blind || !m.SeesTyping && !m.Tab(id).Asleep()
	}
	if blind {
		o.Notes = append(o.Notes, intent.BlindNote)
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
		if t.begin(p.browser); !a.unrecorded {
			t.closing = plan.SetOf(p.Close)
		}
	})
	t.Idle(false)
	defer t.Idle(true)
	p.job = &runner.Job{
		Browser: p.browser, Turn: t, Base: p.base, Want: p.Wish, Seen: p.Seen, Step: a.step.ID,
		Progress:    func(report intent.Progress) { r.progress(report) },
		Opened:      func() { h.checkpoint(a, p) },
		BeforeClose: func() error { return h.beforeClose(a, p) },
	}
	p.failure = p.job.Run(r)
	p.done = p.failure == nil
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
		a.spare(m, p.job.Spared)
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
			if id > 0 && (m.Tab(id) == nil || p.failure == nil) && !p.spared(id) {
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

// spared reports whether the job left a tab alone at the last moment. The caller holds mu.
func (p *part) spared(id model.TabID) bool {
	m := p.browser.mirror
	return slices.ContainsFunc(p.job.Spared, func(s intent.Spared) bool { return m.Follow(s.Tab) == m.Follow(id) })
}
