package act

import (
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// DeleteLayout answers wire.OpDelete.
func (s *Service) DeleteLayout(_ rpc.Request, name string) (intent.Outcome, error) {
	outcome, err := s.library.Delete(name)
	if err != nil {
		return outcome, err
	}
	outcome.Undoable = true
	step := history.Step{ID: s.history.NewID(), Label: outcome.Label, Time: time.Now(), Deleted: name}
	_ = s.put(&step, false) // `layout undelete` needs no history.
	return outcome, nil
}

// reverseDeletion carries out an undo or a redo if it is about a deleted layout,
// which needs no browser. Otherwise it reports that it has not handled it.
func (s *Service) reverseDeletion(r rpc.Request, in intent.Intent) (outcome intent.Outcome, handled bool, err error) {
	if !slices.ContainsFunc(s.history.Steps(), func(step history.Step) bool { return step.Deleted != "" }) {
		return outcome, false, nil
	}
	s.registry.AwaitExpected(r)
	lock := &writeLock{service: s}
	if err := lock.Take(r); err != nil {
		return outcome, true, err
	}
	defer lock.Release()
	var step *history.Step
	s.registry.Do(func(tx *browsers.Tx) {
		other := func(c *browsers.Conn) bool { return in.Browser != "" && !c.Browser.Called(tx, in.Browser) }
		step, _ = s.nextStep(tx, slices.DeleteFunc(tx.Connected(), other), in) // Perform reports it.
	})
	if step == nil || step.Deleted == "" {
		return outcome, false, nil
	}
	if !in.DryRun {
		if err := s.flipDeletion(step); err != nil {
			return outcome, true, err
		}
	}
	outcome = intent.NewOutcome(reversalLabel(in.Kind, step))
	outcome.Changed = true
	outcome.Undoable = !in.DryRun
	outcome.Step = step.ID
	return outcome, true, nil
}

func (s *Service) flipDeletion(step *history.Step) (err error) {
	if step.Undone {
		_, err = s.library.Delete(step.Deleted)
	} else {
		err = s.library.Undelete(step.Deleted)
	}
	if model.CodeOf(err) == model.LayoutNotFound {
		// It must not block the steps before it for ever.
		return errors.Join(err, s.history.Drop(step.ID))
	}
	if err != nil {
		return err
	}
	step.Undone = !step.Undone
	return s.put(step, false)
}
