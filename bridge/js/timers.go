package js

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"
)

const maxTimers = 10_000

type timer struct {
	id    int
	due   time.Time
	scope context.Context
}

// timers are in the order in which they fire.
type timers []timer

func (ts *timers) add(t timer) error {
	if len(*ts) == maxTimers {
		return fmt.Errorf("%d timers are waiting, which is the limit", maxTimers)
	}
	later := sort.Search(len(*ts), func(i int) bool { return (*ts)[i].due.After(t.due) })
	*ts = slices.Insert(*ts, later, t)
	return nil
}

func (ts *timers) remove(id int) {
	*ts = slices.DeleteFunc(*ts, func(t timer) bool { return t.id == id })
}

// prune removes the timers of code that was stopped.
func (ts *timers) prune() {
	*ts = slices.DeleteFunc(*ts, func(t timer) bool { return t.scope.Err() != nil })
}

// next is ready when the first timer is due.
func (ts *timers) next() <-chan time.Time {
	if len(*ts) == 0 {
		return nil
	}
	return time.After(time.Until((*ts)[0].due))
}

func (ts *timers) pop() timer {
	first := (*ts)[0]
	*ts = (*ts)[1:]
	return first
}
