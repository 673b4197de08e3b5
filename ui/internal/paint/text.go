package paint

import (
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
)

// filler is a one-cell noncharacter. Lip Gloss always measures by grapheme, but many
// terminals add up code points, which makes Hindi or Tamil wider. Fillers after such
// text make up the difference while Lip Gloss lays it out, and Frame.String removes them.
const filler = '\ufdd0'

// fillers returns what must follow text for Lip Gloss to measure it as width cells.
func (t *Theme) fillers(text string, width int) string {
	if t.Widths == ansi.GraphemeWidth || ascii(text) {
		return ""
	}
	return strings.Repeat(string(filler), max(0, width-lipgloss.Width(text)))
}

func withoutFillers(text string) string { return strings.ReplaceAll(text, string(filler), "") }

// Width is how many cells text takes in a Line.
func (t *Theme) Width(text string) int {
	text = model.Redact(text)
	if ascii(text) {
		return len(text)
	}
	return t.Widths.StringWidth(simplifyEmoji(text))
}

// Wrap breaks clean text into lines no wider than width.
func (t *Theme) Wrap(text string, width int) []string {
	return strings.Split(t.Widths.Wrap(simplifyEmoji(model.Redact(text)), max(1, width), ""), "\n")
}

// Paragraph wraps clean text into rows of a width, with a margin on both sides.
func (t *Theme) Paragraph(style lipgloss.Style, text string, width int) []string {
	lines := t.Wrap(text, width-2)
	for i, line := range lines {
		lines[i] = t.Line(width, Plain).Add(style, " "+line).String()
	}
	return lines
}

// Truncate prepares clean text for a viewport, which does the styling and padding.
func (t *Theme) Truncate(text string, width int) string {
	text, width = t.cut(text, width)
	return text + t.fillers(text, width)
}

// cut hides the passwords in text, shortens it to room cells, and returns its width.
func (t *Theme) cut(text string, room int) (string, int) {
	text = model.Redact(text)
	switch {
	case room <= 0:
		return "", 0
	case len(text) > room && ascii(text[:room+1]):
		return text[:room-1] + "…", room
	case ascii(text):
		return text, len(text)
	}
	text = simplifyEmoji(text)
	width := t.Widths.StringWidth(text)
	if width > room {
		text = t.shorten(text, room, "…")
		width = t.Widths.StringWidth(text)
	}
	if lipgloss.Width(text) > width {
		text = t.replaceOverwide(text)
	}
	return text, width
}

// shorten cuts text that is wider than room. The spaces are never shown: without them
// ansi.TruncateWc would leave alone a text that fits when measured by grapheme.
func (t *Theme) shorten(text string, room int, tail string) string {
	return t.Widths.Truncate(text+strings.Repeat(" ", room+1), room, tail)
}

// replaceOverwide replaces the malformed graphemes, such as half a flag, that are
// wider to Lip Gloss than to the terminal. No filler could make up for those.
func (t *Theme) replaceOverwide(text string) string {
	var out strings.Builder
	for text != "" {
		grapheme, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(grapheme):]
		if cells := t.Widths.StringWidth(grapheme); cells < width {
			grapheme = strings.Repeat("\ufffd", cells)
		}
		out.WriteString(grapheme)
	}
	return out.String()
}

func ascii(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// simplifyEmoji cuts a composed emoji down to its first part. Terminals disagree on
// the width of the whole, which would misalign the columns after it.
func simplifyEmoji(text string) string {
	const joiner, firstSymbol = 0x200d, 0x2190
	var last rune
	joined := false
	return strings.Map(func(r rune) rune {
		if r == filler {
			r = utf8.RuneError // A page's own would be removed with ours.
		}
		switch {
		case r == joiner && last >= firstSymbol:
			joined = true
		case r == 0xfe0e, r == 0xfe0f, r == 0x20e3, r >= 0x1f3fb && r <= 0x1f3ff:
		case joined && r >= firstSymbol:
			joined = false
		default:
			last = r
			joined = false
			return r
		}
		return -1
	}, text)
}
