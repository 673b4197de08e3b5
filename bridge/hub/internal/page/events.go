package page

import (
	"encoding/json"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watchbuf"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Subscriber hears what happens on an attached tab. Any field but Detached may be nil.
type Subscriber struct {
	// Event gets each DevTools event, Console each line of the console, Request each request that has
	// been answered or has failed, and Navigated each new document of the top frame.
	Event, Console, Request, Navigated func(*browsers.Tx, wire.Entry)
	// Detached is told why the debugger has come off the tab.
	Detached func(tx *browsers.Tx, reason string)
}

// Subscribe adds a subscriber, which first hears the console so far.
func (a *Attachment) Subscribe(tx *browsers.Tx, s *Subscriber) {
	state := a.state.In(tx)
	state.subscribers[s] = true
	if s.Console != nil {
		for _, line := range state.console.Entries() {
			s.Console(tx, line)
		}
	}
}

// Unsubscribe removes a subscriber.
func (a *Attachment) Unsubscribe(tx *browsers.Tx, s *Subscriber) {
	delete(a.state.In(tx).subscribers, s)
}

func (s *Service) listenToDebugger(tx *browsers.Tx, c *browsers.Conn) {
	// Both events start with the debuggee and a string.
	listen := func(event string, handle func(*Attachment, *browsers.Tx, string, wire.NativeEvent)) {
		c.Listen(tx, wire.NativeWatch{Key: event, Event: event}, func(tx *browsers.Tx, e wire.NativeEvent) {
			var from debuggee
			var text string
			if (model.Event{Args: e.Args}).Decode(&from, &text) != nil || from.Session != "" {
				return
			}
			if a := (*s.attachments.In(tx))[c][from.Tab]; a != nil {
				handle(a, tx, text, e)
			}
		}).Abandon()
	}
	listen(debuggerEvent, (*Attachment).onEvent)
	listen(debuggerDetach, (*Attachment).onDetach)
}

func (a *Attachment) onEvent(tx *browsers.Tx, method string, e wire.NativeEvent) {
	state, params := a.state.In(tx), json.RawMessage("{}")
	if len(e.Args) > 2 {
		params = e.Args[2]
	}
	state.origins.Follow(method, params)
	if state.worlds.Follow(method, params) {
		tx.Notify()
	}
	a.followDialog(tx, method, params)
	if method == devtools.Cleared {
		state.repeats.Expect(state.console.Entries())
		state.console = watchbuf.New(consoleBacklog)
	}
	event := wire.Entry{Event: method, Args: []json.RawMessage{params}, Time: e.Time, Tab: a.tab}
	event.Origin = state.worlds[state.topFrame].Origin
	line, isLine := devtools.Console(method, params, state.origins)
	line.Tab = a.tab
	if line.Event == devtools.BrowserMessage {
		line.Origin = event.Origin
	}
	if isLine {
		state.console.Add(line)
		isLine = !state.repeats.Has(line)
	}
	request, isRequest := state.requests.Follow(method, params)
	request.Tab, request.Time = a.tab, e.Time
	address, navigated := devtools.Navigated(method, params)
	for s := range state.subscribers {
		if s.Console != nil && isLine {
			s.Console(tx, line)
		}
		if s.Request != nil && isRequest {
			s.Request(tx, request)
		}
		if s.Navigated != nil && navigated {
			s.Navigated(tx, wire.Entry{Event: method, Time: e.Time, Tab: a.tab, Origin: own.Origin(address)})
		}
		if s.Event != nil {
			s.Event(tx, event)
		}
	}
}

func (a *Attachment) onDetach(tx *browsers.Tx, cause string, _ wire.NativeEvent) {
	a.forget(tx)
	reason := "the tab closed, fell asleep or went to a page that cannot be read"
	if cause == "canceled_by_user" {
		reason = "debugging was cancelled in the browser"
	}
	for s := range a.state.In(tx).subscribers {
		s.Detached(tx, reason)
	}
}
