package hub

import (
	"context"

	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// turn is one action's hold on the right to change tabs. Only the action's own
// goroutine uses it.
type turn struct {
	hub  *Hub
	kind intent.Kind
	held bool
	// on is the browser that the action is changing.
	on *browser
	// closing holds the tabs that it closes there and undo can bring back. It is
	// guarded by the hub's mu.
	closing plan.Set
}

// Take waits for the turn, unless it is held already.
func (t *turn) Take(ctx context.Context) error {
	if !t.held {
		select {
		case t.hub.turn <- struct{}{}:
			t.held = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Release lets others act.
func (t *turn) Release() {
	if t.held {
		t.held = false
		<-t.hub.turn
	}
}

// Idle says whether the browser's events are now other people's doing.
func (t *turn) Idle(idle bool) {
	t.hub.locked(func() {
		if idle {
			delete(t.on.acting, t)
		} else {
			t.on.acting[t] = string(t.kind)
		}
	})
}
