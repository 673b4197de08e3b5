package hub

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

func (h *Hub) installHistory() {
	closed := h.installClosed()
	handle(h, wire.OpHistory, func(r request, target wire.Target) (intent.History, error) {
		browsers, err := h.ready(r, target.Browser)
		if err != nil {
			return intent.History{}, err
		}
		list := intent.History{Steps: []intent.HistoryStep{}, Closed: closed.list(r, browsers)}
		h.locked(func() {
			for _, s := range slices.Backward(h.reversible(browsers)) {
				list.Steps = append(list.Steps, intent.HistoryStep{ID: s.ID, Label: s.Label, Time: s.Time, Undone: s.Undone})
			}
		})
		return list, nil
	})
}

// reversible returns the steps that can be undone or redone in these browsers,
// oldest first. Of a run that has ended, only closed tabs can come back. The
// caller holds mu.
func (h *Hub) reversible(browsers []*browser) []history.Step {
	return slices.DeleteFunc(h.history.Steps(), func(s history.Step) bool {
		useful := len(s.Parts) == 0 && s.Undone
		for _, p := range s.Parts {
			b := h.browsers[p.Browser]
			if b == nil || !b.live {
				return true
			}
			useful = useful || slices.Contains(browsers, b) && (p.Run == b.mirror.Run || len(p.Change.Closed) > 0)
		}
		return !useful
	})
}

// draftReversal drafts an undo or a redo.
func (h *Hub) draftReversal(a *action, browsers []*browser) ([]*part, error) {
	steps, redo, verb := h.reversible(browsers), a.kind == intent.Redo, "Redid: "
	if !redo {
		slices.Reverse(steps)
		verb = "Undid: "
	}
	i := slices.IndexFunc(steps, func(s history.Step) bool { return s.Undone == redo })
	if i < 0 {
		a.outcome.Label = "Nothing to " + string(a.kind)
		return nil, nil
	}
	step := steps[i]
	if h.running[step.ID] {
		return nil, model.Errorf(model.Failed, "“%s” is still under way: cancel it or let it finish first", step.Label)
	}
	a.reverses, a.label = &step, verb+step.Label
	var parts []*part
	// Backwards, so that tabs that were sent to another browser return before they close there.
	for _, done := range slices.Backward(step.Parts) {
		b := h.browsers[done.Browser]
		today := plan.Dead()
		if done.Run == b.mirror.Run {
			today = h.history.IDs(done.Run).In(b.mirror)
		}
		p := newPart(b)
		var conflicts plan.Conflicts
		change := today.Change(done.Change)
		p.Wish, conflicts = change.Reverse(b.mirror, p.base, step.Unfinished)
		p.Notes = intent.Explain(b.mirror, conflicts)
		for id := range change.Closed {
			p.Tabs = append(p.Tabs, id)
		}
		slices.Sort(p.Tabs)
		parts = append(parts, p)
	}
	return parts, nil
}
