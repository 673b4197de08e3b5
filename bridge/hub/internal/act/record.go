package act

import (
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// checkpointTime is how often the ids of a large opening are recorded.
const checkpointTime = 500 * time.Millisecond

// recordStart records an action before its first call, so that it can be undone even
// if the hub dies halfway. If that write fails, recordEnd tries again and reports.
func (s *Service) recordStart(r rpc.Request, a *Action) {
	changes := slices.ContainsFunc(a.parts, func(p *Part) bool { return !p.change.Empty() })
	switch {
	case a.Reverses != nil:
		// The history gets this flipped step only once the closed tabs are open again.
		a.step = *a.Reverses
		a.step.Undone = !a.step.Undone
	case a.Unrecorded || !changes:
		a.Unrecorded = true
		return
	default:
		a.step = history.Step{ID: s.history.NewID(), Label: a.Outcome.Label, Time: time.Now()}
	}
	s.registry.Do(func(tx *browsers.Tx) { s.state.In(tx).running[a.step.ID] = r })
	if a.Reverses != nil {
		_ = s.recordInterrupted(a, true)
	} else if steps := a.parts[0].steps; len(steps) == 0 || steps[0].Op != plan.Close {
		_ = s.record(a, unfinished)
	}
}

// progress is how far an action has got when it is recorded.
type progress int

const (
	// unfinished may have stopped anywhere between its before and its after.
	unfinished progress = iota
	// closing has only its close left to send, which must wait for the disk.
	closing
	finished
)

// record puts the action in the history as far as it has got.
func (s *Service) record(a *Action, stage progress) error {
	if a.Unrecorded {
		return nil
	}
	a.step.Parts = nil
	a.step.Unfinished = stage == unfinished
	a.step.Unsent = a.Kind == intent.Send && slices.ContainsFunc(a.parts, func(p *Part) bool { return !p.done })
	s.registry.Do(func(tx *browsers.Tx) {
		for i, p := range a.parts {
			if m := p.Conn.Mirror(tx); i == 0 || p.job != nil {
				a.step.Parts = append(a.step.Parts, history.Part{Browser: m.ID, Run: m.Run, Change: p.actual(m)})
			}
		}
	})
	return s.put(&a.step, stage == closing)
}

// recordInterrupted leaves the step of an undo or a redo as it was, so that the next
// attempt goes on from here. Sent says that the browser may have changed.
func (s *Service) recordInterrupted(a *Action, sent bool) error {
	step := *a.Reverses
	step.Unfinished = step.Unfinished || sent
	return s.put(&step, false)
}

// put stores a step, keeping whatever is incognito off the disk.
func (s *Service) put(step *history.Step, durable bool) error {
	public := *step
	public.Parts = slices.Clone(step.Parts)
	s.registry.Do(func(tx *browsers.Tx) {
		for i, p := range public.Parts {
			change, whole := p.Change.Public(tx.Browser(p.Browser).Mirror(tx))
			public.Parts[i].Change = change
			step.Secret = step.Secret || !whole
		}
	})
	if step.Secret {
		public.Label = history.NeutralLabel
	}
	return s.history.Put(*step, public, durable)
}

// checkpoint records the tabs that a part has opened so far. If the hub dies, undo
// can then close them, or go on reopening without doing any twice.
func (s *Service) checkpoint(a *Action, p *Part) {
	if a.Unrecorded || len(p.Open) > plan.AwakeLimit && time.Since(p.checkpointed) < checkpointTime {
		return
	}
	p.checkpointed = time.Now()
	// recordEnd writes again, and reports.
	if a.Reverses == nil {
		_ = s.record(a, unfinished)
	} else {
		_ = s.history.Remade(p.Conn.Browser.Run, p.job.IDs)
	}
}

// recordClose puts on disk what a part is about to close, as it is by now.
func (s *Service) recordClose(a *Action, p *Part) error {
	p.Conn.View(func(m *model.Browser) {
		for id := range p.change.Closed {
			if t := m.Tab(id); t != nil {
				p.change.Closed[id] = plan.PageOf(t)
			}
		}
	})
	if err := s.record(a, closing); err != nil {
		return fmt.Errorf("nothing was closed, because the undo record could not be written: %w", err)
	}
	return nil
}

// recordEnd records how the action ended.
func (s *Service) recordEnd(a *Action, failure error) {
	if a.Unrecorded {
		return
	}
	sent := false
	for _, p := range a.parts {
		if p.job != nil {
			sent = sent || len(p.job.Calls) > 0 || len(p.Reused) > 0
			_ = s.history.Remade(p.Conn.Browser.Run, p.job.IDs) // The write below fails alike, and reports.
		}
	}
	var err error
	switch {
	case a.Reverses != nil && a.canResume(failure):
		err = s.recordInterrupted(a, sent)
	case a.Reverses == nil && !sent:
		_ = s.history.Drop(a.step.ID) // The action's own error says what is wrong with the disk.
	case lostTrack(failure):
		a.Outcome.Undoable = true
		err = s.record(a, unfinished)
	default:
		a.Outcome.Undoable = true
		err = s.record(a, finished)
	}
	if err != nil {
		a.Outcome.Notes = append(a.Outcome.Notes, "This can be undone only while the hub runs: "+model.Clean(err.Error()))
	}
}

// canResume reports whether an undo or a redo that failed is left to be tried again.
// It is not once it has sent its last close. Nor is it when Chrome has refused a
// second attempt too, or the step would block those before it for ever.
func (a *Action) canResume(failure error) bool {
	if failure == nil {
		return false
	}
	if last := a.parts[len(a.parts)-1].job; last != nil && last.CloseSent {
		return false
	}
	return model.CodeOf(failure) != model.BrowserError || !a.Reverses.Unfinished
}

// RecordEmpty gives an action that changed no tab a step to undo all the same, in
// some browsers.
func (s *Service) RecordEmpty(a *Action, in []*browsers.Browser) error {
	a.step = history.Step{ID: s.history.NewID(), Label: a.Label, Time: time.Now()}
	for _, b := range in {
		a.step.Parts = append(a.step.Parts, history.Part{Browser: b.ID, Run: b.Run})
	}
	a.Outcome.Undoable = true
	return s.put(&a.step, false)
}
