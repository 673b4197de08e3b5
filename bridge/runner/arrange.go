package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

func arranging(steps []plan.Step) []plan.Step {
	return slices.DeleteFunc(steps, func(s plan.Step) bool {
		return s.Opens() || s.Op == plan.Sleep || s.Op == plan.Reload || s.Op == plan.Revisit || s.Op == plan.Close
	})
}

// arrange sends the plan without waiting between calls. Whatever fails, the next
// plan starts from what the mirror shows, with the ids already made.
func (j *Job) arrange(ctx context.Context) error {
	firm := context.WithoutCancel(ctx)
	steps := arranging(plan.Make(j.now, j.Want))
	for round := 1; len(steps) > 0; round++ {
		sent := len(j.Calls)
		if j.attempt == nil {
			j.attempt = plan.NewAttempt(j.Base)
		}
		j.attempt.Plans(j.Want, steps)
		err := j.sendAll(ctx, steps)
		switch {
		case fatal(err):
			return j.unfinished(err, arranging(j.replan()))
		case dragging(err):
			if err = j.outlastDrag(ctx); err == nil {
				err = j.resume(firm)
			}
			if err != nil {
				return j.unfinished(err, arranging(j.replan()))
			}
		default:
			j.acceptSideEffects(steps, round)
			j.noteClosed(j.Calls[sent:], steps)
		}
		steps = arranging(j.replan())
		if len(steps) > 0 {
			if err := j.settle(firm); err != nil {
				return j.unfinished(err, steps)
			}
			steps = arranging(j.replan())
		}
		if len(steps) > 0 && round == rounds {
			if err == nil {
				err = errors.New("the browser keeps arranging the tabs differently")
			}
			return j.unfinished(model.Errorf(model.BrowserError, "%v", err), steps)
		}
	}
	return nil
}

// acceptSideEffects stops asking for what only had to be asked once. Chrome
// expands a group when one of its tabs comes to the front, and that may stand.
// A group that arrives in a window takes the front, which may not: so the
// active tabs are checked once more after the first round.
func (j *Job) acceptSideEffects(sent []plan.Step, round int) {
	j.Want.Raise = 0
	j.Browser.View(func(b *model.Browser) {
		for _, s := range j.Want.Strips {
			if round > 1 || s.Index(s.Active) < 0 {
				s.Active = 0
			}
			for _, slot := range s.Slots {
				g := b.Groups[slot.Group]
				if g == nil || g.Collapsed || !j.Want.Looks[g.ID].Collapsed {
					continue
				}
				asked := slices.ContainsFunc(sent, func(s plan.Step) bool { return s.Op == plan.Restyle && s.Group == g.ID })
				if t := b.Tab(slot.Tab); t != nil && t.Active && !asked && (s.Active == 0 || s.Active == t.ID) {
					look := j.Want.Looks[g.ID]
					look.Collapsed = false
					j.Want.Looks[g.ID] = look
				}
			}
		}
	})
}

// noteClosed reports tabs that closed under a call, which the next plan omits.
func (j *Job) noteClosed(calls []intent.Call, steps []plan.Step) {
	if !slices.ContainsFunc(calls, func(c intent.Call) bool { return c.Error != "" }) {
		return
	}
	gone := plan.Set{}
	j.Browser.View(func(b *model.Browser) {
		for _, s := range steps {
			for _, id := range s.Tabs {
				if b.Tab(id) == nil {
					gone[id] = true
				}
			}
		}
	})
	if len(gone) > 0 {
		j.Notes = append(j.Notes, "Went on without "+model.Count(len(gone), "tab")+" that closed meanwhile")
	}
}
