package render

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

const cornerRadius = 10

// window draws the frame: a hairline border, and a title bar with three buttons.
func (c canvas) window() {
	fg := c.screen.Foreground
	bg := c.screen.Background
	px := c.scale
	border := mix(bg, fg, 0.2)
	c.rounded(c.img.Rect, cornerRadius*px, border)
	inside := c.img.Rect.Inset(px)
	c.rounded(inside, (cornerRadius-1)*px, mix(bg, fg, 0.06))

	inside.Min.Y = titleBar * px
	c.rounded(inside, (cornerRadius-1)*px, bg)
	inside.Max.Y = inside.Min.Y + cornerRadius*px
	c.fill(inside, bg)
	inside.Max.Y = inside.Min.Y + px
	c.fill(inside, mix(bg, fg, 0.12))

	const radius = 6
	for i, hex := range []uint32{0xf2695f, 0xf4bd4f, 0x5ec454} {
		centre := image.Pt(padding+radius+20*i, titleBar/2).Mul(px)
		c.rounded(image.Rectangle{centre, centre}.Inset(-radius*px), radius*px, rgb(hex))
	}
}

// rounded fills a rectangle with smoothly rounded corners.
func (c canvas) rounded(box image.Rectangle, radius int, with color.Color) {
	core := box.Inset(radius)
	beyond := func(at, low, high int) float64 {
		return max(float64(low-at)-0.5, float64(at-high)+0.5, 0)
	}
	mask := image.NewAlpha(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			distance := math.Hypot(beyond(x, core.Min.X, core.Max.X), beyond(y, core.Min.Y, core.Max.Y))
			mask.SetAlpha(x, y, color.Alpha{uint8(0xff * min(max(float64(radius)-distance+0.5, 0), 1))})
		}
	}
	draw.DrawMask(c.img, box, image.NewUniform(with), image.Point{}, mask, box.Min, draw.Over)
}
