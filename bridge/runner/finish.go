package runner

import (
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// finish does what cannot be planned twice: sleeping, reloading and closing.
func (j *Job) finish(ctx context.Context) error {
	if err := j.sleepAndWake(ctx); err != nil {
		return err
	}
	if j.failures != nil {
		kept := ""
		if len(j.Want.Close) > 0 {
			kept = "; so nothing was closed"
		}
		return model.Errorf(model.BrowserError, "%s%s", some(j.failures), kept)
	}
	if len(j.Want.Close) == 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := j.BeforeClose(); err != nil {
		return err
	}
	return j.close(ctx)
}

func (j *Job) sleepAndWake(ctx context.Context) error {
	loader := j.newLoader()
	defer loader.wait()
	for _, id := range j.awake(j.drowsy) {
		loader.lull(ctx, id, false)
	}
	var flying []flight
	for _, id := range j.Want.Sleep {
		flying = append(flying, j.send(plan.Step{Op: plan.Sleep, Tabs: []model.TabID{id}}))
	}
	for i, id := range j.Want.Reload {
		if ctx.Err() != nil {
			break
		}
		f := j.send(plan.Step{Op: plan.Reload, Tabs: []model.TabID{id}})
		flying = append(flying, f)
		if len(j.Want.Reload) > 2*loading {
			j.Progress(intent.Progress{Done: i, Total: len(j.Want.Reload), Text: "loading tabs"})
			if err := j.settle(ctx); err == nil {
				loader.watch(ctx, id, func(model.TabID) {})
			}
		}
	}
	for _, f := range flying {
		if err := j.land(context.WithoutCancel(ctx), f); fatal(err) {
			return err
		} else if err != nil {
			j.fail(f, err)
		}
	}
	loader.wait()
	if err := j.muteAgain(context.WithoutCancel(ctx)); fatal(err) {
		return err
	}
	if awake := j.awake(j.lulled); len(awake) > 0 {
		j.Notes = append(j.Notes, "Left "+model.Count(len(awake), "slow tab")+" loading instead of asleep")
	}
	return ctx.Err()
}

// muteAgain makes up for Chrome unmuting a tab when it goes to sleep, and when
// the page of a reopened one arrives.
func (j *Job) muteAgain(ctx context.Context) error {
	var steps []plan.Step
	loader := j.newLoader()
	j.Want.Each(plan.SetOf(slices.Concat(j.Want.Sleep, j.reopened)), func(slot *plan.Slot) {
		if slot.Muted {
			steps = append(steps, plan.Step{Op: plan.Mute, Tabs: []model.TabID{slot.Tab}, On: true})
			loader.watch(ctx, slot.Tab, func(model.TabID) {})
		}
	})
	if loader.wait(); steps == nil {
		return nil
	}
	if err := j.settle(ctx); err != nil {
		return err
	}
	return j.sendAll(ctx, steps)
}

// awake returns those of the new tabs that have not slept yet. One that has, and
// so has another id, may have been woken by the person.
func (j *Job) awake(among []model.TabID) (ids []model.TabID) {
	j.Browser.View(func(b *model.Browser) {
		for _, id := range among {
			if t := b.Tab(id); t != nil && t.ID == id && !t.Asleep() && !t.Active {
				ids = append(ids, t.ID)
			}
		}
	})
	return ids
}
