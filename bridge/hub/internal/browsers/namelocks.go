package browsers

import (
	"context"
	"sync"
)

// NameLocks lets one piece of work at a time have each name, for longer than a
// transaction. Its zero value has none locked.
type NameLocks struct{ held map[string]bool }

// Lock waits until a name is free, and takes it. Unlock may be called more than once.
func (l *NameLocks) Lock(ctx context.Context, r *Registry, name string) (unlock func(), err error) {
	if err := r.Await(ctx, func(tx *Tx) bool { return l.TryLock(tx, name) }); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { r.Do(func(tx *Tx) { l.Unlock(tx, name) }) }), nil
}

// TryLock takes a name if it is free.
func (l *NameLocks) TryLock(_ *Tx, name string) bool {
	if l.held[name] {
		return false
	}
	if l.held == nil {
		l.held = map[string]bool{}
	}
	l.held[name] = true
	return true
}

// Unlock frees a name.
func (l *NameLocks) Unlock(tx *Tx, name string) {
	delete(l.held, name)
	tx.Notify()
}

// Locked reports whether a name is taken.
func (l *NameLocks) Locked(_ *Tx, name string) bool { return l.held[name] }

// Any reports whether any name is taken.
func (l *NameLocks) Any(*Tx) bool { return len(l.held) > 0 }
