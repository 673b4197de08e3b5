// Package engine runs QuickJS in a second process of this program. Some of its built-ins
// never look for an interrupt, so only a process can be held to a time limit; and its
// memory and its faults stay out of the hub.
package engine

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// stopTime is how long an interrupted engine has before it is killed.
const stopTime = 2 * time.Second

var (
	// ErrMemory is the failure of code that reached MemoryLimit.
	ErrMemory = errors.New("out of memory")
	// ErrLost is part of a failure after which the process can only be closed.
	ErrLost = errors.New("the bindings are lost")
)

// Process is a running engine, for one goroutine to use. Each step runs some JavaScript
// with all that it sets off at once, and calls the Host meanwhile. If the step's context
// ends first, so does the JavaScript.
type Process struct {
	ctx      context.Context
	kill     context.CancelFunc
	cmd      *exec.Cmd
	host     Host
	out      *gob.Encoder
	incoming chan message
}

// Start starts an engine, which is killed when ctx ends.
func Start(ctx context.Context, host Host) (*Process, error) {
	p := &Process{host: host, incoming: make(chan message)}
	p.ctx, p.kill = context.WithCancel(ctx)
	if err := p.start(); err != nil {
		p.kill()
		return nil, fmt.Errorf("starting JavaScript: %w", err)
	}
	return p, nil
}

func (p *Process) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	p.cmd = exec.CommandContext(p.ctx, self, argument)
	p.cmd.SysProcAttr = windowless()
	p.cmd.Stderr = os.Stderr
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	p.out = gob.NewEncoder(stdin)
	go p.read(stdout)
	return p.cmd.Start()
}

func (p *Process) read(stdout io.Reader) {
	defer close(p.incoming)
	for in := gob.NewDecoder(stdout); ; {
		var m message
		if in.Decode(&m) != nil {
			return
		}
		select {
		case p.incoming <- m:
		case <-p.ctx.Done():
			return
		}
	}
}

// Context ends when the engine is closed.
func (p *Process) Context() context.Context { return p.ctx }

// Close kills the engine.
func (p *Process) Close() {
	p.kill()
	_ = p.cmd.Wait() // It was killed.
}

// Evaluate starts code. The Host is told when that has ended.
func (p *Process) Evaluate(ctx context.Context, id int, code string) error {
	return p.step(ctx, message{Verb: verbEvaluate, ID: id, First: code})
}

// Settle answers a call.
func (p *Process) Settle(ctx context.Context, id int, result json.RawMessage, failure error) error {
	if failure != nil {
		return p.step(ctx, message{"reject", id, string(model.CodeOf(failure)), failure.Error()})
	}
	return p.step(ctx, message{Verb: "resolve", ID: id, First: string(result)})
}

// Fire runs a timer's function.
func (p *Process) Fire(ctx context.Context, id int) error {
	return p.step(ctx, message{Verb: "fire", ID: id})
}

// MakeRoom follows ErrMemory, and fails unless more code can run.
func (p *Process) MakeRoom(ctx context.Context) error {
	return p.step(ctx, message{Verb: verbMakeRoom})
}

func (p *Process) step(ctx context.Context, first message) error {
	p.send(first)
	ended := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case m, alive := <-p.incoming:
			switch {
			case p.ctx.Err() != nil:
				return context.Cause(p.ctx)
			case !alive:
				return fmt.Errorf("the JavaScript engine has ended, and %w", ErrLost)
			case m.Verb == verbDone && overdue != nil:
				return context.Cause(ctx)
			case m.Verb == verbDone:
				return m.failure()
			}
			err := dispatch(p.host, m)
			if m.needsAnswer() {
				p.send(outcome(verbAnswer, err))
			}
		case <-ended:
			ended = nil
			p.send(message{Verb: verbInterrupt})
			overdue = time.After(stopTime)
		case <-overdue:
			return fmt.Errorf("%w; its engine had to be killed, and %w", context.Cause(ctx), ErrLost)
		}
	}
}

func (p *Process) send(m message) {
	_ = p.out.Encode(m) // If the process has ended, so does incoming.
}
