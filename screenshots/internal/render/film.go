package render

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/ui/termtest"
)

// Frame is one step of an animation, and how long it stays.
type Frame struct {
	Screen termtest.Snapshot
	Hold   time.Duration
}

// SaveGIF writes frames of one size to a GIF file that loops.
func SaveGIF(frames []Frame, scale int, path string) error {
	var film gif.GIF
	var last *image.RGBA
	for _, frame := range frames {
		img, err := Image(frame.Screen, scale)
		if err != nil {
			return err
		}
		if last == nil {
			last = image.NewRGBA(img.Rect)
		} else if last.Rect != img.Rect {
			return errors.New("the frames of an animation must be of one size")
		}
		film.Image = append(film.Image, changes(last, img))
		film.Delay = append(film.Delay, int(frame.Hold/(10*time.Millisecond)))
		film.Disposal = append(film.Disposal, gif.DisposalNone)
		last = img
	}
	var buf bytes.Buffer
	if err := gif.EncodeAll(&buf, &film); err != nil {
		return err
	}
	return os.WriteFile(path, buf.Bytes(), 0o644)
}

// changes returns the pixels of img that differ from last. The rest are
// transparent, which keeps the file small.
func changes(last, img *image.RGBA) *image.Paletted {
	changed := func(yield func(image.Point, color.RGBA) bool) {
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				if c := img.RGBAAt(x, y); c.A == 0xff && c != last.RGBAAt(x, y) && !yield(image.Pt(x, y), c) {
					return
				}
			}
		}
	}
	counts := map[color.RGBA]int{}
	for _, c := range changed {
		counts[c]++
	}
	opaque := palette(counts)
	nearest := make(map[color.RGBA]uint8, len(counts))
	for c := range counts {
		nearest[c] = uint8(1 + opaque.Index(c))
	}
	out := image.NewPaletted(img.Rect, append(color.Palette{color.Transparent}, opaque...))
	for at, c := range changed {
		out.SetColorIndex(at.X, at.Y, nearest[c])
	}
	return out
}

// palette picks up to 255 colours. The most used are kept exactly; of the
// many shades at the edges of glyphs, it keeps one of each kind.
func palette(counts map[color.RGBA]int) color.Palette {
	const exact, limit = 48, 255
	byUse := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	var chosen color.Palette
	seen := map[[3]uint8]bool{}
	for _, c := range byUse {
		kind := [3]uint8{c.R / 20, c.G / 20, c.B / 20}
		if len(chosen) < exact || len(chosen) < limit && !seen[kind] {
			chosen = append(chosen, c)
			seen[kind] = true
		}
	}
	return chosen
}
