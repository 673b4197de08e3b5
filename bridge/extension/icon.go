//go:build ignore

// Icon draws the extension's icon: three tabs on top of a terminal's prompt.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
)

// shape tells whether it covers a point of a 16 by 16 canvas.
type shape func(x, y float64) bool

func box(left, top, right, bottom, radius float64) shape {
	return func(x, y float64) bool {
		return math.Hypot(max(left+radius-x, x-right+radius, 0), max(top+radius-y, y-bottom+radius, 0)) <= radius
	}
}

func stroke(x1, y1, x2, y2 float64) shape {
	return func(x, y float64) bool {
		dx, dy := x2-x1, y2-y1
		along := min(max(((x-x1)*dx+(y-y1)*dy)/(dx*dx+dy*dy), 0), 1)
		return math.Hypot(x-x1-along*dx, y-y1-along*dy) <= 1
	}
}

// at returns the colour of the topmost shape at a point.
func at(x, y float64) color.RGBA {
	white := color.RGBA{255, 255, 255, 255}
	teal := color.RGBA{13, 128, 122, 255}
	for _, layer := range []struct {
		covers shape
		color  color.RGBA
	}{
		{stroke(3.8, 7.5, 6.6, 10), white},
		{stroke(6.6, 10, 3.8, 12.5), white},
		{stroke(9.5, 13, 12.5, 13), white},
		{box(0, 4, 16, 16, 2.5), teal},
		{box(0, 0, 6, 9, 1.8), teal},
		{box(7, 1, 11, 9, 1.4), color.RGBA{249, 171, 0, 255}},
		{box(12, 1, 16, 9, 1.4), color.RGBA{240, 98, 146, 255}},
	} {
		if layer.covers(x, y) {
			return layer.color
		}
	}
	return color.RGBA{}
}

func draw(size int) image.Image {
	const samples = 4 // a side, for each pixel
	icon := image.NewRGBA(image.Rect(0, 0, size, size))
	step := 16 / float64(size*samples)
	for pixel := range size * size {
		var sum [4]int
		for i := range samples * samples {
			c := at((float64(pixel%size*samples+i%samples)+0.5)*step, (float64(pixel/size*samples+i/samples)+0.5)*step)
			sum = [4]int{sum[0] + int(c.R), sum[1] + int(c.G), sum[2] + int(c.B), sum[3] + int(c.A)}
		}
		for channel, total := range sum {
			icon.Pix[4*pixel+channel] = uint8(total / (samples * samples))
		}
	}
	return icon
}

func main() {
	for _, size := range []int{16, 32, 48, 128} {
		var file bytes.Buffer
		if err := png.Encode(&file, draw(size)); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(fmt.Sprintf("files/icon%d.png", size), file.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
