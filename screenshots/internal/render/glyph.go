package render

import (
	"image"
	"image/color"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

func (c canvas) glyph(box image.Rectangle, cell uv.Cell, fg, bg color.Color) {
	r, _ := utf8.DecodeRuneInString(cell.Content)
	switch {
	case r >= '─' && r <= '╿':
		c.line(box, r, fg)
	case r >= '▀' && r <= '▟':
		c.block(box, r, fg, bg)
	default:
		file, found := c.fonts.choose(r, cell.Style.Attrs)
		if (found && cell.Width == 1) || !c.emoji(box, cell.Content) {
			c.text(box, cell.Content, file, fg)
		}
	}
}

// text centres a character in its cell, shrinking one that is far too wide.
func (c canvas) text(box image.Rectangle, cluster, file string, fg color.Color) {
	size := float64(fontSize * c.scale)
	r, _ := utf8.DecodeRuneInString(cluster)
	advance := func() fixed.Int26_6 { return font.MeasureString(c.fonts.face(file, size), string(r)) }
	for advance() > fixed.I(box.Dx())*4/3 {
		size--
	}
	face := c.fonts.face(file, size)
	dot := fixed.P(box.Min.X+(box.Dx()-advance().Round())/2, box.Min.Y+baseline*c.scale)
	for i, r := range cluster { // the rest are marks, drawn over the first
		if _, ok := face.GlyphAdvance(r); ok || i == 0 {
			(&font.Drawer{Dst: c.img, Src: image.NewUniform(fg), Face: face, Dot: dot}).DrawString(string(r))
		}
	}
}

// line draws a box-drawing character a little too large and cuts it to the
// cell, so that it meets its neighbours with no seam.
func (c canvas) line(box image.Rectangle, r rune, fg color.Color) {
	face := c.fonts.face(monoFont, float64(cellHeight*c.scale)*0.92)
	across, _, _ := face.GlyphBounds('─')
	down, _, _ := face.GlyphBounds('│')
	centre := box.Min.Add(box.Size().Div(2))
	// Thin strokes start on a whole pixel, which keeps them sharp.
	dot := fixed.P(centre.X-c.scale/2, centre.Y-c.scale/2).Sub(fixed.Point26_6{X: down.Min.X, Y: across.Min.Y})
	cell := c.img.SubImage(box).(*image.RGBA)
	(&font.Drawer{Dst: cell, Src: image.NewUniform(fg), Face: face, Dot: dot}).DrawString(string(r))
}

// block draws a block element as plain rectangles, measured in eighths of the cell.
func (c canvas) block(box image.Rectangle, r rune, fg, bg color.Color) {
	part := func(left, top, right, bottom int) {
		w := box.Dx()
		h := box.Dy()
		c.fill(image.Rect(w*left/8, h*top/8, w*right/8, h*bottom/8).Add(box.Min), fg)
	}
	switch {
	case r == '▀':
		part(0, 0, 8, 4)
	case r <= '█':
		part(0, int('█'-r), 8, 8)
	case r <= '▏':
		part(0, 0, 8-int(r-'█'), 8)
	case r == '▐':
		part(4, 0, 8, 8)
	case r <= '▓':
		c.fill(box, mix(bg, fg, float64(r-'▐')/4))
	case r == '▔':
		part(0, 0, 8, 1)
	case r == '▕':
		part(7, 0, 8, 8)
	default:
		// One bit for each quadrant, in reading order from the lowest.
		quadrants := [...]int{0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110}[r-'▖']
		for q := range 4 {
			if x, y := q%2*4, q/2*4; quadrants>>q&1 == 1 {
				part(x, y, x+4, y+4)
			}
		}
	}
}

// emoji draws a colour picture, and reports whether the cluster has one.
func (c canvas) emoji(box image.Rectangle, cluster string) bool {
	picture := c.fonts.picture(cluster)
	if picture == nil {
		return false
	}
	from := picture.Bounds()
	height := box.Dx() * from.Dy() / from.Dx()
	box.Min.Y += (box.Dy() - height) / 2
	box.Max.Y = box.Min.Y + height
	draw.CatmullRom.Scale(c.img, box, picture, from, draw.Over, nil)
	return true
}
