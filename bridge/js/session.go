// Package js is a JavaScript session whose bindings last between calls. It has no files
// and no network, and reaches the browser only through a bridge.Client, so it can do
// just what that client may. A program that uses it calls engine.ServeIfAsked first.
package js

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Timeout is how long code may run unless its caller says otherwise.
const Timeout = wire.CallTimeout

var errReset = model.Errorf(model.Cancelled, "the JavaScript session was reset while this code ran")

// Session is safe for concurrent use. Its runs take turns.
type Session struct {
	client atomic.Pointer[bridge.Client]

	mu sync.Mutex
	// loop is nil until the first run, and after a reset.
	loop *loop
	// lastReset is nil until the first one.
	lastReset *reset
}

// New returns a session, which starts its engine when it is first used.
func New(client *bridge.Client) *Session {
	s := &Session{}
	s.Use(client)
	return s
}

// Use sends later calls through another client, such as one for a new session name.
func (s *Session) Use(client *bridge.Client) { s.client.Store(client) }

// Run runs code, which may await, and returns its last expression's value as JSON, or
// nothing for undefined. Log is given what console.log writes until Run returns. When
// the time is up or ctx ends, the code stops and the bindings stay.
func (s *Session) Run(ctx context.Context, code string, timeout time.Duration, log func(string)) (json.RawMessage, error) {
	timeout = cmp.Or(timeout, Timeout)
	late := model.Errorf(model.LimitExceeded, "the code was stopped at its time limit of %v", timeout)
	ctx, stop := context.WithTimeoutCause(ctx, timeout, late)
	defer stop()
	l, lastReset := s.start()
	if lastReset != nil {
		if _, err := lastReset.wait(ctx); err != nil {
			return nil, err
		}
	}
	r := &run{ctx: ctx, code: code, log: log, done: make(chan struct{})}
	select {
	case l.runs <- r:
		<-r.done
		return r.value, r.err
	case <-l.ctx.Done():
		return nil, errReset
	case <-ctx.Done():
		if context.Cause(ctx) == late { //nolint:errorlint // It is this very error.
			return nil, model.Errorf(model.LimitExceeded, "nothing ran, because earlier code is still running: a reset stops it")
		}
		return nil, ctx.Err()
	}
}

func (s *Session) start() (*loop, *reset) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loop == nil {
		s.loop = startLoop(newAPI(s.client.Load))
	}
	return s.loop, s.lastReset
}

// Reset stops the code, drops the bindings, waits for the calls already sent, and closes
// the watches. If ctx ends first it goes on, and later runs wait for it.
func (s *Session) Reset(ctx context.Context) (wire.JSReset, error) {
	s.mu.Lock()
	r := startReset(s.client.Load(), s.loop, s.lastReset)
	s.lastReset = r
	s.loop = nil
	s.mu.Unlock()
	return r.wait(ctx)
}

// Close frees the engine. Its watches end with the client, which is the caller's to close.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loop != nil {
		s.loop.stop(errReset)
		<-s.loop.done
		s.loop = nil
	}
}
