package paint

import (
	"image"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
)

// Frame is the whole screen: a header, the body, a status line and a footer.
type Frame struct {
	*Theme
	Cols, Rows int
	Lines      []string
	// Caret is where text is being typed, if anywhere.
	Caret *image.Point
}

// NewFrame returns an empty frame. The terminal crops one that is too large for it.
func NewFrame(t *Theme, cols, rows int) *Frame {
	cols, rows = max(cols, 20), max(rows, 6)
	return &Frame{Theme: t, Cols: cols, Rows: rows, Lines: make([]string, rows)}
}

// Body is the area between the header and the status line.
func (f *Frame) Body() image.Rectangle { return image.Rect(0, 1, f.Cols, f.Rows-2) }

// StatusRow is the row of the status line, which prompts take over.
func (f *Frame) StatusRow() int { return f.Rows - 2 }

// SetRows replaces the rows from y on with lines as wide as the frame.
func (f *Frame) SetRows(y int, lines []string) { copy(f.Lines[y:], lines) }

// Footer shows as many hints as fit, and always the last.
func (f *Frame) Footer(hints ...keymap.Hint) {
	size := func(h keymap.Hint) int { return f.Width(h.Key) + f.Width(h.Text) + 3 }
	last := len(hints) - 1
	room := f.Cols - size(hints[last])
	var bindings []key.Binding
	for i, h := range hints {
		if h.Key != "" && (i == last || size(h) <= room) {
			room -= size(h)
			text := simplifyEmoji(model.Redact(h.Text)) // It may name a group.
			bindings = append(bindings, key.NewBinding(key.WithKeys(h.Key), key.WithHelp(h.Key, text)))
		}
	}
	footer := help.Model{ShortSeparator: "  ", Styles: help.Styles{ShortKey: f.Accent.Bold(true), ShortDesc: f.Dim}}
	f.Lines[f.Rows-1] = f.Line(f.Cols, Plain).Add(Plain, " ").Rendered(footer.ShortHelpView(bindings)).String()
}

// String returns the frame as the terminal should show it.
func (f *Frame) String() string { return withoutFillers(strings.Join(f.Lines, "\n")) }
