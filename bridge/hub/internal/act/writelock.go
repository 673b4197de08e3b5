package act

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
)

// writeLock is one action's hold on the right to change tabs. Only the action's own
// goroutine uses it. It is taken before the hub's lock, and held across calls.
type writeLock struct {
	service *Service
	held    bool
}

// Take waits for the lock, unless it is held already.
func (l *writeLock) Take(ctx context.Context) error {
	if l.held {
		return nil
	}
	select {
	case l.service.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	l.held = true
	l.setWriter(l)
	return nil
}

// Release lets others act.
func (l *writeLock) Release() {
	if l.held {
		l.held = false
		l.setWriter(nil)
		<-l.service.writing
	}
}

func (l *writeLock) setWriter(writer *writeLock) {
	s := l.service
	s.registry.Do(func(tx *browsers.Tx) { s.state.In(tx).writer = writer })
}
