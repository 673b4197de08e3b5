package paint

import (
	"image"
	"strings"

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

// Place draws lines of one width over what is there.
func (f *Frame) Place(x, y, width int, lines []string) {
	for i, line := range lines {
		if y+i < 0 || y+i >= f.Rows {
			continue
		}
		if under := f.Lines[y+i]; width < f.Cols {
			if under == "" {
				under = strings.Repeat(" ", f.Cols)
			}
			// A wide character that an edge cuts in two gives way to a space.
			left, room := f.Widths.Truncate(under, x, ""), f.Cols-x-width
			right := f.Widths.TruncateLeft(under, x+width, "")
			if f.Widths.StringWidth(right) > room {
				right = " " + f.Widths.TruncateLeft(under, x+width+1, "")
			}
			line = left + reset + strings.Repeat(" ", max(0, x-f.Widths.StringWidth(left))) + line + right
		}
		f.Lines[y+i] = line
	}
}

// Overlay returns where a box goes that would like this size, border included.
// Its top does not depend on its height, so a list can shrink as it is filtered.
func (f *Frame) Overlay(width, height int) image.Rectangle {
	body := f.Body()
	switch {
	case f.Cols < 50:
		width = f.Cols
	case width > f.Cols-20:
		// Slivers of the rows behind it would only be noise.
		width = f.Cols - 4
	}
	margin := body.Dy() / 8
	x, y := (f.Cols-width)/2, body.Min.Y+margin
	return image.Rect(x, y, x+width, y+min(height, body.Dy()-2*margin))
}

// Float draws a box over the body, with a blank column on each side of it.
func (f *Frame) Float(at image.Point, b Box) {
	b.Raised = true
	lines := f.Box(b)
	if at.X > 0 {
		for i, line := range lines {
			lines[i] = " " + line + " "
		}
		at.X, b.Width = at.X-1, b.Width+2
	}
	f.Place(at.X, at.Y, b.Width, lines)
}

// Footer shows as many hints as fit, and always the last.
func (f *Frame) Footer(hints ...keymap.Hint) {
	l, size := f.Line(f.Cols, Plain), func(h keymap.Hint) int { return f.Width(h.Key) + f.Width(h.Text) + 3 }
	for i, h := range hints {
		if last := len(hints) - 1; h.Key != "" && (i == last || size(h)+size(hints[last]) <= l.Room()) {
			l.Add(f.Accent+Bold, " "+h.Key).Add(f.Dim, " "+h.Text+" ")
		}
	}
	f.Lines[f.Rows-1] = l.String()
}

// Wrap breaks clean text into lines no wider than width.
func (t *Theme) Wrap(text string, width int) []string {
	return strings.Split(t.Widths.Wrap(steady(model.Redact(text)), max(1, width), ""), "\n")
}
