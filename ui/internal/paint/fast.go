package paint

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
)

// FastLine is a Line for lists that fill the screen: the tree, the events and the
// picker. It asks Lip Gloss for each style's escape sequence once, and then writes
// that itself. Rendering every span costs 0.5 ms a screen (BenchmarkLine), which
// would take their keys past the targets in docs/performance.md.
func (t *Theme) FastLine(width int, base lipgloss.Style) *Line {
	l := t.Line(width, base)
	l.fast = true
	l.baseSequence = t.sequence(base)
	return l
}

// styleKey is the properties that the theme uses, since a lipgloss.Style cannot be a map key.
type styleKey struct {
	foreground, background                  color.Color
	bold, faint, italic, underline, reverse bool
}

// sequence returns the escape sequence that starts a style.
func (t *Theme) sequence(s lipgloss.Style) string {
	key := styleKey{
		s.GetForeground(), s.GetBackground(),
		s.GetBold(), s.GetFaint(), s.GetItalic(), s.GetUnderline(), s.GetReverse(),
	}
	sequence, ok := t.sequences[key]
	if !ok {
		sequence, _, _ = strings.Cut(s.Render("x"), "x")
		t.sequences[key] = sequence
	}
	return sequence
}

func (l *Line) writeFast(style lipgloss.Style, text string) {
	l.text.WriteString(l.baseSequence)
	l.text.WriteString(l.theme.sequence(style))
	l.text.WriteString(text)
}
