package js

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"modernc.org/libquickjs"
	"modernc.org/quickjs"

	"github.com/tabtiller/tabtiller/model"
)

const (
	memoryLimit = 256 << 20
	// memoryReserve is added once to a full engine, so that code can run to free it.
	memoryReserve = 8 << 20
	// asyncScript is a script that may await. Its value is a promise of {value}.
	asyncScript = quickjs.EvalGlobal | libquickjs.MJS_EVAL_FLAG_ASYNC
)

var (
	errMemory = errors.New("out of memory")
	errBroken = errors.New("the JavaScript engine failed, and its bindings are lost")
)

// Each script is one function expression.
var (
	//go:embed runtime.js
	runtimeScript string
	//go:embed format.js
	formatScript string
	//go:embed browser.js
	browserScript string
)

// engine is QuickJS with the scripts loaded. Only one goroutine may use it.
type engine struct {
	// ctx ends with the engine.
	ctx  context.Context
	stop context.CancelFunc
	vm   *quickjs.VM
	// entry is the function that runtime.js returns.
	entry       quickjs.Value
	usedReserve bool
}

func newEngine(ctx context.Context, h host) (*engine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, fmt.Errorf("starting JavaScript: %w", err)
	}
	vm.SetMemoryLimit(memoryLimit)
	vm.SetCanBlock(false)
	e := &engine{vm: vm}
	err = vm.RegisterHostFunc("host", func(args []any) (any, error) { return nil, dispatch(h, args) })
	if err == nil {
		script := "const format = " + formatScript + "const install = " + browserScript + "const start = " + runtimeScript
		e.entry, err = vm.EvalValue("{"+script+"start(host, format(), install)}", quickjs.EvalGlobal)
	}
	if err != nil {
		vm.Close()
		return nil, fmt.Errorf("starting JavaScript: %w", err)
	}
	e.ctx, e.stop = context.WithCancel(ctx)
	return e, nil
}

func (e *engine) close() {
	e.stop()
	e.entry.Free()
	e.vm.Close()
}

func (e *engine) enter(args ...any) error {
	_, err := e.entry.Call(quickjs.UndefinedValue, args...)
	return err
}

// evaluate starts code. The host is told when it has ended.
func (e *engine) evaluate(id int, code string) error {
	promise, err := e.vm.EvalValue(e.prepare(code), asyncScript)
	if err != nil {
		return err
	}
	defer promise.Free()
	return e.enter("follow", id, promise)
}

// prepare returns code as a console would read it. Code with a syntax error stays as it is.
func (e *engine) prepare(code string) string {
	forms := []string{redeclarable(code)}
	if trimmed := strings.TrimSpace(code); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		forms = []string{"(" + code + ")", forms[0]}
	}
	for _, form := range forms {
		if form == code {
			break
		}
		if _, err := e.vm.Compile(form, asyncScript); err == nil {
			return form
		}
	}
	return code
}

// settle answers a call.
func (e *engine) settle(id int, result json.RawMessage, failure error) error {
	if failure != nil {
		return e.enter("reject", id, string(model.CodeOf(failure)), failure.Error())
	}
	return e.enter("resolve", id, string(result))
}

func (e *engine) fire(timer int) error { return e.enter("fire", timer) }

// step does work and then the promise jobs, until there are none or ctx ends.
func (e *engine) step(ctx context.Context, work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%w: %v", errBroken, fault)
		}
	}()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(e.ctx, func() { stop(errReset) })()
	finish := e.interruptAt(ctx)
	err = work()
	for jobs := 1; jobs > 0 && err == nil && ctx.Err() == nil; {
		jobs, err = e.vm.ExecutePendingJobs()
	}
	finish()
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case !e.hasRoom(16 << 10):
		// A full engine cannot even say so.
		err = errMemory
	case err != nil:
		err = engineFailure(err)
	}
	if err != nil {
		e.dropJobs()
	}
	return err
}

// interruptAt interrupts the engine from when ctx ends until finish returns. Once would
// not do, as each call into the engine forgets an earlier interrupt.
func (e *engine) interruptAt(ctx context.Context) (finish func()) {
	finished := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		for {
			e.vm.Interrupt()
			select {
			case <-finished:
				return
			case <-time.After(time.Millisecond):
			}
		}
	})
	return func() {
		if !stop() {
			finished <- struct{}{}
		}
	}
}

// dropJobs empties the queue of promise jobs, so that `for (;;) await 0` stays stopped.
// With no stack, each job fails before it can add another.
func (e *engine) dropJobs() {
	e.vm.SetMaxStackSize(1)
	defer e.vm.SetMaxStackSize(0)
	for jobs := 1; jobs > 0; {
		jobs, _ = e.vm.ExecutePendingJobs() // They are meant to fail.
	}
}

func (e *engine) hasRoom(bytes int) bool { return e.enter("allocate", 0, bytes) == nil }

// makeRoom reports whether more code can run in an engine that ran out of memory.
func (e *engine) makeRoom() bool {
	if !e.hasRoom(memoryReserve/2) && !e.usedReserve {
		e.usedReserve = true
		e.vm.SetMemoryLimit(memoryLimit + memoryReserve)
	}
	return e.hasRoom(memoryReserve / 2)
}

// engineFailure words an exception that no JavaScript caught, such as a syntax error.
func engineFailure(err error) error {
	exception, ok := errors.AsType[*quickjs.Error](err)
	switch {
	case !ok:
		return err
	case exception.Message == errMemory.Error():
		return errMemory
	case exception.LineNumber > 0:
		return model.Errorf(model.Failed, "%s: %s (line %d)", exception.Name, exception.Message, exception.LineNumber)
	}
	return model.Errorf(model.Failed, "%v", err)
}
