package render

import (
	"image/color"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/ui/termtest"
)

// The sixteen colours that a terminal's theme chooses.
var (
	darkTheme = [16]uint32{
		0x2b2f3c, 0xf07c86, 0x8fd19a, 0xecc97c, 0x7fb0f8, 0xc9a0f5, 0x72d0dd, 0xc3c8d4,
		0x70778c, 0xff9aa2, 0xabe6b3, 0xf8dd9f, 0xa1c6ff, 0xdcbcff, 0x99e4ee, 0xf4f6fa,
	}
	lightTheme = [16]uint32{
		0x242933, 0xc53040, 0x22793a, 0x946500, 0x1d62d1, 0x8546c9, 0x0d7886, 0xd3d6dc,
		0x767d8b, 0xde4857, 0x2f964b, 0xb27d06, 0x3b7ee9, 0x9e63de, 0x1794a4, 0xffffff,
	}
)

// colors returns the colours that a cell of this style is drawn in.
func colors(s termtest.Snapshot, style uv.Style) (fg, bg color.Color) {
	fg = themed(style.Fg, s.Foreground, s.Light)
	bg = themed(style.Bg, s.Background, s.Light)
	if style.Attrs&uv.AttrReverse != 0 {
		fg, bg = bg, fg
	}
	if style.Attrs&uv.AttrFaint != 0 {
		fg = mix(bg, fg, 0.58)
	}
	if style.Attrs&uv.AttrConceal != 0 {
		fg = bg
	}
	return fg, bg
}

func themed(c, unset color.Color, light bool) color.Color {
	theme := &darkTheme
	if light {
		theme = &lightTheme
	}
	switch c := c.(type) {
	case nil:
		return unset
	case ansi.BasicColor:
		return rgb(theme[c])
	case ansi.IndexedColor:
		if int(c) < len(theme) {
			return rgb(theme[c])
		}
	}
	return c
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// mix returns the colour that lies the given share of the way from a to b.
func mix(a, b color.Color, share float64) color.RGBA {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	at := func(a, b uint32) uint8 { return uint8((float64(a)*(1-share) + float64(b)*share) / 0x101) }
	return color.RGBA{at(ar, br), at(ag, bg), at(ab, bb), 0xff}
}
