package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// longestDrive is the longest that an action may be told to wait: clients give up at a minute.
const longestDrive = 50_000

// snapshotChars leaves room in a reply's budget for the tabs, and for escaping.
const snapshotChars = 16_000

type driven struct {
	wire.Driven
	holding
}

type inTab struct {
	Tab model.TabID `json:"tabId,omitempty"`
}

type target struct {
	inTab
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
}

// addDrive offers a tool that is one action in a page. Its input has fields of a wire.Drive.
func addDrive[In any](s *server, name string, action wire.PageAction, readOnly access, about string) {
	add(s, name, readOnly, about, func(ctx context.Context, in In) (driven, error) {
		request := wire.Drive{Action: action}
		fields, err := json.Marshal(in)
		if err = cmp.Or(err, json.Unmarshal(fields, &request)); err != nil {
			return driven{}, err
		}
		request.MaxChars = cmp.Or(request.MaxChars, snapshotChars)
		request.TimeoutMS = min(request.TimeoutMS, longestDrive)
		out, err := s.hub.Drive(ctx, request)
		return driven{out, s.holding(ctx)}, err
	})
}

func (s *server) driveTools() {
	addDrive[struct {
		inTab
		Selector string `json:"selector,omitempty"`
		MaxChars int    `json:"maxChars,omitempty"`
		Offset   int    `json:"offset,omitempty"`
	}](s, "snapshot", wire.Snapshot, reads, "Outline a page's text and controls, with refs such as e3. tabId defaults to activeTabId.")
	addDrive[target](s, "click", wire.Click, acts, "Click a ref or CSS selector. Returns what changed.")
	addDrive[struct {
		target
		Text string `json:"text"`
	}](s, "fill", wire.Fill, acts, `Replace a field's text, choose an option, or tick with "true" or "false".`)
	addDrive[struct {
		target
		Key string `json:"key"`
	}](s, "press", wire.Press, acts, "Press a key, such as Enter or Control+A.")
	addDrive[struct {
		inTab
		URL       string `json:"url"`
		WaitUntil string `json:"waitUntil,omitempty"`
	}](s, "navigate", wire.Navigate, acts, `Go to a URL, "back" or "forward". Returns a snapshot.`)
	addDrive[struct {
		inTab
		Text      string `json:"text,omitempty"`
		Selector  string `json:"selector,omitempty"`
		URL       string `json:"url,omitempty"`
		Gone      bool   `json:"gone,omitempty"`
		TimeoutMS int    `json:"timeoutMs,omitempty"`
	}](s, "wait", wire.Wait, reads, "Wait for a text, a selector or part of the URL.")
	addDrive[struct {
		inTab
		Accept bool   `json:"accept"`
		Text   string `json:"text,omitempty"`
	}](s, "handle_dialog", wire.AnswerDialog, acts, "Answer an alert, confirm or prompt.")
	addDrive[inTab](s, "screenshot", wire.Screenshot, reads, "Take a picture of a page.")
}
