// Package paint holds the UI's Lip Gloss theme, and draws rows, boxes and the
// frame with it. It hides the password of any URL, so that no pane can forget to.
package paint

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
)

// The styles that are the same in every theme.
var (
	Plain = lipgloss.NewStyle()
	Bold  = Plain.Bold(true)
)

// groupColors are Chrome's light and dark group colours, in the order of model.Colors.
var groupColors = [][2]string{
	{"#5f6368", "#bdc1c6"}, {"#1a73e8", "#8ab4f8"}, {"#d93025", "#f28b82"},
	{"#c98600", "#fdd663"}, {"#188038", "#81c995"}, {"#d01884", "#ff8bcb"},
	{"#a142f4", "#c58af9"}, {"#007b83", "#78d9ec"}, {"#e8710a", "#fcad70"},
}

// basicColors are the groups' colours among the basic sixteen. The nearest ones would make red,
// yellow, pink and orange all alike.
var basicColors = []color.Color{
	lipgloss.White, lipgloss.BrightBlue, lipgloss.Red, lipgloss.BrightYellow, lipgloss.Green,
	lipgloss.BrightMagenta, lipgloss.Magenta, lipgloss.Cyan, lipgloss.Yellow,
}

// Terminal is what is known of the screen.
type Terminal struct {
	Light   bool
	Profile colorprofile.Profile
	// Widths must be the method that Bubble Tea draws with.
	Widths ansi.Method
}

// Theme is every style on the screen.
type Theme struct {
	Terminal
	Text, Dim, Border, Accent, Good, Warn, Bad, Owned, Mark, Match, Brand lipgloss.Style
	// Backgrounds of whole rows.
	Cursor, Marked, Tint lipgloss.Style
	// Faded is the theme of what is stale, or lies behind an overlay.
	Faded *Theme

	groupText, groupLabel map[model.Color]lipgloss.Style
	sequences             map[styleKey]string
}

// NewTheme returns the theme that suits a terminal.
func NewTheme(term Terminal) *Theme {
	lightDark := lipgloss.LightDark(!term.Light)
	shade := func(light, dark string) color.Color { return lightDark(lipgloss.Color(light), lipgloss.Color(dark)) }
	fg := func(light, dark string) lipgloss.Style { return Plain.Foreground(shade(light, dark)) }
	bg := func(light, dark string) lipgloss.Style { return Plain.Background(shade(light, dark)) }
	label := func(light, dark string) lipgloss.Style {
		return bg(light, dark).Foreground(shade("#ffffff", "#1b1d24")).Bold(true)
	}
	t := &Theme{
		Terminal: term,
		Dim:      fg("#687083", "#838ba1"),
		Border:   fg("#c0c6d2", "#3f465a"),
		Accent:   fg("#1a63d0", "#8ab4f8"),
		Good:     fg("#188038", "#81c995"),
		Warn:     fg("#a86200", "#fdd663"),
		Bad:      fg("#c5221f", "#f28b82"),
		Owned:    fg("#8430ce", "#c58af9"),
		Mark:     fg("#007b83", "#78d9ec").Bold(true),
		Match:    fg("#b04a00", "#fdd663").Bold(true).Underline(true),
		Brand:    label("#1a63d0", "#8ab4f8"),
		Cursor:   bg("#dbe6fb", "#2d3650"),
		Marked:   bg("#e4f4f5", "#1b2b35"),
		Tint:     bg("#fdf4da", "#2b2922"),

		groupText:  map[model.Color]lipgloss.Style{},
		groupLabel: map[model.Color]lipgloss.Style{},
		sequences:  map[styleKey]string{},
	}
	for i, pair := range groupColors {
		t.groupText[model.Colors[i]] = fg(pair[0], pair[1])
		t.groupLabel[model.Colors[i]] = label(pair[0], pair[1])
	}
	faded := fg("#a3a9b7", "#596076")
	if term.Profile <= colorprofile.ANSI {
		// Sixteen colours have no subtle shades, so attributes take their place.
		faded = Plain.Faint(true)
		t.Dim = faded
		t.Border = faded
		t.Cursor = Plain.Reverse(true)
		t.Marked = Plain
		t.Tint = Plain.Italic(true)
		for i, basic := range basicColors {
			t.groupText[model.Colors[i]] = Plain.Foreground(basic)
			t.groupLabel[model.Colors[i]] = Plain.Background(basic).Foreground(lipgloss.Black)
		}
	}
	t.Faded = &Theme{
		Terminal: term,
		Text:     faded, Dim: faded, Accent: faded, Good: faded, Warn: faded, Bad: faded, Owned: faded, Match: faded,
		Border: t.Border, Mark: t.Mark, Marked: t.Marked,
		sequences: t.sequences,
	}
	return t
}

// Colorless reports whether the terminal shows no colour.
func (t *Theme) Colorless() bool { return t.Profile < colorprofile.ANSI }

// GroupText is the style of text in a group's colour.
func (t *Theme) GroupText(c model.Color) lipgloss.Style {
	if style, ok := t.groupText[c]; ok {
		return style
	}
	return t.Text
}

// GroupLabel is the style of a label with a group's colour as its background.
func (t *Theme) GroupLabel(c model.Color) lipgloss.Style {
	if style, ok := t.groupLabel[c]; ok {
		return style
	}
	return t.Text
}
