package runner_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/internal/wiretest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

type object = map[string]any

// errNoAnswer, from an intercept, leaves a call unanswered for ever.
var errNoAnswer = errors.New("no answer")

// fakeBrowser is a runner.Browser whose calls cross a real wire.Peer to a few lines
// that stand in for Chrome. It knows none of Chrome's rules, which the hub's tests
// cover: it is for what a job does when a call fails, hangs or races the person.
type fakeBrowser struct {
	t              *testing.T
	hub, extension *wire.Peer
	// intercept sees each call first. If it returns an error, the call has no effect.
	intercept func(method string) error

	mu     sync.Mutex
	mirror *model.Browser
	// changed is closed and replaced at each event.
	changed chan struct{}
	// received counts the calls by method.
	received map[string]int
}

func newFakeBrowser(t *testing.T, scene string) *fakeBrowser {
	hub, extension := wiretest.Pipe(t)
	f := &fakeBrowser{
		t: t, hub: wire.NewPeer(hub), extension: wire.NewPeer(extension),
		intercept: func(string) error { return nil },
		mirror:    modeltest.Scene(scene), changed: make(chan struct{}), received: map[string]int{},
	}
	wiretest.Serve(t, f.hub, nil)
	wiretest.Serve(t, f.extension, f.handle)
	return f
}

func (f *fakeBrowser) Send(method string, args ...any) *wire.Pending {
	return f.Ask(wire.ExtCall, wire.NativeCall{Method: method, Args: args})
}

func (f *fakeBrowser) Ask(op string, body any) *wire.Pending { return f.hub.Ask(op, body, nil) }

func (f *fakeBrowser) NameWindow(model.WindowID, string) error { return nil }

func (f *fakeBrowser) View(read func(*model.Browser)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	read(f.mirror)
}

func (f *fakeBrowser) Await(ctx context.Context, test func(*model.Browser) bool) error {
	for {
		select {
		case <-f.hub.Done():
			return runner.ErrGone
		default:
		}
		f.mu.Lock()
		passed := test(f.mirror)
		changed := f.changed
		f.mu.Unlock()
		if passed {
			return nil
		}
		select {
		case <-changed:
		case <-f.hub.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// count returns how often a method has been called, including a call that is being intercepted.
func (f *fakeBrowser) count(method string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.received[method]
}

// emit applies one of Chrome's events to the mirror.
func (f *fakeBrowser) emit(name string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.mirror.Apply(model.NewEvent(name, args...)); err != nil {
		f.t.Error(err)
	}
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *fakeBrowser) move(id model.TabID, index int) {
	f.emit(model.TabMoved, id, object{"toIndex": index})
}

func (f *fakeBrowser) remove(id model.TabID) { f.emit(model.TabRemoved, id, object{}) }

func (f *fakeBrowser) handle(request wire.Header, body []byte) {
	var call struct {
		Method string
		Args   []json.RawMessage
	}
	if err := json.Unmarshal(body, &call); err != nil {
		f.t.Error(err)
	}
	f.View(func(*model.Browser) { f.received[call.Method]++ })
	reply := wire.Header{ID: request.ID}
	var result any
	switch err := f.intercept(call.Method); {
	case errors.Is(err, errNoAnswer):
		return
	case err != nil:
		reply.Error = &model.Error{Code: model.BrowserError, Message: err.Error()}
	default:
		result = f.perform(model.Event{Name: call.Method, Args: call.Args})
	}
	_ = f.extension.Send(reply, result) // The test may have hung up.
}

// perform carries out a call, which it takes as an Event in order to decode its arguments.
func (f *fakeBrowser) perform(call model.Event) (result any) {
	var ids []model.TabID
	var options struct {
		Index    int
		WindowID model.WindowID
		URL      string
	}
	var err error
	switch call.Name {
	case "tabs.move":
		err = call.Decode(&ids, &options)
		f.move(ids[0], options.Index)
	case "tabs.remove":
		err = call.Decode(&ids)
		for _, id := range ids {
			f.remove(id)
		}
	case "tabs.create":
		// The tab for https://x.example/ gets the id 'x'.
		err = call.Decode(&options)
		result = object{
			"id": model.Host(options.URL)[0], "url": options.URL,
			"windowId": options.WindowID, "index": options.Index, "groupId": model.NoGroup,
		}
		f.emit(model.TabCreated, result)
	case "runtime.getPlatformInfo", "tabs.ungroup":
		// The runner's two probes, which change nothing.
	default:
		f.t.Errorf("unexpected call of %s", call.Name)
	}
	if err != nil {
		f.t.Error(err)
	}
	return result
}
