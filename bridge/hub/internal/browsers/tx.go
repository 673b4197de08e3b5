package browsers

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
)

// Tx is the proof that the hub's lock is held. It is good only until the function
// that was given it returns. Nothing that has a Tx may wait for the disk, a browser
// or a client, or call a method of Registry or Conn that takes the lock itself: those
// are the ones without a Tx parameter, except for Conn's Send and Ask.
type Tx struct {
	registry *Registry
	// browsers holds each profile's latest run by id, connected or not.
	browsers     map[string]*Browser
	names        names
	namesUnsaved bool
	feeds        map[*rpc.Client]*feed
	problems     map[string]string
	// greeting counts the browsers that have proved themselves and are being read, and
	// failedGreetings those that could not be since one last joined.
	greeting, failedGreetings int
	// lastGreeted is when a greeting last began, and lastLeft when a browser last went.
	lastGreeted, lastLeft time.Time
	// changed is closed by Notify; nil if nobody waits.
	changed chan struct{}
	// logs are written once the lock is released.
	logs []func()
}

// Do runs f in a transaction.
func (r *Registry) Do(f func(*Tx)) {
	r.mu.Lock()
	defer r.unlock()
	f(&r.tx)
}

func (r *Registry) unlock() {
	logs := r.tx.logs
	r.tx.logs = nil
	r.mu.Unlock()
	for _, log := range logs {
		log()
	}
}

// Try is Do for a function that can fail.
func (r *Registry) Try(f func(*Tx) error) (err error) {
	r.Do(func(tx *Tx) { err = f(tx) })
	return err
}

// Await returns once test, which runs in a transaction after each Notify, is true,
// or with ctx's error. What test does when it passes is done in that same transaction.
func (r *Registry) Await(ctx context.Context, test func(*Tx) bool) error {
	for {
		var changed chan struct{}
		r.Do(func(tx *Tx) {
			if test(tx) {
				return
			}
			if tx.changed == nil {
				tx.changed = make(chan struct{})
			}
			changed = tx.changed
		})
		if changed == nil {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// AwaitUntil is Await that also ends at a deadline.
func (r *Registry) AwaitUntil(ctx context.Context, deadline time.Time, test func(*Tx) bool) error {
	ctx, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	return r.Await(ctx, test)
}

// Notify has everyone in Await test again. Publishing an event does so too.
func (tx *Tx) Notify() {
	if tx.changed != nil {
		close(tx.changed)
		tx.changed = nil
	}
}

func (tx *Tx) log(level slog.Level, message string, args ...any) {
	r := tx.registry
	tx.logs = append(tx.logs, func() { r.Log.Log(r.ctx, level, message, args...) })
}

// Report keeps a problem for `doctor` and `bridge status`, or with nil clears it.
func (tx *Tx) Report(topic string, err error) {
	if err == nil {
		delete(tx.problems, topic)
		return
	}
	if text := model.Clean(err.Error()); tx.problems[topic] != text {
		tx.problems[topic] = text
		tx.log(slog.LevelWarn, "problem", "topic", topic, "error", err)
	}
}

// Problems lists what has been reported and not cleared.
func (tx *Tx) Problems() []string { return slices.Sorted(maps.Values(tx.problems)) }

// Guarded holds state of another part of the hub under the same lock.
type Guarded[T any] struct{ value T }

// Guard returns a Guarded that holds value.
func Guard[T any](value T) Guarded[T] { return Guarded[T]{value} }

// In returns the state, for use during a transaction.
func (g *Guarded[T]) In(*Tx) *T { return &g.value }
