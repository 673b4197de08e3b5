package hub

import (
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/ring"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (b *browser) debuggerSaid(native wire.NativeEvent) {
	var from debuggee
	var method string
	if (model.Event{Args: native.Args}).Decode(&from, &method) != nil {
		return
	}
	a, params := b.hub.watching.attachments[b][from.Tab], json.RawMessage("{}")
	if a == nil || from.Session != "" {
		return
	}
	if len(native.Args) > 2 {
		params = native.Args[2]
	}
	a.origins.Follow(method, params)
	if a.worlds.Follow(method, params) {
		b.hub.signal()
	}
	if method == devtools.Cleared {
		a.console = ring.New(consoleBacklog)
	}
	line, isLine := devtools.Console(method, params, a.origins)
	if line.Tab = a.tab; isLine {
		a.console.Add(line)
	}
	domain, _, _ := strings.Cut(method, ".")
	for w := range a.watches {
		if w.Source == wire.SourceConsole && isLine {
			w.record(b, line)
		} else if w.Source == wire.SourceCDP && (len(w.Events) == 0 || slices.Contains(w.Events, method) || slices.Contains(w.Events, domain)) {
			w.record(b, wire.Entry{Event: method, Args: []json.RawMessage{params}, Time: native.Time, Tab: a.tab, Origin: a.worlds[a.top].Origin})
		}
	}
}

func (b *browser) debuggerLeft(native wire.NativeEvent) {
	var from debuggee
	var cause string
	_ = model.Event{Args: native.Args}.Decode(&from, &cause) // One that cannot be read is about no tab.
	a := b.hub.watching.attachments[b][from.Tab]
	if a == nil {
		return
	}
	a.forget()
	reason := "the tab closed, fell asleep or went to a page that cannot be read"
	if cause == "canceled_by_user" {
		reason = "debugging was cancelled in the browser"
	}
	for w := range a.watches {
		w.end(reason)
	}
}
