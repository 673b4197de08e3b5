package runner

import (
	"context"
	"maps"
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
		return model.Errorf(model.BrowserError, "%s%s", joinFirstFew(j.failures), kept)
	}
	j.Want.Close = j.spareChanged(j.Want.Close)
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

// spareChanged returns those of the tabs that are still as they were Seen, and notes
// the others as Spared.
func (j *Job) spareChanged(ids []model.TabID) (kept []model.TabID) {
	j.Browser.View(func(b *model.Browser) {
		for _, id := range ids {
			reason := ""
			if seen, decided := j.Seen[id]; decided && b.Tab(id) != nil {
				reason = seen.Changed(b.Tab(id))
			}
			if reason == "" {
				kept = append(kept, id)
			} else {
				j.Spared = append(j.Spared, intent.Spared{Tab: id, Reason: reason})
			}
		}
	})
	return kept
}

// revisit sends redirected tabs to their pages again, a few at a time.
func (j *Job) revisit(ctx context.Context, loader *loader) error {
	for _, id := range j.spareChanged(slices.Sorted(maps.Keys(j.Want.Revisit))) {
		loader.awaitSlot()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		page := j.Want.Revisit[id]
		sent := j.send(plan.Step{Op: plan.Revisit, Tabs: []model.TabID{id}, Page: page})
		err := j.readReply(context.WithoutCancel(ctx), sent)
		if fatal(err) {
			return err
		}
		if err != nil {
			j.noteFailure(sent, err)
			continue
		}
		// The mirror must show the load before its end can be waited for.
		waitCtx, stop := context.WithTimeout(ctx, loadTimeout)
		_ = j.Browser.Await(waitCtx, func(b *model.Browser) bool { // Otherwise it is left awake.
			t := b.Tab(id)
			return t == nil || !page.Asleep || !t.Asleep()
		})
		stop()
		loader.track(ctx, id, page.Asleep)
	}
	return nil
}

func (j *Job) sleepAndWake(ctx context.Context) error {
	loader := j.newLoader()
	defer loader.wait()
	for _, id := range j.neverSlept(j.sleepLater) {
		loader.sleepWhenLoaded(ctx, id)
	}
	if err := j.revisit(ctx, loader); err != nil {
		return err
	}
	j.Want.Sleep = j.spareChanged(j.Want.Sleep)
	var unanswered []sentStep
	for _, id := range j.Want.Sleep {
		unanswered = append(unanswered, j.send(plan.Step{Op: plan.Sleep, Tabs: []model.TabID{id}}))
	}
	for i, id := range j.Want.Reload {
		if ctx.Err() != nil {
			break
		}
		if len(j.spareChanged([]model.TabID{id})) == 0 {
			continue
		}
		sent := j.send(plan.Step{Op: plan.Reload, Tabs: []model.TabID{id}})
		unanswered = append(unanswered, sent)
		if len(j.Want.Reload) > 2*maxLoading {
			j.Progress(intent.Progress{Done: i, Total: len(j.Want.Reload), Text: "loading tabs"})
			if err := j.awaitEvents(ctx); err == nil {
				loader.track(ctx, id, false)
			}
		}
	}
	for _, sent := range unanswered {
		err := j.readReply(context.WithoutCancel(ctx), sent)
		if fatal(err) {
			return err
		}
		if err != nil {
			j.noteFailure(sent, err)
		}
	}
	loader.wait()
	if err := j.muteAgain(context.WithoutCancel(ctx)); fatal(err) {
		return err
	}
	if awake := j.neverSlept(j.sleepTried); len(awake) > 0 {
		j.Notes = append(j.Notes, "Left "+model.Count(len(awake), "slow tab")+" loading instead of asleep")
	}
	return ctx.Err()
}

// muteAgain mutes the tabs that Chrome has unmuted. It does that when a tab goes to
// sleep, and when the page of a reopened one arrives.
func (j *Job) muteAgain(ctx context.Context) error {
	var steps []plan.Step
	loader := j.newLoader()
	j.Want.Each(plan.SetOf(slices.Concat(j.Want.Sleep, j.reopened)), func(slot *plan.Slot) {
		if slot.Muted {
			steps = append(steps, plan.Step{Op: plan.Mute, Tabs: []model.TabID{slot.Tab}, On: true})
			loader.track(ctx, slot.Tab, false)
		}
	})
	loader.wait()
	if steps == nil {
		return nil
	}
	if err := j.awaitEvents(ctx); err != nil {
		return err
	}
	return j.sendAll(ctx, steps)
}

// neverSlept returns those of the tabs that are awake and may be put to sleep. It leaves
// out a tab whose id has changed: that one has slept, and the person may have woken it.
func (j *Job) neverSlept(among []model.TabID) (ids []model.TabID) {
	j.Browser.View(func(b *model.Browser) {
		for _, id := range among {
			if t := b.Tab(id); t != nil && t.ID == id && !t.Asleep() && !t.Active && !plan.InUse(t) {
				ids = append(ids, t.ID)
			}
		}
	})
	return ids
}
