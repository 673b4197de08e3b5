package engine

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"modernc.org/libquickjs"
	"modernc.org/quickjs"

	"github.com/tabtiller/tabtiller/bridge/js/source"
)

const (
	// MemoryLimit is the most bytes that an engine's values may take.
	MemoryLimit = 256 << 20
	// memoryReserve is added once to a full engine, so that code can run to free it.
	memoryReserve = 8 << 20
	// asyncScript is a script that may await. Its value is a promise of {value}.
	asyncScript = quickjs.EvalGlobal | libquickjs.MJS_EVAL_FLAG_ASYNC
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

// builtIns keeps the scripts working when code declares a variable with one of these names.
const builtIns = "const {ArrayBuffer, Error, InternalError, JSON, Map, Math, Number, Object, Promise, Proxy, RegExp, Set, String} = globalThis;"

// machine is QuickJS with the scripts loaded. Only one goroutine may use it.
type machine struct {
	vm *quickjs.VM
	// entry is the function that runtime.js returns.
	entry       quickjs.Value
	usedReserve bool
}

// newMachine returns a machine whose scripts send their messages to host.
func newMachine(host func(message) error) (*machine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	vm.SetMemoryLimit(MemoryLimit)
	vm.SetCanBlock(false)
	err = vm.RegisterHostFunc("host", func(args []any) (any, error) { return nil, host(messageOf(args)) })
	if err != nil {
		return nil, err
	}
	scripts := "const format = " + formatScript + "const install = " + browserScript + "const start = " + runtimeScript
	entry, err := vm.EvalValue("{"+builtIns+scripts+"start(host, format(), install)}", quickjs.EvalGlobal)
	return &machine{vm: vm, entry: entry}, err
}

// do carries out one of the host's steps.
func (m *machine) do(ctx context.Context, step message) error {
	switch step.Verb {
	case verbEvaluate:
		return m.step(ctx, func() error { return m.evaluate(step.ID, step.First) })
	case verbMakeRoom:
		return m.makeRoom()
	}
	return m.step(ctx, func() error { return m.enter(step.Verb, step.ID, step.First, step.Second) })
}

func (m *machine) enter(args ...any) error {
	_, err := m.entry.Call(quickjs.UndefinedValue, args...)
	return err
}

// evaluate starts code. The host is told when it has ended.
func (m *machine) evaluate(id int, code string) error {
	promise, err := m.vm.EvalValue(m.prepare(code), asyncScript)
	if err != nil {
		return err
	}
	defer promise.Free()
	return m.enter("follow", id, promise)
}

// prepare returns code as a console would read it. Code with a syntax error stays as it is.
func (m *machine) prepare(code string) string {
	forms := []string{source.Redeclarable(code)}
	if trimmed := strings.TrimSpace(code); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		forms = []string{"(" + code + ")", forms[0]}
	}
	for _, form := range forms {
		if form == code {
			break
		}
		if _, err := m.vm.Compile(form, asyncScript); err == nil {
			return form
		}
	}
	return code
}

// step does work and then the promise jobs, until there are none or ctx ends.
func (m *machine) step(ctx context.Context, work func() error) error {
	finish := m.interruptAt(ctx)
	err := work()
	for jobs := 1; jobs > 0 && err == nil && ctx.Err() == nil; {
		jobs, err = m.vm.ExecutePendingJobs()
	}
	finish()
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case !m.hasRoom(16 << 10):
		// A full engine cannot even say so.
		err = ErrMemory
	case err != nil:
		err = engineFailure(err)
	}
	if err != nil {
		m.dropJobs()
	}
	return err
}

// interruptAt interrupts the engine from when ctx ends until finish returns. Once would
// not do, as each call into the engine forgets an earlier interrupt.
func (m *machine) interruptAt(ctx context.Context) (finish func()) {
	finished := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		for {
			m.vm.Interrupt()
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
func (m *machine) dropJobs() {
	m.vm.SetMaxStackSize(1)
	defer m.vm.SetMaxStackSize(0)
	for jobs := 1; jobs > 0; {
		jobs, _ = m.vm.ExecutePendingJobs() // They are meant to fail.
	}
}

func (m *machine) hasRoom(bytes int) bool { return m.enter("allocate", 0, bytes) == nil }

// makeRoom fails unless more code can run in an engine that ran out of memory.
func (m *machine) makeRoom() error {
	if !m.hasRoom(memoryReserve/2) && !m.usedReserve {
		m.usedReserve = true
		m.vm.SetMemoryLimit(MemoryLimit + memoryReserve)
	}
	if !m.hasRoom(memoryReserve / 2) {
		return ErrMemory
	}
	return nil
}

// engineFailure words an exception that no JavaScript caught, such as a syntax error.
func engineFailure(err error) error {
	exception, ok := errors.AsType[*quickjs.Error](err)
	switch {
	case !ok:
		return err
	case exception.Message == ErrMemory.Error():
		return ErrMemory
	case exception.LineNumber > 0:
		return fmt.Errorf("%s: %s (line %d)", exception.Name, exception.Message, exception.LineNumber)
	}
	return err
}
