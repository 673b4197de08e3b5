package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
)

// say writes one clean line for the person on stderr.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, model.Clean(model.Redact(fmt.Sprintf(format, args...))))
}

// printValue prints v as JSON.
func (a *app) printValue(v any) error {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	return a.printJSON(bytes.TrimSpace(raw.Bytes()))
}

// printJSON prints one JSON value: for a pipe on one line and exact, and for a
// terminal indented and without passwords.
func (a *app) printJSON(raw []byte) error {
	if a.width > 0 {
		var indented bytes.Buffer
		if err := json.Indent(&indented, raw, "", "  "); err != nil {
			return err
		}
		raw = []byte(model.Redact(indented.String()))
	}
	_, err := a.stdout.Write(append(escapeUnsafe(raw), '\n'))
	return err
}

// escapeUnsafe writes as \u escapes the characters that JSON allows in a string
// but a terminal would obey. The value stays the same.
func escapeUnsafe(raw []byte) []byte {
	var safe []byte
	copied := 0
	for i, c := range raw {
		// Only these bytes start an unsafe character that JSON leaves bare.
		if c < 0x7f || c != 0x7f && c != 0xc2 && c != 0xd8 && c != 0xe2 {
			continue
		}
		if r, size := utf8.DecodeRune(raw[i:]); model.Unsafe(r) {
			safe = fmt.Appendf(append(safe, raw[copied:i]...), `\u%04x`, r)
			copied = i + size
		}
	}
	if safe == nil {
		return raw
	}
	return append(safe, raw[copied:]...)
}

// printTable prints rows of clean text: tab-separated for a pipe, and for a
// terminal aligned under headings and cut to fit.
func (a *app) printTable(headings []string, rows [][]string) error {
	if a.width > 0 && len(rows) > 0 {
		_, err := fmt.Fprintln(a.stdout, strings.Join(a.align(headings, rows), "\n"))
		return err
	}
	var text []byte
	for _, row := range rows {
		text = append(append(text, strings.Join(row, "\t")...), '\n')
	}
	_, err := a.stdout.Write(text)
	return err
}

// align returns a line for the headings and one for each row.
func (a *app) align(headings []string, rows [][]string) (lines []string) {
	const gap, narrowest = 2, 10
	widths, total := make([]int, len(headings)), -gap
	for i, heading := range headings {
		for _, row := range rows {
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
		// An empty column says nothing, and nor does one browser or window on every row.
		if (heading == "browser" || heading == "window") && !slices.ContainsFunc(rows, func(row []string) bool { return row[i] != rows[0][i] }) {
			widths[i] = 0
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], len(heading))
			total += widths[i] + gap
		}
	}
	// The widest column gives way, a title only when it is three times as wide.
	for title := slices.Index(headings, "title"); total > a.width && slices.Max(widths) > narrowest; total-- {
		weights := slices.Clone(widths)
		if title >= 0 {
			weights[title] = max(widths[title]/3, min(widths[title], narrowest+1))
		}
		// A ref that is cut is of no use.
		if ref := slices.Index(headings, "ref"); ref >= 0 {
			weights[ref] = 0
		}
		widths[slices.Index(weights, slices.Max(weights))]--
	}
	for n, row := range slices.Insert(rows, 0, headings) {
		line := ""
		for i, cell := range row {
			if n == 0 {
				cell = strings.ToUpper(cell)
			}
			if widths[i] > 0 {
				cell = ansi.Truncate(cell, widths[i], "…")
				line += cell + strings.Repeat(" ", widths[i]+gap-ansi.StringWidth(cell))
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// printIDs prints ids one to a line, or as a JSON array.
func printIDs[ID ~int](a *app, ids []ID) error {
	if a.json {
		return a.printValue(ids)
	}
	var text []byte
	for _, id := range ids {
		text = fmt.Appendln(text, id)
	}
	_, err := a.stdout.Write(text)
	return err
}
