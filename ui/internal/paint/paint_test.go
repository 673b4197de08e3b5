package paint

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
)

// A row must be as wide to a terminal that counts characters as to one that
// counts graphemes, wherever it is cut or covered.
func TestRowsKeepTheirWidth(t *testing.T) {
	theme := NewTheme(Terminal{})
	for _, text := range []string{"plain words that go on and on", "a日本語の長いタイトルです", "❤️ 👨‍👩‍👧 👍🏽 1️⃣ 🇯🇵 e\u0301e\u0301 more"} {
		for width := range 30 {
			f := NewFrame(theme, 40, 6)
			f.Lines[1] = theme.Line(40, Plain).Add(Bold, strings.Repeat(text, 5)).String()
			f.DrawOverlay(image.Pt(1+width%4, 1), Box{Width: 6 + width, Title: text})
			cut := theme.Line(width, Plain).Fit(Bold, text, 3, nil).Right(Plain, "now").String()
			for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
				if got := method.StringWidth(cut); got != width {
					t.Errorf("%q is %d wide, not %d", ansi.Strip(cut), got, width)
				}
				if got := method.StringWidth(f.Lines[1]); got != 40 {
					t.Errorf("%q is %d wide, not 40", ansi.Strip(f.Lines[1]), got)
				}
			}
		}
	}
}

func TestGroupsDifferInSixteenColors(t *testing.T) {
	theme := NewTheme(Terminal{Profile: colorprofile.ANSI})
	seen := map[color.Color]model.Color{}
	for _, c := range model.Colors {
		shown := colorprofile.ANSI.Convert(theme.GroupText(c).GetForeground())
		if other, taken := seen[shown]; taken {
			t.Errorf("%s looks like %s", c, other)
		}
		seen[shown] = c
	}
}
