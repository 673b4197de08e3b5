// Package render draws a terminal's screen as a picture: a PNG of one
// snapshot, or an animated GIF of several. It uses the system's fonts, and
// needs DejaVu Sans Mono.
package render

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/tabtiller/tabtiller/ui/termtest"
)

// Sizes in pixels at scale 1.
const (
	fontSize   = 15
	cellWidth  = 9
	cellHeight = 19
	baseline   = 15
	padding    = 14
	titleBar   = 32
)

// Save writes the terminal's present screen to a PNG file.
func Save(term *termtest.Term, path string) error {
	img, err := Image(term.Snapshot(), 2)
	if err != nil {
		return err
	}
	return SavePNG(img, path)
}

// SavePNG writes a picture to a PNG file.
func SavePNG(img image.Image, path string) error {
	var buf bytes.Buffer
	if err := png.Encode(&buf, img); err != nil {
		return err
	}
	return os.WriteFile(path, buf.Bytes(), 0o644)
}

// Image draws a snapshot in a window of the terminal's own colours. Scale 2
// is sharp on a dense display.
func Image(s termtest.Snapshot, scale int) (*image.RGBA, error) {
	fonts, err := newFonts()
	if err != nil {
		return nil, err
	}
	size := image.Pt(len(s.Cells[0])*cellWidth+2*padding, len(s.Cells)*cellHeight+titleBar+2*padding)
	c := canvas{image.NewRGBA(image.Rectangle{Max: size.Mul(scale)}), s, scale, fonts}
	c.window()
	// Backgrounds come first, as a glyph may lean into the next cell.
	c.eachCell(func(box image.Rectangle, _ uv.Cell, _, bg color.Color) { c.fill(box, bg) })
	c.eachCell(c.cell)
	if s.CursorShown {
		box := c.box(s.Cursor.X, s.Cursor.Y, 1)
		box.Max.X = box.Min.X + 2*scale
		c.fill(box, s.Foreground)
	}
	return c.img, nil
}

type canvas struct {
	img    *image.RGBA
	screen termtest.Snapshot
	scale  int
	fonts  *fonts
}

// box returns the pixels of a cell that is width columns wide.
func (c canvas) box(x, y, width int) image.Rectangle {
	corner := image.Pt(padding+x*cellWidth, titleBar+padding+y*cellHeight)
	return image.Rectangle{corner.Mul(c.scale), corner.Add(image.Pt(width*cellWidth, cellHeight)).Mul(c.scale)}
}

func (c canvas) eachCell(paint func(box image.Rectangle, cell uv.Cell, fg, bg color.Color)) {
	for y, row := range c.screen.Cells {
		for x, cell := range row {
			if cell.Width > 0 {
				fg, bg := colors(c.screen, cell.Style)
				paint(c.box(x, y, cell.Width), cell, fg, bg)
			}
		}
	}
}

func (c canvas) cell(box image.Rectangle, cell uv.Cell, fg, bg color.Color) {
	if cell.Content != "" && cell.Content != " " {
		c.glyph(box, cell, fg, bg)
	}
	rule := func(y int) {
		top := box.Min.Y + y*c.scale
		c.fill(image.Rect(box.Min.X, top, box.Max.X, top+c.scale), fg)
	}
	if cell.Style.Underline != uv.UnderlineNone {
		rule(baseline + 2)
	}
	if cell.Style.Attrs&uv.AttrStrikethrough != 0 {
		rule(cellHeight / 2)
	}
}

func (c canvas) fill(box image.Rectangle, with color.Color) {
	draw.Draw(c.img, box, image.NewUniform(with), image.Point{}, draw.Src)
}
