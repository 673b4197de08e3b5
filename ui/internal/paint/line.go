package paint

import (
	"strings"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

const reset = "\x1b[m"

// Line builds one row of an exact width. Text given to it must be clean. The
// password of any URL in it is hidden here, so that no pane can forget to.
type Line struct {
	theme *Theme
	base  Style
	room  int
	text  strings.Builder
}

// Line starts a row with base under all of it.
func (t *Theme) Line(width int, base Style) *Line {
	l := &Line{theme: t, base: base, room: max(0, width)}
	l.text.Grow(l.room + 256)
	return l
}

// Choice starts a row of a list, with the cursor on it or not.
func (t *Theme) Choice(width int, cursor bool) *Line {
	if cursor {
		return t.Line(width, t.Cursor).Add(t.Accent+Bold, "› ")
	}
	return t.Line(width, Plain).Add(Plain, "  ")
}

// Room is how many cells are left.
func (l *Line) Room() int { return l.room }

// Add appends text, cut short if it does not fit.
func (l *Line) Add(style Style, text string) *Line { return l.Fit(style, text, 0, nil) }

// Finder returns the byte ranges of a text to highlight, in order.
type Finder func(text string) [][2]int

// Fit appends as much of text as leaves some cells free. Find may be nil.
func (l *Line) Fit(style Style, text string, leave int, find Finder) *Line {
	text, width := l.theme.cut(model.Redact(text), l.room-max(0, leave))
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
	return l
}

// Fill repeats a one-cell glyph until only leave cells are free.
func (l *Line) Fill(style Style, glyph string, leave int) *Line {
	if n := l.room - max(0, leave); n > 0 {
		l.write(style, strings.Repeat(glyph, n))
		l.room -= n
	}
	return l
}

// Pad adds spaces until only leave cells are free.
func (l *Line) Pad(leave int) *Line { return l.Fill(Plain, " ", leave) }

// Right ends the line with text at its right edge.
func (l *Line) Right(style Style, text string) *Line {
	return l.Pad(l.theme.Width(text)).Add(style, text)
}

// String returns the row, padded to its width.
func (l *Line) String() string {
	l.Pad(0).text.WriteString(reset)
	return l.text.String()
}

func (l *Line) write(style Style, text string) {
	if text == "" {
		return
	}
	if l.base == reverse {
		// Reversed, each colour would be a patch of background.
		style = Plain
	}
	for _, part := range [...]string{reset, string(l.base), string(style), text} {
		l.text.WriteString(part)
	}
}

// Width is how many cells text takes in a Line.
func (t *Theme) Width(text string) int {
	if text = model.Redact(text); ascii(text) {
		return len(text)
	}
	return t.Widths.StringWidth(steady(text))
}

func (t *Theme) cut(text string, room int) (string, int) {
	switch {
	case room <= 0:
		return "", 0
	case len(text) > room && ascii(text[:room+1]):
		return text[:room-1] + "…", room
	case ascii(text):
		return text, len(text)
	}
	text = steady(text)
	if width := t.Widths.StringWidth(text); width <= room {
		return text, width
	}
	text = t.Widths.Truncate(text, room, "…")
	return text, t.Widths.StringWidth(text)
}

func ascii(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// steady cuts a composed emoji down to its first part. Terminals disagree on
// the width of the whole, and the columns after it would stagger.
func steady(text string) string {
	const joiner, firstSymbol = 0x200d, 0x2190
	var last rune
	joined := false
	return strings.Map(func(r rune) rune {
		switch {
		case r == joiner && last >= firstSymbol:
			joined = true
		case r == 0xfe0e, r == 0xfe0f, r == 0x20e3, r >= 0x1f3fb && r <= 0x1f3ff:
		case joined && r >= firstSymbol:
			joined = false
		default:
			last, joined = r, false
			return r
		}
		return -1
	}, text)
}
