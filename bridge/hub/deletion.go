package hub

import (
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// deleteLayout moves a layout or a backup to the trash, as a step of the history.
func (h *Hub) deleteLayout(_ request, name string) (intent.Outcome, error) {
	outcome, err := library.New(h.Paths).Delete(name)
	if err != nil {
		return outcome, err
	}
	step := history.Step{ID: h.history.NewID(), Label: outcome.Label, Time: time.Now(), Deleted: name}
	outcome.Undoable = true
	_ = h.put(&step, false) // `layout undelete` needs no history.
	return outcome, nil
}

// reverseDeletion carries out an undo or a redo if it is about a deleted layout,
// which needs no browser. Otherwise it reports that it has not handled it.
func (h *Hub) reverseDeletion(r request, in intent.Intent) (outcome intent.Outcome, handled bool, err error) {
	if !slices.ContainsFunc(h.history.Steps(), func(s history.Step) bool { return s.Deleted != "" }) {
		return outcome, false, nil
	}
	h.gather(r, false)
	t := &turn{hub: h}
	if err := t.Take(r); err != nil {
		return outcome, true, err
	}
	defer t.Release()
	var step *history.Step
	h.locked(func() {
		browsers := slices.DeleteFunc(h.connected(), func(b *browser) bool { return in.Browser != "" && !b.called(in.Browser) })
		step, _ = h.nextStep(browsers, in, in.Browser != "") // The usual way reports it.
	})
	if step == nil || step.Deleted == "" {
		return outcome, false, nil
	}
	outcome = intent.Outcome{Label: reversalLabel(in.Kind, step), Changed: true, Step: step.ID, Tabs: []model.TabID{}, Calls: []intent.Call{}}
	if in.DryRun {
		return outcome, true, nil
	}
	lib := library.New(h.Paths)
	if in.Kind == intent.Redo {
		_, err = lib.Delete(step.Deleted)
	} else {
		err = lib.Undelete(step.Deleted)
	}
	if model.CodeOf(err) == model.LayoutNotFound {
		// It must not block the steps before it for ever.
		return intent.Outcome{}, true, errors.Join(err, h.history.Drop(step.ID))
	}
	if err != nil {
		return intent.Outcome{}, true, err
	}
	step.Undone = !step.Undone
	outcome.Undoable = true
	return outcome, true, h.put(step, false)
}
