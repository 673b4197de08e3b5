// Package debounce runs work once after a burst of triggers.
package debounce

import (
	"context"
	"time"
)

// Debouncer joins the triggers that come before its work begins.
type Debouncer struct{ pending chan struct{} }

// New returns a debouncer that has not been triggered.
func New() Debouncer { return Debouncer{make(chan struct{}, 1)} }

// Trigger asks for the work to be run. It never blocks.
func (d Debouncer) Trigger() {
	select {
	case d.pending <- struct{}{}:
	default:
	}
}

// Wait returns a delay after the next trigger, or at a timeout that is not zero if none
// has come. It reports false if done is closed first.
func (d Debouncer) Wait(done <-chan struct{}, timeout, delay time.Duration) bool {
	var timedOut <-chan time.Time
	if timeout > 0 {
		timedOut = time.After(timeout)
	}
	select {
	case <-d.pending:
	case <-timedOut:
		return true
	case <-done:
		return false
	}
	select {
	case <-time.After(delay):
		return true
	case <-done:
		return false
	}
}

// Run calls work a delay after each trigger, until ctx ends.
func (d Debouncer) Run(ctx context.Context, delay time.Duration, work func()) {
	for d.Wait(ctx.Done(), 0, delay) {
		work()
	}
}
