package hub

import (
	"context"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/ring"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	// idleTime is how long the debugger stays on a tab that nobody uses.
	idleTime = 5 * time.Second
	// consoleBacklog is how much of a console is kept for a watch that comes later.
	consoleBacklog = 1000

	debuggerEvent  = "debugger.onEvent"
	debuggerDetach = "debugger.onDetach"
)

// attachment is the debugger on one tab, shared by all who need it, since a
// second attach fails. The extension lets go of them all when its connection ends.
type attachment struct {
	browser *browser
	tab     model.TabID
	// attached is closed once Chrome has answered, with refusal if it said no.
	attached chan struct{}
	refusal  error

	// All below is guarded by the hub's mu.
	users   int
	idle    *time.Timer
	watches map[*watch]bool
	console *ring.Ring
	worlds  devtools.Worlds
	origins devtools.Origins
	// top is the id of the top frame, once known.
	top string
}

type debuggee struct {
	Tab model.TabID `json:"tabId"`
	// Session is set on the events of a frame or a worker that was attached by hand.
	Session string `json:"sessionId,omitempty"`
}

func (h *Hub) installDebugger() {
	h.watching.attachments = map[*browser]map[model.TabID]*attachment{}
	h.hooks.left = append(h.hooks.left, func(b *browser) { delete(h.watching.attachments, b) })
}

// attach counts one more user of a tab's attachment, making it if need be. The
// caller holds mu, and calls release in the end.
func (b *browser) attach(id model.TabID) (*attachment, error) {
	t, all := b.mirror.Tab(id), b.hub.watching.attachments
	switch {
	case !b.live:
		return nil, runner.ErrGone
	case t == nil:
		return nil, model.NoTab(id)
	}
	if err := b.drivable(t); err != nil {
		return nil, err
	}
	if all[b] == nil {
		all[b] = map[model.TabID]*attachment{}
		b.listen(wire.NativeWatch{Key: debuggerEvent, Event: debuggerEvent}, b.debuggerSaid).Abandon()
		b.listen(wire.NativeWatch{Key: debuggerDetach, Event: debuggerDetach}, b.debuggerLeft).Abandon()
	}
	a := all[b][t.ID]
	if a == nil {
		a = &attachment{browser: b, tab: t.ID, attached: make(chan struct{}), watches: map[*watch]bool{}, console: ring.New(consoleBacklog), worlds: devtools.Worlds{}, origins: devtools.Origins{}}
		all[b][t.ID] = a
		pending := b.Send("debugger.attach", debuggee{Tab: a.tab}, "1.3")
		b.hub.tasks.Go(func() { a.begin(pending) })
	}
	if a.users++; a.idle != nil {
		a.idle.Stop()
	}
	return a, nil
}

func (a *attachment) begin(attaching *wire.Pending) {
	defer close(a.attached)
	h := a.browser.hub
	if _, a.refusal = runner.Wait(h.ctx, attaching, runner.CallTime); a.refusal != nil {
		h.locked(func() { a.forget() })
		return
	}
	// A page answers in order, so whoever has an answer after these has the
	// top frame's id and its console so far. A hung one must not hold up the rest.
	_, _ = a.browser.peer.Start(wire.ExtCall, a.command("Page.getFrameTree", nil), func(_ wire.Header, body []byte) { a.learnTop(body) }) // The next call reports a break.
	for _, method := range []string{"Runtime.enable", "Log.enable", "Page.enable"} {
		a.send(method, nil).Abandon()
	}
}

func (a *attachment) learnTop(frameTree []byte) (top string) {
	var answer struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	if json.Unmarshal(frameTree, &answer) == nil && answer.FrameTree.Frame.ID != "" {
		a.browser.hub.locked(func() { a.top = answer.FrameTree.Frame.ID })
	}
	return answer.FrameTree.Frame.ID
}

// release counts one user less. The caller holds mu.
func (a *attachment) release() {
	if a.users--; a.users > 0 {
		return
	}
	h := a.browser.hub
	var idle *time.Timer
	idle = time.AfterFunc(idleTime, func() {
		h.locked(func() {
			if a.users == 0 && a.idle == idle && a.forget() {
				a.browser.Send("debugger.detach", debuggee{Tab: a.tab}).Abandon()
			}
		})
	})
	a.idle = idle
}

// forget reports whether the attachment was still in use. The caller holds mu.
func (a *attachment) forget() bool {
	b, all := a.browser, a.browser.hub.watching.attachments
	if all[b][a.tab] != a {
		return false
	}
	if delete(all[b], a.tab); len(all[b]) == 0 {
		delete(all, b)
		b.unlisten(debuggerEvent)
		b.unlisten(debuggerDetach)
	}
	return true
}

func (a *attachment) command(method string, params any) wire.NativeCall {
	if params == nil {
		params = struct{}{}
	}
	return wire.NativeCall{Method: "debugger.sendCommand", Args: []any{debuggee{Tab: a.tab}, method, params}}
}

func (a *attachment) send(method string, params any) *wire.Pending {
	return a.browser.peer.Ask(wire.ExtCall, a.command(method, params), nil)
}

// ready waits until the debugger is on the tab.
func (a *attachment) ready(ctx context.Context) error {
	select {
	case <-a.attached:
		return a.browser.pageFailure(ctx, a.tab, a.refusal)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ask sends a command that any live page answers at once. Result may be nil.
func (a *attachment) ask(ctx context.Context, method string, params, result any) error {
	reply, err := runner.Wait(ctx, a.send(method, params), pageTime)
	if err != nil || result == nil {
		return a.browser.pageFailure(ctx, a.tab, err)
	}
	return json.Unmarshal(reply.Body, result)
}

// ping makes sure that the page answers, and returns the id of its top frame.
func (a *attachment) ping(ctx context.Context) (string, error) {
	var frameTree json.RawMessage
	err := a.ready(ctx)
	if err == nil {
		err = a.ask(ctx, "Page.getFrameTree", nil, &frameTree)
	}
	return a.learnTop(frameTree), err
}
