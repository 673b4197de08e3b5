package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Line builds one row of an exact width out of styled spans, cutting those that
// do not fit. Text given to it must have been through model.Clean.
type Line struct {
	theme *Theme
	base  lipgloss.Style
	room  int
	text  strings.Builder
	// fast and baseSequence are set by FastLine.
	fast         bool
	baseSequence string
}

// Line starts a row. Every span inherits from base.
func (t *Theme) Line(width int, base lipgloss.Style) *Line {
	l := &Line{theme: t, base: base, room: max(0, width)}
	l.text.Grow(l.room + 256)
	return l
}

// ListRow starts a row of a list, with the cursor on it or not.
func (t *Theme) ListRow(width int, cursor bool) *Line {
	if cursor {
		return t.FastLine(width, t.Cursor).Add(t.Accent.Bold(true), "› ")
	}
	return t.FastLine(width, Plain).Add(Plain, "  ")
}

// Room is how many cells are left.
func (l *Line) Room() int { return l.room }

// Add appends text, cut short if it does not fit.
func (l *Line) Add(style lipgloss.Style, text string) *Line { return l.Fit(style, text, 0, nil) }

// Finder returns the byte ranges of a text to highlight, in order.
type Finder func(text string) [][2]int

// Fit appends text, cut short so that reserve cells stay free. Find may be nil.
func (l *Line) Fit(style lipgloss.Style, text string, reserve int, find Finder) *Line {
	text, width := l.theme.cut(text, l.room-max(0, reserve))
	l.room -= width
	at := 0
	if find != nil {
		for _, span := range find(text) {
			l.write(style, text[at:span[0]])
			l.write(l.theme.Match, text[span[0]:span[1]])
			at = span[1]
		}
	}
	l.write(style, text[at:])
	l.text.WriteString(l.theme.fillers(text, width))
	return l
}

// Rendered appends the view of a Bubbles component, cut short if it does not fit.
func (l *Line) Rendered(view string) *Line {
	if l.theme.Widths.StringWidth(view) > l.room {
		view = l.theme.shorten(view, l.room, "…")
	}
	width := l.theme.Widths.StringWidth(view)
	l.room -= width
	l.text.WriteString(view + l.theme.fillers(view, width))
	return l
}

// Fill repeats a one-cell glyph until only reserve cells are free.
func (l *Line) Fill(style lipgloss.Style, glyph string, reserve int) *Line {
	if n := l.room - max(0, reserve); n > 0 {
		l.write(style, strings.Repeat(glyph, n))
		l.room -= n
	}
	return l
}

// Pad adds spaces until only reserve cells are free.
func (l *Line) Pad(reserve int) *Line { return l.Fill(Plain, " ", reserve) }

// Right ends the line with text at its right edge.
func (l *Line) Right(style lipgloss.Style, text string) *Line {
	return l.Pad(l.theme.Width(text)).Add(style, text)
}

// String returns the row, padded to its width.
func (l *Line) String() string { return l.Pad(0).text.String() }

func (l *Line) write(style lipgloss.Style, text string) {
	if text == "" {
		return
	}
	if l.base.GetReverse() {
		// In reverse video each text colour would become a patch of background.
		style = Plain
	}
	if l.fast {
		l.writeFast(style, text)
	} else {
		l.text.WriteString(style.Inherit(l.base).Render(text))
	}
	// Even after plain text, so that a combining mark cannot join two spans into one grapheme.
	l.text.WriteString(ansi.ResetStyle)
}
