package act

import (
	"context"
	"errors"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
)

// EditHistory runs edit on the undo history while no action is under way, since one would
// record its pages again.
func (s *Service) EditHistory(ctx context.Context, edit func(*history.Log) error) error {
	for {
		idle := func(tx *browsers.Tx) bool { return len(s.state.In(tx).running) == 0 }
		lock := &writeLock{service: s}
		if err := errors.Join(s.registry.Await(ctx, idle), lock.Take(ctx)); err != nil {
			lock.Release()
			return err
		}
		still := false
		s.registry.Do(func(tx *browsers.Tx) { still = idle(tx) })
		if still {
			defer lock.Release()
			return edit(s.history)
		}
		lock.Release()
	}
}
