package act

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Part is an action's work in one browser.
type Part struct {
	intent.Draft
	Conn *browsers.Conn
	// Base is the arrangement that the draft is made from.
	Base plan.Arrangement

	steps  []plan.Step
	change plan.Change
	// job is nil until the part starts.
	job *runner.Job
	// done says that the job ran to its end, and failure is why it did not.
	done    bool
	failure error
	// checkpointed is when the tabs that it has opened were last recorded.
	checkpointed time.Time
}

// NewPart starts a part from how a browser is now. Its draft is still to be set.
func NewPart(tx *browsers.Tx, c *browsers.Conn) *Part {
	return &Part{Conn: c, Base: plan.Of(c.Mirror(tx))}
}

// Unchanged returns a part whose draft changes nothing, for the caller to edit.
func Unchanged(tx *browsers.Tx, c *browsers.Conn) *Part {
	p := NewPart(tx, c)
	p.Wish = plan.From(p.Base)
	return p
}

// plan works out the part's steps and its record, and reports whether it has anything to do.
func (p *Part) plan(m *model.Browser) bool {
	p.Wish = p.Complete(p.Base)
	p.steps = plan.Make(p.Base, p.Wish)
	if len(p.steps)+len(p.Reused) == 0 {
		return false
	}
	p.change = plan.Record(m, p.Base, p.Wish)

	// The job spares a tab that changes from how it is now. Its address counts only
	// if the person was shown it.
	shown := p.Seen
	p.Seen = map[model.TabID]model.Seen{}
	for _, id := range slices.Concat(p.Close, p.Sleep, p.Reload, slices.Collect(maps.Keys(p.Revisit))) {
		if t := m.Tab(id); t != nil {
			p.Seen[id] = model.Seen{URL: shown[t.ID].URL, Protection: t.Protection()}
		}
	}
	return true
}

// spared reports whether the job left a tab alone at the last moment.
func (p *Part) spared(m *model.Browser, id model.TabID) bool {
	return slices.ContainsFunc(p.job.Spared, func(s intent.Spared) bool { return m.Follow(s.Tab) == m.Follow(id) })
}

// actual is the part's change as far as it has got, with the ids that Chrome gave.
func (p *Part) actual(m *model.Browser) plan.Change {
	if p.job == nil {
		return p.change
	}
	change := p.job.IDs.In(m).Change(p.change)
	// Chrome goes on with a close whatever becomes of the job, so its record stands.
	if p.failure != nil && !p.job.CloseSent && !lostTrack(p.failure) {
		return change.CutShort(plan.Of(m))
	}
	change = change.Sparing(func(id model.TabID) bool { return p.spared(m, id) })
	for id, look := range change.After.Looks {
		if g := m.Groups[id]; g != nil {
			look.Collapsed = g.Collapsed
			change.After.Looks[id] = look
		}
	}
	return change
}

// lostTrack reports whether the mirror may not show how far a failed job got.
func lostTrack(failure error) bool {
	return model.CodeOf(failure) == model.OutcomeUnknown || errors.Is(failure, runner.ErrGone)
}
