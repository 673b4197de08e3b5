package devtools

import (
	"encoding/json"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// BrowserMessage is the event of a console entry that the browser wrote, not a script.
const BrowserMessage = "console.browser"

// Console turns an event into an entry of the page's console, if it is one: a
// call of console.*, an uncaught exception, or a message from the browser. Its
// origin is that of the script's own frame, and empty if that is unknown.
func Console(method string, params json.RawMessage, origins Origins) (wire.Entry, bool) {
	if method != "Runtime.consoleAPICalled" && method != "Runtime.exceptionThrown" && method != "Log.entryAdded" {
		return wire.Entry{}, false
	}
	var p struct {
		Type      string   `json:"type"`
		Args      []Object `json:"args"`
		Timestamp float64  `json:"timestamp"`
		Context   int      `json:"executionContextId"`
		Exception struct {
			Exception
			Context int `json:"executionContextId"`
		} `json:"exceptionDetails"`
		Entry struct {
			Level, Text, URL string
			Timestamp        float64
		} `json:"entry"`
	}
	if wire.Unmarshal(params, &p) != nil {
		return wire.Entry{}, false
	}
	e := wire.Entry{Time: int64(max(p.Timestamp, p.Entry.Timestamp)), Origin: origins[max(p.Context, p.Exception.Context)]}
	switch method {
	case "Runtime.consoleAPICalled":
		e.Event = "console." + p.Type
		e.Level = level(p.Type)
		e.Text = format(p.Args)
		for _, arg := range p.Args {
			e.Args = append(e.Args, arg.JSON())
		}
	case "Runtime.exceptionThrown":
		e.Event = "console.exception"
		e.Level = "error"
		e.Text = p.Exception.String()
	default:
		e.Event = BrowserMessage
		e.Level = level(p.Entry.Level)
		e.Text = strings.TrimSpace(p.Entry.Text + " " + p.Entry.URL)
	}
	return e, true
}

func level(kind string) string {
	switch kind {
	case "debug", "verbose":
		return "debug"
	case "warning":
		return "warning"
	case "error", "assert":
		return "error"
	}
	return "info"
}

// format joins a call's arguments, filling in the specifiers of the first.
func format(args []Object) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	first, rest := args[0].String(), args[1:]
	for i := 0; i < len(first); i++ {
		specifier := first[i] == '%' && args[0].Type == "string" && len(args) > 1 && i+1 < len(first)
		switch {
		case specifier && first[i+1] == '%':
			i++
			text.WriteByte('%')
		case specifier && len(rest) > 0 && strings.IndexByte("sdifoOc", first[i+1]) >= 0:
			i++
			if first[i] != 'c' {
				text.WriteString(rest[0].String())
			}
			rest = rest[1:]
		default:
			text.WriteByte(first[i])
		}
	}
	for _, arg := range rest {
		text.WriteString(" " + arg.String())
	}
	return text.String()
}

// Repeats knows the lines that a page writes again when it comes back from the browser's cache.
type Repeats struct{ lines map[repeated]bool }

type repeated struct {
	time int64
	text string
}

// Expect notes the lines of a page that has been left.
func (r *Repeats) Expect(lines []wire.Entry) {
	const most = 10_000
	if r.lines == nil || len(r.lines) > most {
		r.lines = map[repeated]bool{}
	}
	for _, line := range lines {
		r.lines[repeated{line.Time, line.Text}] = true
	}
}

// Has reports whether a line has been told before.
func (r *Repeats) Has(line wire.Entry) bool { return r.lines[repeated{line.Time, line.Text}] }
