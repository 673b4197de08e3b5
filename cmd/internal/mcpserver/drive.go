package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// longestDrive is the longest that an action may be told to wait: clients give up at a minute.
const longestDrive = 50_000

type driven struct {
	wire.Driven
	Omitted string `json:"omitted,omitempty"`
	holding
	pictures
}

type target struct {
	tabOrCurrent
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
		// No more than this fits the reply.
		request.MaxChars = budgetOf(ctx)
		request.TimeoutMS = min(request.TimeoutMS, longestDrive)
		out, err := s.hub.Drive(ctx, request)
		if err != nil {
			return driven{}, err
		}
		result := driven{Driven: out, holding: s.holding(ctx)}
		if out.Image != nil {
			result.pictures, result.Image = picture("image/png", out.Image), nil
		}
		return result.fitted(ctx, request.Offset), nil
	})
}

// fitted returns the result with as much of its snapshot, which starts at an offset, as the reply has room for.
func (d driven) fitted(ctx context.Context, offset int) driven {
	text := []rune(d.Snapshot)
	return mostThatFit(ctx, len(text), func(n int) driven {
		out := d
		if n < len(text) {
			out.Snapshot, out.NextOffset = string(text[:n]), offset+n
		}
		if out.NextOffset != 0 {
			out.Omitted = fmt.Sprintf("the rest of the page: call snapshot with offset %d, or with a selector", out.NextOffset)
		}
		return out
	})
}

func (s *server) driveTools() {
	addDrive[struct {
		tabOrCurrent
		Selector string `json:"selector,omitempty"`
		part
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
		tabOrCurrent
		URL       string `json:"url"`
		WaitUntil string `json:"waitUntil,omitempty"`
	}](s, "navigate", wire.Navigate, acts, `Go to a URL, "back" or "forward". Returns a snapshot.`)
	addDrive[struct {
		tabOrCurrent
		Text      string `json:"text,omitempty"`
		Selector  string `json:"selector,omitempty"`
		URL       string `json:"url,omitempty"`
		Gone      bool   `json:"gone,omitempty"`
		TimeoutMS int    `json:"timeoutMs,omitempty"`
	}](s, "wait", wire.Wait, reads, "Wait for a text, a selector or part of the URL.")
	addDrive[struct {
		tabOrCurrent
		Accept bool   `json:"accept"`
		Text   string `json:"text,omitempty"`
	}](s, "handle_dialog", wire.AnswerDialog, acts, "Answer an alert, confirm or prompt.")
	addDrive[tabOrCurrent](s, "screenshot", wire.Screenshot, reads, "Take a picture of a page.")
}
