package js

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/bridge/js/engine"
	"github.com/tabtiller/tabtiller/model"
)

// run is one piece of code on its way. Value and err may be read once done is closed.
type run struct {
	ctx  context.Context
	code string
	log  func(string)
	done chan struct{}

	id    int
	ended bool
	value json.RawMessage
	err   error
	// scope lasts beyond a run that ends by itself, as do its timers and calls.
	scope context.Context
	stop  context.CancelFunc
}

// loop is the event loop: the one goroutine that uses an engine.
type loop struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	runs chan *run
	done chan struct{}

	api    *api
	calls  *calls
	timers timers
	output output
	// engine is nil until a run needs it, and active between runs.
	engine *engine.Process
	active *run
	count  int
}

func startLoop(a *api) *loop {
	l := &loop{runs: make(chan *run), done: make(chan struct{}), api: a, calls: newCalls()}
	l.ctx, l.stop = context.WithCancelCause(context.Background())
	go l.serve()
	return l
}

func (l *loop) serve() {
	defer close(l.done)
	defer l.dropEngine()
	for l.ctx.Err() == nil {
		runs := l.runs
		var stopped <-chan struct{}
		if l.active != nil {
			runs = nil
			stopped = l.active.ctx.Done()
		}
		select {
		case r := <-runs:
			l.begin(r)
		case c := <-l.calls.answered:
			if c.scope.Err() == nil {
				l.step(func(ctx context.Context) error { return l.engine.Settle(ctx, c.id, c.result, c.err) })
			}
		case <-l.timers.next():
			if t := l.timers.pop(); t.scope.Err() == nil {
				l.step(func(ctx context.Context) error { return l.engine.Fire(ctx, t.id) })
			}
		case <-stopped:
			l.abort(context.Cause(l.active.ctx))
		case <-l.ctx.Done():
		}
	}
	l.abort(errReset)
}

func (l *loop) begin(r *run) {
	l.count++
	r.id = l.count
	l.active = r
	l.output.attach(r.log)
	if l.engine == nil {
		l.engine, r.err = engine.Start(l.ctx, l)
	}
	if r.err != nil {
		l.reply()
		return
	}
	r.scope, r.stop = context.WithCancel(l.engine.Context())
	l.step(func(ctx context.Context) error { return l.engine.Evaluate(ctx, r.id, r.code) })
}

// step runs some JavaScript with all that it sets off at once. Between runs, it has a
// time limit of its own.
func (l *loop) step(work func(context.Context) error) {
	ctx, stop := context.WithTimeoutCause(l.ctx, Timeout, fmt.Errorf("it ran for %v without a break", Timeout))
	defer stop()
	if l.active != nil {
		ctx = l.active.ctx
	}
	err := work(ctx)
	if err == nil && l.active != nil && errors.Is(l.active.err, engine.ErrMemory) {
		err = engine.ErrMemory
	}
	switch {
	case errors.Is(err, engine.ErrMemory):
		l.abort(l.recoverMemory())
	case errors.Is(err, engine.ErrLost):
		l.dropEngine()
		l.abort(err)
	case err != nil:
		l.abort(err)
	case l.active != nil && l.active.ended:
		l.reply()
	}
}

func (l *loop) recoverMemory() error {
	outcome := "the bindings are kept, so set the large ones to null"
	if l.engine.MakeRoom(l.ctx) != nil {
		l.dropEngine()
		outcome = "the bindings filled it, and have been dropped"
	}
	return model.Errorf(model.LimitExceeded, "the code was stopped at the memory limit of %d MiB; %s", engine.MemoryLimit>>20, outcome)
}

// abort fails the active run, and drops what it waits for, so that it never goes on.
func (l *loop) abort(err error) {
	if l.active == nil {
		l.output.write("Code that ran between calls was stopped: " + err.Error())
		return
	}
	l.active.stop()
	l.timers.prune()
	l.active.value = nil
	l.active.err = err
	l.reply()
}

func (l *loop) reply() {
	l.output.detach()
	close(l.active.done)
	l.active = nil
}

func (l *loop) dropEngine() {
	if l.engine != nil {
		l.engine.Close()
		l.engine = nil
	}
}

// scope is what a timer or a call that starts now ends with.
func (l *loop) scope() context.Context {
	if l.active != nil {
		return l.active.scope
	}
	return l.engine.Context()
}

// The methods below make the loop an engine.Host.

func (l *loop) Send(id int, op, params string) error {
	method, known := methods[op]
	if !known {
		return fmt.Errorf("there is no operation %q", op)
	}
	return l.calls.start(&call{id: id, op: op, params: params, scope: l.scope()}, l.api, method)
}

func (l *loop) SetTimer(id int, delay time.Duration) error {
	return l.timers.add(timer{id: id, due: time.Now().Add(delay), scope: l.scope()})
}

func (l *loop) ClearTimer(id int) { l.timers.remove(id) }

func (l *loop) Log(line string) { l.output.write(line) }

func (l *loop) End(id int, value json.RawMessage, err error) {
	if l.active != nil && l.active.id == id {
		l.active.ended = true
		l.active.value = value
		l.active.err = err
	}
}
