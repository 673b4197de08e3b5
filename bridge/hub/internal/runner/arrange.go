package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// arrangeSteps drops the steps that open and finish carry out.
func arrangeSteps(steps []plan.Step) []plan.Step {
	return slices.DeleteFunc(steps, func(s plan.Step) bool {
		return s.Opens() || s.Op == plan.Sleep || s.Op == plan.Reload || s.Op == plan.Revisit || s.Op == plan.Close
	})
}

// arrange sends the plan without waiting between calls. Whatever fails, the next
// plan starts from what the mirror shows, with the ids already made.
func (j *Job) arrange(ctx context.Context) error {
	noCancel := context.WithoutCancel(ctx)
	steps := arrangeSteps(plan.Make(j.now, j.Want))
	for round := 1; len(steps) > 0; round++ {
		sent := len(j.Calls)
		if j.attempt == nil {
			j.attempt = plan.NewAttempt(j.Base)
		}
		j.attempt.Plans(j.Want, steps)
		err := j.sendAll(ctx, steps)
		switch {
		case fatal(err):
			return j.unfinishedError(err, arrangeSteps(j.replan()))
		case chromeerr.Is(err, chromeerr.Dragging):
			err = j.awaitDragEnd(ctx)
			if err == nil {
				err = j.resume(noCancel)
			}
			if err != nil {
				return j.unfinishedError(err, arrangeSteps(j.replan()))
			}
		default:
			j.acceptSideEffects(steps, round)
			j.noteClosed(j.Calls[sent:], steps)
		}
		steps = arrangeSteps(j.replan())
		if len(steps) > 0 {
			if err := j.awaitEvents(noCancel); err != nil {
				return j.unfinishedError(err, steps)
			}
			steps = arrangeSteps(j.replan())
		}
		if len(steps) > 0 && round == maxRounds {
			if err == nil {
				err = errors.New("the browser keeps arranging the tabs differently")
			}
			return j.unfinishedError(model.Errorf(model.BrowserError, "%v", err), steps)
		}
	}
	return nil
}

// acceptSideEffects drops from Want what a later round must not insist on:
//   - raising a window, which is done once;
//   - the active tabs, from the second round on. They are checked after the first,
//     because Chrome activates a group that arrives in a window;
//   - keeping a group collapsed that Chrome expanded to show its active tab.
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
				restyled := slices.ContainsFunc(sent, func(s plan.Step) bool {
					return s.Op == plan.Restyle && s.Group == g.ID
				})
				t := b.Tab(slot.Tab)
				if t != nil && t.Active && !restyled && (s.Active == 0 || s.Active == t.ID) {
					look := j.Want.Looks[g.ID]
					look.Collapsed = false
					j.Want.Looks[g.ID] = look
				}
			}
		}
	})
}

// noteClosed adds a note if a call failed and some of the steps' tabs have closed.
// The next plan leaves them out.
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
