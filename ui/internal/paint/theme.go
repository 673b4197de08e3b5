// Package paint draws styled lines of exact width, boxes, and the frame that
// holds them. Styles are worked out once, so that a frame costs only its text.
package paint

import (
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
)

// Style is the escape sequence that starts a look. Styles combine with +.
type Style string

// The styles that need no colour.
const (
	Plain     Style = ""
	Bold      Style = "\x1b[1m"
	faint     Style = "\x1b[2m"
	italic    Style = "\x1b[3m"
	underline Style = "\x1b[4m"
	reverse   Style = "\x1b[7m"
)

// Terminal is what is known of the screen.
type Terminal struct {
	Light   bool
	Profile colorprofile.Profile
	// Widths must be the method that Bubble Tea draws with.
	Widths ansi.Method
}

// Theme is every look on the screen.
type Theme struct {
	Terminal
	Text, Dim, Border, Accent, Good, Warn, Bad, Owned, Mark, Match, Brand Style
	// Backgrounds of whole rows.
	Cursor, Marked, Tint Style
	// Faded is the theme of what is stale, or lies behind an overlay.
	Faded *Theme

	inks, chips map[model.Color]Style
}

// NewTheme returns the theme that suits a terminal.
func NewTheme(term Terminal) *Theme {
	shade := lipgloss.LightDark(!term.Light)
	fg := func(light, dark string) Style {
		return Style(ansi.Style{}.ForegroundColor(shade(lipgloss.Color(light), lipgloss.Color(dark))).String())
	}
	bg := func(light, dark string) Style {
		return Style(ansi.Style{}.BackgroundColor(shade(lipgloss.Color(light), lipgloss.Color(dark))).String())
	}
	onColor := fg("#ffffff", "#1b1d24") + Bold
	t := &Theme{
		Terminal: term,
		Dim:      fg("#687083", "#838ba1"), Border: fg("#c0c6d2", "#3f465a"), Accent: fg("#1a63d0", "#8ab4f8"),
		Good: fg("#188038", "#81c995"), Warn: fg("#a86200", "#fdd663"), Bad: fg("#c5221f", "#f28b82"),
		Owned: fg("#8430ce", "#c58af9"), Mark: fg("#007b83", "#78d9ec") + Bold,
		Match: fg("#b04a00", "#fdd663") + Bold + underline, Brand: bg("#1a63d0", "#8ab4f8") + onColor,
		Cursor: bg("#dbe6fb", "#2d3650"), Marked: bg("#e4f4f5", "#1b2b35"), Tint: bg("#fdf4da", "#2b2922"),
		inks: map[model.Color]Style{}, chips: map[model.Color]Style{},
	}
	// Chrome's own light and dark group colours, in the order of model.Colors.
	for i, pair := range [][2]string{
		{"#5f6368", "#bdc1c6"}, {"#1a73e8", "#8ab4f8"}, {"#d93025", "#f28b82"}, {"#c98600", "#fdd663"}, {"#188038", "#81c995"},
		{"#d01884", "#ff8bcb"}, {"#a142f4", "#c58af9"}, {"#007b83", "#78d9ec"}, {"#e8710a", "#fcad70"},
	} {
		t.inks[model.Colors[i]], t.chips[model.Colors[i]] = fg(pair[0], pair[1]), bg(pair[0], pair[1])+onColor
	}
	quiet := fg("#a3a9b7", "#596076")
	if term.Profile <= colorprofile.ANSI {
		// Sixteen colours have no quiet shades.
		t.Dim, t.Border, quiet = faint, faint, faint
		t.Cursor, t.Marked, t.Tint = reverse, Plain, italic
	}
	t.Faded = &Theme{
		Terminal: term, Text: quiet, Dim: quiet, Border: t.Border, Accent: quiet, Good: quiet, Warn: quiet, Bad: quiet,
		Owned: quiet, Mark: t.Mark, Match: quiet, Marked: t.Marked,
	}
	return t
}

// Colorless reports whether the terminal shows no colour.
func (t *Theme) Colorless() bool { return t.Profile < colorprofile.ANSI }

// Ink is text in a group's colour.
func (t *Theme) Ink(c model.Color) Style { return t.or(t.inks[c]) }

// Chip is a label on a ground of a group's colour.
func (t *Theme) Chip(c model.Color) Style { return t.or(t.chips[c]) }

func (t *Theme) or(s Style) Style {
	if s == Plain {
		return t.Text
	}
	return s
}
