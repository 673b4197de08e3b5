package act

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// History lists the steps that can be undone and redone.
func (s *Service) History(r rpc.Request, target wire.Target) (intent.History, error) {
	conns, err := s.registry.Find(r, target.Browser)
	if err != nil {
		return intent.History{}, err
	}
	list := intent.History{Steps: []intent.HistoryStep{}}
	s.registry.Do(func(tx *browsers.Tx) {
		for _, step := range slices.Backward(s.history.Steps()) {
			if applies(tx, step, conns) {
				listed := intent.HistoryStep{ID: step.ID, Label: step.Label, Time: step.Time, Undone: step.Undone}
				list.Steps = append(list.Steps, listed)
			}
		}
	})
	return list, nil
}

// absentBrowser returns the id of a browser of the step that is not connected, or "".
func absentBrowser(tx *browsers.Tx, step history.Step) string {
	for _, p := range step.Parts {
		if b := tx.Browser(p.Browser); b == nil || !b.Connected(tx) {
			return p.Browser
		}
	}
	return ""
}

// applies reports whether a step can be undone or redone in these browsers. Of a run
// that has ended, only closed tabs can come back.
func applies(tx *browsers.Tx, step history.Step, conns []*browsers.Conn) bool {
	if len(step.Parts) == 0 {
		return step.Undone || step.Deleted != ""
	}
	return absentBrowser(tx, step) == "" && slices.ContainsFunc(step.Parts, func(p history.Part) bool {
		b := tx.Browser(p.Browser)
		return slices.Contains(conns, b.Conn(tx)) && (p.Run == b.Run || len(p.Change.Closed) > 0)
	})
}

// nextStep returns the step that an undo or a redo is about, or nil if there is none.
// It passes over the steps of an absent browser only for an intent that names its
// browser or its step.
func (s *Service) nextStep(tx *browsers.Tx, conns []*browsers.Conn, in intent.Intent) (*history.Step, error) {
	steps, redo := s.history.Steps(), in.Kind == intent.Redo
	if !redo {
		slices.Reverse(steps)
	}
	for _, step := range steps {
		absent := absentBrowser(tx, step)
		meant := in.Step == 0 || in.Step == step.ID
		switch {
		case step.Undone != redo:
		case meant && absent != "" && in.Browser == "":
			const advice = "start it, or pick another browser's step with --browser or in the history"
			return nil, model.Errorf(model.NoBrowser, "the step to %s is “%s”, and %s is not connected: %s",
				in.Kind, step.Label, cmp.Or(tx.Name(absent), "its browser"), advice)
		case !applies(tx, step, conns):
		case meant && s.state.In(tx).running[step.ID] != nil:
			return nil, model.Errorf(model.Failed, "“%s” is still under way: cancel it or let it finish first", step.Label)
		case meant:
			return &step, nil
		case !in.DryRun:
			return nil, model.Errorf(model.Failed, "nothing was changed, because another step has come first: “%s”", step.Label)
		}
	}
	if in.Step != 0 {
		return nil, model.Errorf(model.Failed, "nothing was changed, because that step is no longer there to %s", in.Kind)
	}
	return nil, nil
}

func reversalLabel(kind intent.Kind, step *history.Step) string {
	if kind == intent.Redo {
		return "Redid: " + step.Label
	}
	return "Undid: " + step.Label
}

// draftReversal drafts an undo or a redo, and tells its action which step that is.
func (s *Service) draftReversal(tx *browsers.Tx, conns []*browsers.Conn, in intent.Intent, a *Action) ([]*Part, error) {
	step, err := s.nextStep(tx, conns, in)
	if step == nil {
		a.Outcome.Label = "Nothing to " + string(in.Kind)
		return nil, err
	}
	if step.Deleted != "" {
		return nil, model.Errorf(model.NotOwned, "the latest change was to a layout, so only the person can %s it", in.Kind)
	}
	a.Reverses = step
	a.Label = reversalLabel(in.Kind, step)
	a.Outcome.Step = step.ID
	var parts []*Part
	// Backwards, so that tabs that were sent to another browser return before they close there.
	for _, done := range slices.Backward(step.Parts) {
		c := tx.Browser(done.Browser).Conn(tx)
		p, m := NewPart(tx, c), c.Mirror(tx)
		change := s.currentChange(tx, *step, done)
		var conflicts plan.Conflicts
		p.Wish, conflicts = change.Reverse(m, p.Base, step.Unfinished)
		p.Notes = intent.Explain(m, conflicts)
		p.Close = model.IDs(p.AsShown(m, m.Lookup(p.Close), in.Shown))
		p.Tabs = slices.Sorted(maps.Keys(change.Closed))
		parts = append(parts, p)
	}
	return parts, nil
}

// Renaming leads from the ids in a run's steps to those that things have now.
func (s *Service) Renaming(m *model.Browser) plan.Renaming { return s.history.IDs(m.Run).In(m) }

// currentChange returns what a step did in one browser, with the ids that things have there now.
func (s *Service) currentChange(tx *browsers.Tx, step history.Step, done history.Part) plan.Change {
	b := tx.Browser(done.Browser)
	m := b.Mirror(tx)
	open := func(id model.TabID) bool { return m.Tab(id) != nil }
	if done.Run != b.Run {
		change := plan.EndedRun().Change(done.Change)
		change = change.Locate(m).In(m).Change(change)
		if step.Unfinished {
			return change // Those that are open were reopened, and may still need placing.
		}
		return change.Sparing(open)
	}
	ids := s.history.IDs(b.Run)
	for _, r := range slices.Backward(b.Conn(tx).Receipts(tx)) {
		ownStep := r.Step == step.ID
		addReceipt(ids.Tabs, r.Asked.Tab, r.Made.Tab, ownStep)
		addReceipt(ids.Groups, r.Asked.Group, r.Made.Group, ownStep)
		addReceipt(ids.Windows, r.Asked.Window, r.Made.Window, ownStep)
	}
	// A closed tab that is open all the same is left alone. Either the person chose to
	// stay on its page, or they have reopened it themselves.
	change := done.Change.Reopened(m, ids).In(m).Change(done.Change)
	return ids.In(m).Change(change.Sparing(open))
}

// addReceipt adds to ids what a receipt says, unless they know better. Placeholders
// mean nothing outside their own step.
func addReceipt[ID ~int](ids map[ID]ID, asked, made ID, ownStep bool) {
	if made != 0 && ids[asked] == 0 && (asked > 0 || asked < 0 && ownStep) {
		ids[asked] = made
	}
}
