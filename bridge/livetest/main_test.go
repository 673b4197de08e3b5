package livetest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

var must, eventually, within = browsertest.Must, browsertest.Eventually, browsertest.Context

func TestMain(m *testing.M) { browsertest.Main(m) }

// stored is an event that a test can fire at will, and the mirror has no use for.
const stored = "storage.session.onChanged"

var counter int

// undisturbed returns the world once the extension has stored what earlier tests' tabs gave it to store.
func undisturbed(t *testing.T) *browsertest.World {
	t.Helper()
	w := browsertest.Shared(t)
	w.Loaded(t)
	w.Chrome(t, nil, `await new Promise((resolve) => {
		let timer;
		const stirred = () => {
			clearTimeout(timer);
			timer = setTimeout(() => resolve(chrome.storage.session.onChanged.removeListener(stirred)), 1000);
		};
		chrome.storage.session.onChanged.addListener(stirred);
		stirred();
	})`)
	return w
}

// fire causes one stored event for each value, and returns once they have happened.
func fire(t *testing.T, w *browsertest.World, values ...string) {
	t.Helper()
	counter++
	w.Chrome(t, nil, `for (const [i, value] of %s.entries()) await chrome.storage.session.set({["k" + %s + "-" + i]: value})`, values, counter)
	// This answer follows the events on their way to the hub.
	_, err := w.Client.Call(within(t), "runtime.getPlatformInfo")
	must(t, err)
}

// values is the inverse of fire.
func values(entries []bridge.Entry) string {
	var all []string
	for _, e := range entries {
		var changes map[string]struct{ NewValue string }
		_ = json.Unmarshal(e.Args[0], &changes) // What cannot be read is missed by the caller.
		for _, change := range changes {
			all = append(all, change.NewValue)
		}
	}
	return strings.Join(all, " ")
}

func watch(t *testing.T, client *bridge.Client, spec bridge.WatchSpec) *bridge.Watch {
	t.Helper()
	watch, err := client.Watch(within(t), spec)
	must(t, err)
	ctx := within(t)
	t.Cleanup(func() { must(t, watch.Close(context.WithoutCancel(ctx))) })
	return watch
}

func read(t *testing.T, watch *bridge.Watch, options bridge.ReadOptions) bridge.Batch {
	t.Helper()
	batch, err := watch.Read(within(t), options)
	must(t, err)
	return batch
}

// until reads on until a batch passes the test, and returns that batch.
func until(t *testing.T, watch *bridge.Watch, options bridge.ReadOptions, test func(bridge.Batch) bool) bridge.Batch {
	t.Helper()
	for batch, err := range watch.Follow(within(t), options) {
		must(t, err)
		if test(batch) {
			return batch
		}
		t.Logf("passing over %.300v", fmt.Sprintf("%+v", batch))
	}
	t.Fatal("the watch has closed")
	return bridge.Batch{}
}

func entry(t *testing.T, watch *bridge.Watch, filter string) bridge.Entry {
	t.Helper()
	return until(t, watch, bridge.ReadOptions{Filter: filter, Limit: 1}, func(b bridge.Batch) bool { return len(b.Entries) > 0 }).Entries[0]
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in %.2000q", part, text)
		}
	}
}

func refused(t *testing.T, err error, code model.Code, text string) {
	t.Helper()
	if model.CodeOf(err) != code || !strings.Contains(err.Error(), text) {
		t.Fatalf("want %s with %q, got %s: %v", code, text, model.CodeOf(err), err)
	}
}

// becomes waits until an expression in the extension's worker has a value.
func becomes(t *testing.T, w *browsertest.World, want bool, expression string) {
	t.Helper()
	eventually(t, func() error {
		var got bool
		if w.Chrome(t, &got, "return "+expression); got != want {
			return fmt.Errorf("%s is still %t", expression, got)
		}
		return nil
	})
}

// debugged is an expression that says whether the extension's debugger is on a tab.
func debugged(tab model.TabID) string {
	return fmt.Sprintf(`chrome.debugger.sendCommand({tabId: %d}, "Page.getNavigationHistory").then(() => true, () => false)`, tab)
}

// output is what a running command has written.
type output struct {
	sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.Lock()
	defer o.Unlock()
	return o.text.String()
}

func (o *output) shows(t *testing.T, text string) {
	t.Helper()
	eventually(t, func() error {
		if !strings.Contains(o.String(), text) {
			return fmt.Errorf("no %q in %.2000q", text, o)
		}
		return nil
	})
}

type running struct {
	*exec.Cmd
	out, err output
}

// stream starts a command and waits until it listens. Stdout may be nil.
func stream(t *testing.T, w *browsertest.World, stdout *os.File, args ...any) *running {
	t.Helper()
	r := &running{Cmd: w.Command(args...)}
	if r.Stdout, r.Stderr = &r.out, &r.err; stdout != nil {
		r.Stdout = stdout
		defer stdout.Close()
	}
	must(t, r.Start())
	stop := context.AfterFunc(within(t), func() { _ = r.Process.Kill() }) // It may have ended.
	t.Cleanup(func() {
		stop()
		_, _ = r.Process.Kill(), r.Wait()
	})
	r.err.shows(t, "watching")
	return r
}

func (r *running) ends(t *testing.T, code int) {
	t.Helper()
	if _ = r.Wait(); r.ProcessState.ExitCode() != code {
		t.Fatalf("want exit %d, got %v\n%s%s", code, r.ProcessState, &r.out, &r.err)
	}
}
