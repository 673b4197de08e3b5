package js

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/js/engine"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
)

func TestMain(m *testing.M) {
	engine.ServeIfAsked()
	m.Run()
}

// offline is a session whose client has no hub to reach.
type offline struct {
	*Session
	t       *testing.T
	timeout time.Duration
}

func newOffline(t *testing.T) offline {
	s := New(bridge.New(bridge.Options{Paths: settings.Under(t.TempDir()), NoStart: true}))
	t.Cleanup(s.Close)
	return offline{Session: s, t: t}
}

func (o offline) try(code string) (string, error) {
	var lines []string
	value, err := o.Run(o.t.Context(), code, o.timeout, func(line string) { lines = append(lines, line) })
	return strings.Join(append(lines, string(value)), "\n"), err
}

func (o offline) gives(code, want string) {
	o.t.Helper()
	if got, err := o.try(code); err != nil || got != want {
		o.t.Errorf("%s\ngave %.300q, %v; want %q", code, got, err, want)
	}
}

func (o offline) fails(code string, want model.Code, text string) {
	o.t.Helper()
	if _, err := o.try(code); model.CodeOf(err) != want || !strings.Contains(err.Error(), text) {
		o.t.Errorf("%s\nended with %s %v; want %s %q", code, model.CodeOf(err), err, want, text)
	}
}

func TestBindingsLast(t *testing.T) {
	s := newOffline(t)
	for range 2 {
		s.gives("const a = await Promise.resolve(1), {b} = {b: 2}\nlet c; class D { e = 3 } [c]", "[null]")
		s.gives("function f() { const a = 10; return a } c = 4; for (let a = 7; a < 8; a++); [a, b, c, new D().e, f()]", "[1,2,4,3,10]")
	}
	s.fails(`const late = await Promise.reject(new RangeError("no"))`, model.Failed, "RangeError: no")
	s.gives("const late = 5; late", "5")
	s.gives("const r = /[{'`]; const x/, s = `;const ${`let y`}`; r.source + s", "\"[{'`]; const x;const let y\"")
	s.fails("1 +\n+ )", model.Failed, "(line 2)")
	s.fails("throw {code: 'USAGE'}", model.Failed, `Uncaught {"code":"USAGE"}`)
	if _, err := s.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.fails("a", model.Failed, "ReferenceError")
}

func TestValuesAndOutput(t *testing.T) {
	s := newOffline(t)
	s.gives("undefined", "")
	s.gives("{a: 1}", `{"a":1}`)
	s.gives("Promise.resolve('é😀')", `"é😀"`)
	s.gives("console.log('a', 1, [2], null, undefined); 3", "a 1 [2] null undefined\n3")
	s.gives("o = {}; p = {}; o.o = o; [o, p, p, 1n, NaN, new Set([1]), f => f, chrome.tabs]",
		`[{"o":"[Circular]"},{},{},"1n","NaN",[1],"[Function anonymous]","[chrome.tabs]"]`)
	s.gives("clearTimeout(setTimeout(console.log, 0, 0)); for (const n of [1, 2]) setTimeout(console.log, 0, n);"+
		"await new Promise(done => setTimeout(done, 5))", "1\n2\n")
	flood, _ := s.try("for (let i = 0; i < 2000; i++) console.log('x'.repeat(1023))")
	if len(flood) > maxOutput+100 || !strings.Contains(flood, "976 more lines were left out") {
		t.Errorf("a flood gave %d bytes", len(flood))
	}
}

func TestNoFilesOrNetwork(t *testing.T) {
	s := newOffline(t)
	s.gives("['fetch', 'require', 'process', 'std', 'os', 'host', 'print', 'WebSocket'].filter(name => name in globalThis)", "[]")
	for _, module := range []string{"std", "os", "./format.js"} {
		s.fails("await import('"+module+"')", model.Failed, "could not load module")
	}
}

func TestTimeLimitStopsCodeForGood(t *testing.T) {
	s := newOffline(t)
	hurried := s
	hurried.timeout = 100 * time.Millisecond
	s.gives("let n = 0", "")
	for _, code := range []string{
		"for (;;) try { for (;;) n++ } catch {}",
		"for (;;) try { n++; await 0 } catch {}",
		"(function again() { n++; Promise.resolve().then(again, again) })()",
		"for (;;) { n++; await new Promise(done => setTimeout(done)) }",
		"for (;;) { n++; await chrome.tabs.query({}).catch(() => {}) }",
		"setInterval(() => n++); await new Promise(() => {})",
		"/(a+)+$/.test('a'.repeat(60) + 'b')",
		"({toJSON() { for (;;); }})",
	} {
		hurried.fails(code, model.LimitExceeded, "time limit of 100ms")
		s.gives("const before = n; await new Promise(done => setTimeout(done, 20)); n - before", "0")
	}
	s.fails("(function deep() { deep() })()", model.Failed, "stack overflow")
	s.fails("JSON.parse('['.repeat(1e6))", model.Failed, "stack overflow")
}

func TestMemoryLimit(t *testing.T) {
	s := newOffline(t)
	s.gives("const kept = 1", "")
	s.fails("new ArrayBuffer(1 << 30)", model.LimitExceeded, "memory limit of 256 MiB")
	const fill = "for (let i = 0; i < 250; i++) big.push(new ArrayBuffer(1 << 20)); await 0; for (;;) big = {big}"
	s.fails("let big = [];"+fill, model.LimitExceeded, "the bindings are kept")
	s.gives("kept", "1")
	s.fails("for (;;) big = {big}", model.LimitExceeded, "have been dropped")
	s.gives("typeof kept", `"undefined"`)
}

func TestCancelAndResetStopCode(t *testing.T) {
	s := newOffline(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, stop := range []func(){cancel, func() { _, _ = s.Reset(t.Context()) }} {
		_, err := s.Run(ctx, "console.log(); for (;;);", 0, func(string) { go stop() })
		if model.CodeOf(err) != model.Cancelled {
			t.Errorf("the code ended with %v", err)
		}
		s.gives("1", "1")
		ctx = t.Context()
	}
}

func TestAnEngineThatCannotBeInterruptedIsEnded(t *testing.T) {
	s := newOffline(t)
	hurried := s
	hurried.timeout = 100 * time.Millisecond
	s.gives("const lost = 1", "")
	hurried.fails("Array.prototype.includes.call({length: 2 ** 53 - 1}, 1)", model.LimitExceeded, "the bindings are lost")
	s.gives("typeof lost", `"undefined"`)
}

func TestBuiltInNamesCanBeTaken(t *testing.T) {
	s := newOffline(t)
	s.gives("const Map = 1, Error = 2, Promise = 3, String = 4; [await chrome.tabs.query().catch(e => e.message > ''), NaN]", `[true,"NaN"]`)
}
