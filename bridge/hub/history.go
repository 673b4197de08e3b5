package hub

import (
	"cmp"
	"maps"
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

// away returns the id of a browser of the step that is not connected, or "". The
// caller holds mu.
func (h *Hub) away(s history.Step) string {
	for _, p := range s.Parts {
		if b := h.browsers[p.Browser]; b == nil || !b.live {
			return p.Browser
		}
	}
	return ""
}

// applies reports whether a step can be undone or redone in these browsers. Of a
// run that has ended, only closed tabs can come back. The caller holds mu.
func (h *Hub) applies(s history.Step, browsers []*browser) bool {
	if len(s.Parts) == 0 {
		return s.Undone || s.Deleted != ""
	}
	return h.away(s) == "" && slices.ContainsFunc(s.Parts, func(p history.Part) bool {
		b := h.browsers[p.Browser]
		return slices.Contains(browsers, b) && (p.Run == b.mirror.Run || len(p.Change.Closed) > 0)
	})
}

// reversible returns the steps that apply in these browsers, oldest first. The
// caller holds mu.
func (h *Hub) reversible(browsers []*browser) []history.Step {
	return slices.DeleteFunc(h.history.Steps(), func(s history.Step) bool { return !h.applies(s, browsers) })
}

// nextStep returns the step that an undo or a redo is about, or nil if there is
// none. It passes over the steps of a browser that is away only for a request that
// names its browser or its step. The caller holds mu.
func (h *Hub) nextStep(browsers []*browser, in intent.Intent, oneBrowser bool) (*history.Step, error) {
	steps, redo := h.history.Steps(), in.Kind == intent.Redo
	if !redo {
		slices.Reverse(steps)
	}
	for _, s := range steps {
		switch away := h.away(s); {
		case s.Undone != redo:
		case away != "" && !oneBrowser && (in.Step == 0 || in.Step == s.ID):
			return nil, model.Errorf(model.NoBrowser, "the step to %s is “%s”, and %s is not connected: start it, or pick another browser's step with --browser or in the history",
				in.Kind, s.Label, cmp.Or(h.roster.Names[away], "its browser"))
		case !h.applies(s, browsers):
		case in.Step == 0 || in.Step == s.ID:
			if h.running[s.ID] != nil {
				return nil, model.Errorf(model.Failed, "“%s” is still under way: cancel it or let it finish first", s.Label)
			}
			return &s, nil
		case !in.DryRun:
			return nil, model.Errorf(model.Failed, "nothing was changed, because another step has come first: “%s”", s.Label)
		}
	}
	if in.Step != 0 {
		return nil, model.Errorf(model.Failed, "nothing was changed, because that step is no longer there to %s", in.Kind)
	}
	return nil, nil
}

func reversalLabel(kind intent.Kind, s *history.Step) string {
	if kind == intent.Redo {
		return "Redid: " + s.Label
	}
	return "Undid: " + s.Label
}

// draftReversal drafts an undo or a redo.
func (h *Hub) draftReversal(a *action, browsers []*browser, in intent.Intent) ([]*part, error) {
	step, err := h.nextStep(browsers, in, a.oneBrowser)
	if step == nil {
		a.outcome.Label = "Nothing to " + string(a.kind)
		return nil, err
	}
	if step.Deleted != "" {
		return nil, model.Errorf(model.NotOwned, "the latest change was to a layout, so only the person can %s it", a.kind)
	}
	a.reverses, a.label, a.outcome.Step = step, reversalLabel(a.kind, step), step.ID
	var parts []*part
	// Backwards, so that tabs that were sent to another browser return before they close there.
	for _, done := range slices.Backward(step.Parts) {
		b := h.browsers[done.Browser]
		p, m, change := newPart(b), b.mirror, h.today(*step, done)
		var conflicts plan.Conflicts
		p.Wish, conflicts = change.Reverse(m, p.base, step.Unfinished)
		p.Notes = intent.Explain(m, conflicts)
		p.Close = model.IDs(p.AsShown(m, tabsOf(m, p.Close), in.Shown))
		p.Tabs = slices.Sorted(maps.Keys(change.Closed))
		parts = append(parts, p)
	}
	return parts, nil
}

// tabsOf returns the open tabs among ids.
func tabsOf(m *model.Browser, ids []model.TabID) (tabs []*model.Tab) {
	for _, id := range ids {
		if t := m.Tab(id); t != nil {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

// today returns what a step did in one browser, with the ids that things have
// there now. The caller holds mu.
func (h *Hub) today(step history.Step, done history.Part) plan.Change {
	b := h.browsers[done.Browser]
	m := b.mirror
	open := func(id model.TabID) bool { return m.Tab(id) != nil }
	if done.Run != m.Run {
		change := plan.Dead().Change(done.Change)
		change = change.Locate(m).In(m).Change(change)
		if step.Unfinished {
			return change // Those that are open were reopened, and may still need placing.
		}
		return change.Sparing(open)
	}
	ids := h.history.IDs(m.Run)
	for _, r := range slices.Backward(b.receipts) {
		// Placeholders mean nothing outside their own step.
		learn(ids.Tabs, r.Asked.Tab, r.Made.Tab, r.Step == step.ID)
		learn(ids.Groups, r.Asked.Group, r.Made.Group, r.Step == step.ID)
		learn(ids.Windows, r.Asked.Window, r.Made.Window, r.Step == step.ID)
	}
	// A tab that is open under its old id never closed: the person chose to stay on its page.
	return ids.In(m).Change(done.Change.Sparing(open))
}

// learn adds to ids what a receipt says, unless they know better.
func learn[ID ~int](ids map[ID]ID, asked, made ID, ownStep bool) {
	if made != 0 && ids[asked] == 0 && (asked > 0 || asked < 0 && ownStep) {
		ids[asked] = made
	}
}
