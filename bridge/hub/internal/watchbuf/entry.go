package watchbuf

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// overhead is about what an entry and each argument take beside their text.
const overhead, argOverhead = 200, 24

func sizeOf(e wire.Entry) int {
	size := overhead + len(e.Event) + len(e.Text)
	for _, arg := range e.Args {
		size += argOverhead + len(arg)
	}
	return size
}

// fit cuts an oversized entry down, keeping its small arguments whole. It copies
// what it keeps, so that the large message behind them can be freed.
func fit(e wire.Entry) wire.Entry {
	const maxArgs = 16
	if e.Args == nil {
		e.Args = []json.RawMessage{}
	}
	if sizeOf(e) <= wire.MaxEntryBytes {
		return e
	}
	e.Truncated = true
	e.Text = strings.Clone(head(e.Text, wire.MaxEntryBytes/4))
	e.Args = slices.Clone(e.Args[:min(len(e.Args), maxArgs)])
	for i, arg := range e.Args {
		// Written as a string, JSON can grow to twice its size.
		if share := wire.MaxEntryBytes / 4 / len(e.Args); len(arg) > share {
			e.Args[i] = wire.Quote(head(string(arg[:share]), share))
		} else {
			e.Args[i] = bytes.Clone(arg)
		}
	}
	return e
}

// head returns the whole characters in the first n bytes of text.
func head(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }

type matcher struct {
	wire.ReadOptions
	line []byte
}

// takes looks for the filter in the entry as a line of JSON shows it.
func (m *matcher) takes(e wire.Entry) bool {
	if len(m.Levels) > 0 && !slices.Contains(m.Levels, e.Level) {
		return false
	}
	if m.Filter == "" {
		return true
	}
	if e.Level != "" {
		return strings.Contains(e.Text, m.Filter)
	}
	m.line = append(append(append(m.line[:0], `{"event":"`...), e.Event...), `","args":[`...)
	for i, arg := range e.Args {
		if i > 0 {
			m.line = append(m.line, ',')
		}
		m.line = append(m.line, arg...)
	}
	m.line = append(m.line, ']')
	return bytes.Contains(m.line, []byte(m.Filter))
}
