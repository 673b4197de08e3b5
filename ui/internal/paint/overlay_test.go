package paint

import (
	"image"
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Lip Gloss measures by grapheme, and many terminals by code point.
func TestLayoutFollowsTheTerminalsWidths(t *testing.T) {
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		theme := NewTheme(Terminal{Widths: method})
		for _, text := range []string{"हिन्दी समाचार किताब", strings.Repeat("किताब", 9), "ﾊﾟﾝ 日本語", "half a flag 🇯", "own \ufdd0 filler"} {
			// The short overlay is composited, and the tall one is spliced.
			for _, height := range []int{2, 34} {
				f := NewFrame(theme, 80, 40)
				row := theme.Line(38, Plain).Add(Plain, text).String()
				box := theme.Box(Box{Width: 40, Title: text, Lines: slices.Repeat([]string{row}, 36)})
				f.SetRows(0, strings.Split(Beside(box, box), "\n"))
				f.DrawOverlay(image.Pt(6, 1), Box{Width: 40, Lines: slices.Repeat([]string{row}, height)})
				for _, line := range strings.Split(f.String(), "\n")[:38] {
					line = ansi.Strip(line)
					if method.StringWidth(line) != 80 || strings.HasSuffix(line, " ") {
						t.Fatalf("method %v, height %d: %q does not end at column 80", method, height, line)
					}
				}
			}
		}
	}
}

// The benchmarks compare Lip Gloss with what is written by hand, on a screen of 120x40.

func screenRows(theme *Theme, start func(int, lipgloss.Style) *Line, width, height int) (rows []string) {
	for range height {
		l := start(width, theme.Marked)
		for range 7 {
			l.Add(theme.Dim, "some words ")
		}
		rows = append(rows, l.String())
	}
	return rows
}

func compare(b *testing.B, library, byHand func()) {
	for i, draw := range []func(){library, byHand} {
		b.Run([]string{"lipgloss", "by-hand"}[i], func(b *testing.B) {
			for b.Loop() {
				draw()
			}
		})
	}
}

func BenchmarkLine(b *testing.B) {
	theme := NewTheme(Terminal{})
	compare(b,
		func() { screenRows(theme, theme.Line, 120, 36) },
		func() { screenRows(theme, theme.FastLine, 120, 36) })
}

func BenchmarkBorder(b *testing.B) {
	theme := NewTheme(Terminal{})
	rows := screenRows(theme, theme.FastLine, 118, 35)
	style := Plain.Border(lipgloss.RoundedBorder()).BorderForeground(theme.Border.GetForeground())
	compare(b,
		func() { style.Render(strings.Join(rows, "\n")) },
		func() { theme.Box(Box{Width: 120, Lines: rows}) })
}

func BenchmarkOverlay(b *testing.B) {
	f := NewFrame(NewTheme(Terminal{}), 120, 40)
	rows := screenRows(f.Theme, f.FastLine, 120, 29)
	lines := screenRows(f.Theme, f.FastLine, 100, 29)
	compare(b,
		func() { f.composite(slices.Clone(rows), lines, 10) },
		func() { f.splice(slices.Clone(rows), lines, 10, 100) })
}
