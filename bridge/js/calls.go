package js

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tabtiller/tabtiller/model"
)

const (
	// maxSent keeps well under the hub's limit for one client. More calls wait their turn.
	maxSent = 256
	// maxCalls and maxCallBytes bound those that wait, which the engine's limit does not.
	maxCalls     = 20_000
	maxCallBytes = 64 << 20
)

// call is one request from JavaScript. Result and err may be read once done is closed.
type call struct {
	id         int
	op, params string
	// scope ends when nobody wants the answer any more.
	scope context.Context

	done   chan struct{}
	result json.RawMessage
	err    error
}

// name is what a person is told of the call.
func (c *call) name() string {
	var p params
	_ = json.Unmarshal([]byte(c.params), &p) // Without them, the op says enough.
	name := cmp.Or(p.Method, p.Action, c.op)
	if p.Tab != 0 {
		return fmt.Sprintf("%s in tab %d", name, p.Tab)
	}
	return name
}

// calls are those of one loop that it has not been given the answer to.
type calls struct {
	answered chan *call
	turns    chan struct{}

	mu    sync.Mutex
	count int
	bytes int
	// sent holds the calls that run to their end even if their scope does not.
	sent map[*call]bool
}

func newCalls() *calls {
	return &calls{answered: make(chan *call), turns: make(chan struct{}, maxSent), sent: map[*call]bool{}}
}

func (cs *calls) start(c *call, a *api, m method) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.count == maxCalls || cs.bytes+len(c.params) > maxCallBytes {
		return fmt.Errorf("too many calls are waiting: the limit is %d, or %d MiB of arguments", maxCalls, maxCallBytes>>20)
	}
	cs.count++
	cs.bytes += len(c.params)
	c.done = make(chan struct{})
	go func() {
		defer cs.forget(c)
		select {
		case cs.turns <- struct{}{}:
			defer func() { <-cs.turns }()
			cs.perform(c, a, m)
		case <-c.scope.Done():
		}
	}()
	return nil
}

func (cs *calls) perform(c *call, a *api, m method) {
	if !cs.markSent(c) {
		return
	}
	ctx := context.WithoutCancel(c.scope)
	if m.waits {
		ctx = c.scope
	}
	c.result, c.err = a.perform(ctx, m, c.params)
	if m.waits && ctx.Err() != nil {
		c.err = model.Errorf(model.Cancelled, "it was cancelled")
	}
	close(c.done)
	select {
	case cs.answered <- c:
	case <-c.scope.Done():
	}
}

// markSent reports whether the call is still wanted. If so, a reset will wait for it.
func (cs *calls) markSent(c *call) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c.scope.Err() == nil {
		cs.sent[c] = true
	}
	return cs.sent[c]
}

func (cs *calls) forget(c *call) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.count--
	cs.bytes -= len(c.params)
	delete(cs.sent, c)
}

// unanswered returns the calls that are on their way, oldest first.
func (cs *calls) unanswered() []*call {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.SortedFunc(maps.Keys(cs.sent), func(a, b *call) int { return a.id - b.id })
}
