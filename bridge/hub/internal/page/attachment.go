package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watchbuf"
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

// Attachment is the debugger on one tab. All who need it share it, since a second
// attach fails.
type Attachment struct {
	service *Service
	conn    *browsers.Conn
	tab     model.TabID
	// attached is closed once Chrome has answered, with refusal set if it said no.
	attached chan struct{}
	refusal  error
	state    browsers.Guarded[attachmentState]
}

type attachmentState struct {
	users       int
	idle        *time.Timer
	subscribers map[*Subscriber]bool
	console     *watchbuf.Ring
	worlds      devtools.Worlds
	origins     devtools.Origins
	// topFrame is the id of the top frame, once known.
	topFrame string
	// dialog is the one that the page shows, and leaving has a beforeunload accepted at once.
	dialog  *wire.Dialog
	leaving bool
	// foreground and network say that Foreground and FollowNetwork have been called.
	foreground, network bool
	requests            devtools.Requests
	repeats             devtools.Repeats
}

type debuggee struct {
	Tab model.TabID `json:"tabId"`
	// Session is set on the events of a frame or a worker that was attached by hand.
	Session string `json:"sessionId,omitempty"`
}

// Attach counts one more user of a tab's attachment, making it if need be. The
// caller calls Release in the end.
func (s *Service) Attach(tx *browsers.Tx, c *browsers.Conn, id model.TabID) (*Attachment, error) {
	t := c.Mirror(tx).Tab(id)
	switch {
	case !c.Live(tx):
		return nil, runner.ErrGone
	case t == nil:
		return nil, model.NoTab(id)
	}
	if err := checkDebuggable(c, t); err != nil {
		return nil, err
	}
	all := *s.attachments.In(tx)
	if all[c] == nil {
		all[c] = map[model.TabID]*Attachment{}
		s.listenToDebugger(tx, c)
	}
	a := all[c][t.ID]
	if a == nil {
		a = s.newAttachment(c, t.ID)
		all[c][t.ID] = a
	}
	state := a.state.In(tx)
	state.users++
	if state.idle != nil {
		state.idle.Stop()
	}
	return a, nil
}

func (s *Service) newAttachment(c *browsers.Conn, id model.TabID) *Attachment {
	a := &Attachment{service: s, conn: c, tab: id, attached: make(chan struct{})}
	a.state = browsers.Guard(attachmentState{
		subscribers: map[*Subscriber]bool{},
		console:     watchbuf.New(consoleBacklog),
		worlds:      devtools.Worlds{},
		origins:     devtools.Origins{},
		requests:    devtools.Requests{},
	})
	attaching := c.Send("debugger.attach", debuggee{Tab: id}, "1.3")
	s.registry.Go(func() { a.start(attaching) })
	return a
}

func (a *Attachment) start(attaching *wire.Pending) {
	defer close(a.attached)
	registry := a.service.registry
	_, a.refusal = runner.Wait(registry.Context(), attaching, wire.CallTimeout)
	if a.refusal != nil {
		registry.Do(func(tx *browsers.Tx) { a.forget(tx) })
		return
	}
	// A page answers in order, so whoever has an answer after these has the top
	// frame's id and its console so far. A hung page must not hold up the rest.
	a.conn.SendInOrder(a.command("Page.getFrameTree", nil), func(body []byte) { a.noteTopFrame(body) })
	for _, method := range []string{"Runtime.enable", "Log.enable", "Page.enable"} {
		a.send(method, nil).Abandon()
	}
}

func (a *Attachment) noteTopFrame(frameTree []byte) string {
	var answer struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	_ = json.Unmarshal(frameTree, &answer) // A failed command has no answer.
	id := answer.FrameTree.Frame.ID
	if id != "" {
		a.service.registry.Do(func(tx *browsers.Tx) { a.state.In(tx).topFrame = id })
	}
	return id
}

// Foreground has the page draw and run its timers as if it were in front, until the debugger comes off.
func (a *Attachment) Foreground(ctx context.Context) error {
	on := func(state *attachmentState) *bool { return &state.foreground }
	return a.switchOn(ctx, on, "Emulation.setFocusEmulationEnabled", map[string]bool{"enabled": true})
}

// FollowNetwork has subscribers hear of the page's requests.
func (a *Attachment) FollowNetwork(ctx context.Context) error {
	on := func(state *attachmentState) *bool { return &state.network }
	return a.switchOn(ctx, on, "Network.enable", map[string]int{"maxPostDataSize": 1})
}

// switchOn sends a command unless it has been sent. The page answers in order, so it is in
// force for whoever has an answer after it.
func (a *Attachment) switchOn(ctx context.Context, on func(*attachmentState) *bool, method string, params any) error {
	if err := a.awaitAttached(ctx); err != nil {
		return err
	}
	a.service.registry.Do(func(tx *browsers.Tx) {
		if sent := on(a.state.In(tx)); !*sent {
			*sent = true
			a.send(method, params).Abandon()
		}
	})
	return nil
}

// Release counts one user less. The debugger comes off a while after the last.
func (a *Attachment) Release(tx *browsers.Tx) {
	state := a.state.In(tx)
	state.users--
	if state.users > 0 {
		return
	}
	var idle *time.Timer
	idle = time.AfterFunc(idleTime, func() {
		a.service.registry.Do(func(tx *browsers.Tx) {
			if state := a.state.In(tx); state.users == 0 && state.idle == idle && a.forget(tx) {
				a.conn.Send("debugger.detach", debuggee{Tab: a.tab}).Abandon()
			}
		})
	})
	state.idle = idle
}

// forget takes the attachment out of the service, and reports whether it was there.
func (a *Attachment) forget(tx *browsers.Tx) bool {
	all := *a.service.attachments.In(tx)
	if all[a.conn][a.tab] != a {
		return false
	}
	delete(all[a.conn], a.tab)
	if len(all[a.conn]) == 0 {
		delete(all, a.conn)
		a.conn.Unlisten(tx, debuggerEvent)
		a.conn.Unlisten(tx, debuggerDetach)
	}
	return true
}

// Attachments describes every attachment, by tab.
func (s *Service) Attachments(tx *browsers.Tx) []wire.Attachment {
	list := []wire.Attachment{}
	for c, attachments := range *s.attachments.In(tx) {
		for _, a := range attachments {
			list = append(list, wire.Attachment{Browser: c.Mirror(tx).Name, Tab: a.tab, Users: a.state.In(tx).users})
		}
	}
	slices.SortFunc(list, func(x, y wire.Attachment) int { return cmp.Compare(x.Tab, y.Tab) })
	return list
}
