package runner

import (
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// open makes the wish's new tabs. A page that cannot be opened is reported, and
// the rest go on. No tab is ever asked for twice.
func (j *Job) open(ctx context.Context) error {
	wish := j.Want
	total := len(j.Want.Open)
	// replan fits Want to the browser, but resume needs the original in order to tell
	// the job's changes from other people's.
	defer func() {
		j.Want = wish
		j.Want.Open = nil
	}()
	if err := j.reopen(ctx); err != nil {
		return err
	}
	loader := j.newLoader()
	defer loader.wait()
	for {
		steps := slices.DeleteFunc(j.replan(), func(s plan.Step) bool { return !s.Opens() })
		if len(steps) == 0 {
			return nil
		}
		for _, s := range steps {
			id := s.Tabs[0]
			if s.Page.Asleep {
				j.Progress(intent.Progress{Done: len(j.IDs.Tabs), Total: total, Text: "opening tabs"})
				loader.awaitSlot()
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// A page that is to be shown loads at once.
			paced := s.Page.Asleep
			s.Page.Asleep = paced && !wish.Shows(id) && s.Op != plan.OpenWindow
			sent := j.send(s)
			err := j.readReply(context.WithoutCancel(ctx), sent)
			if chromeerr.Is(err, chromeerr.Dragging) {
				if err = j.awaitDragEnd(ctx); err != nil {
					return err
				}
				break
			}
			if fatal(err) {
				return err
			}
			delete(j.Want.Open, id)
			if err != nil {
				// Plan again: the indexes of the later steps counted on this tab.
				j.noteFailure(sent, err)
				break
			}
			j.Opened()
			if s.Page.Asleep {
				loader.sleepWhenLoaded(ctx, j.IDs.Tabs[id])
			} else if paced {
				loader.track(ctx, j.IDs.Tabs[id], false)
			}
		}
	}
}
