package hub

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// begin records an action before its first call, so that it can be undone even
// if the hub dies halfway.
func (h *Hub) begin(r request, a *action) {
	switch {
	case a.reverses != nil:
		// The history gets this flipped step only once the closed tabs are open again.
		a.step = *a.reverses
		a.step.Undone = !a.step.Undone
	case a.unrecorded || !slices.ContainsFunc(a.parts, func(p *part) bool { return !p.change.Empty() }):
		a.unrecorded = true
		return
	default:
		a.step = history.Step{ID: h.history.NewID(), Label: a.outcome.Label, Time: time.Now()}
	}
	h.locked(func() { h.running[a.step.ID] = r })
	// After a failure of either write, conclude tries again, and reports.
	if a.reverses != nil {
		interrupted := *a.reverses
		interrupted.Unfinished = true
		_ = h.put(&interrupted, false)
	} else if steps := a.parts[0].steps; len(steps) == 0 || steps[0].Op != plan.Close {
		_ = h.record(a, true, false)
	}
}

// record puts the action in the history as far as it has got.
func (h *Hub) record(a *action, unfinished, durable bool) error {
	if a.unrecorded {
		return nil
	}
	a.step.Parts, a.step.Unfinished = nil, unfinished
	a.step.Unsent = a.kind == intent.Send && !a.ended()
	h.locked(func() {
		for i, p := range a.parts {
			if m := p.browser.mirror; i == 0 || p.job != nil {
				a.step.Parts = append(a.step.Parts, history.Part{Browser: m.ID, Run: m.Run, Change: p.actual()})
			}
		}
	})
	return h.put(&a.step, durable)
}

// ended reports whether every part has run to its end.
func (a *action) ended() bool {
	return !slices.ContainsFunc(a.parts, func(p *part) bool { return !p.done })
}

// onlyCloseFailed reports whether the action got as far as the close of its last part.
func (a *action) onlyCloseFailed() bool {
	last := a.parts[len(a.parts)-1].job
	return last != nil && last.CloseSent
}

// put stores a step, keeping whatever is incognito off the disk.
func (h *Hub) put(step *history.Step, durable bool) error {
	public := *step
	public.Parts = slices.Clone(step.Parts)
	h.locked(func() {
		for i, p := range public.Parts {
			var whole bool
			public.Parts[i].Change, whole = p.Change.Public(h.browsers[p.Browser].mirror)
			step.Secret = step.Secret || !whole
		}
	})
	if step.Secret {
		public.Label = "Changed tabs"
	}
	return h.history.Put(*step, public, durable)
}

// checkpointTime is how often the ids of a large opening are recorded.
const checkpointTime = 500 * time.Millisecond

// checkpoint records the tabs that a part has opened so far. If the hub dies,
// undo can then close them, or go on reopening without doing any twice.
func (h *Hub) checkpoint(a *action, p *part) {
	if a.unrecorded || len(p.Open) > plan.AwakeLimit && time.Since(p.recorded) < checkpointTime {
		return
	}
	// conclude writes again, and reports.
	if p.recorded = time.Now(); a.reverses == nil {
		_ = h.record(a, true, false)
	} else {
		_ = h.history.Remade(p.browser.about.Run, p.job.IDs)
	}
}

// beforeClose puts on disk what a part is about to close, as it is by now.
func (h *Hub) beforeClose(a *action, p *part) error {
	p.browser.View(func(m *model.Browser) {
		for id := range p.change.Closed {
			if t := m.Tab(id); t != nil {
				p.change.Closed[id] = plan.PageOf(t)
			}
		}
	})
	if err := h.record(a, false, true); err != nil {
		return fmt.Errorf("nothing was closed, because the undo record could not be written: %w", err)
	}
	return nil
}

// actual is the part's change with the ids that Chrome gave. The caller holds mu.
func (p *part) actual() plan.Change {
	if p.job == nil {
		return p.change
	}
	m := p.browser.mirror
	change := p.job.IDs.In(m).Change(p.change)
	// Chrome goes on with a close whatever becomes of the job, so its record stands.
	if p.failure != nil && !p.job.CloseSent && !lostTrack(p.failure) {
		return change.CutShort(plan.Of(m))
	}
	change = change.Sparing(p.spared)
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

// conclude records how the action ended.
func (h *Hub) conclude(a *action, failure error) {
	if a.unrecorded {
		return
	}
	var err error
	sent := false
	for _, p := range a.parts {
		if p.job != nil {
			sent = sent || len(p.job.Calls) > 0 || len(p.Reused) > 0
			_ = h.history.Remade(p.browser.about.Run, p.job.IDs) // The write below fails alike, and reports.
		}
	}
	code := model.CodeOf(failure)
	switch {
	case failure != nil && a.reverses != nil && !a.onlyCloseFailed() && (code != model.BrowserError || !a.reverses.Unfinished):
		// Undoing again goes on from here. If Chrome refuses that too, the step is
		// flipped as far as it got, so that it does not block those before it.
		step := *a.reverses
		step.Unfinished = step.Unfinished || sent
		err = h.put(&step, false)
	case !sent && a.reverses == nil:
		_ = h.history.Drop(a.step.ID) // The action's own error says what is wrong with the disk.
	default:
		a.outcome.Undoable = true
		err = h.record(a, lostTrack(failure), false)
	}
	if err != nil {
		a.outcome.Notes = append(a.outcome.Notes, "This can be undone only while the hub runs: "+model.Clean(err.Error()))
	}
}
