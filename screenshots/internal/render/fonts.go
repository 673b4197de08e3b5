package render

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/adrg/xdg"
	uv "github.com/charmbracelet/ultraviolet"
	colorfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const monoFont = "DejaVuSansMono.ttf"

// installed maps the name of each font file on this system to its path.
var installed = sync.OnceValue(func() map[string]string {
	paths := map[string]string{}
	for _, dir := range xdg.FontDirs {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			paths[filepath.Base(path)] = path
			return nil // most systems have only some of the folders
		})
	}
	return paths
})

type faceKey struct {
	file string
	size float64
}

// fonts loads fonts as a picture needs them. One that is missing is nil.
type fonts struct {
	files map[string]*opentype.Font
	faces map[faceKey]font.Face
	emoji func() *colorfont.Face
}

func newFonts() (*fonts, error) {
	f := &fonts{files: map[string]*opentype.Font{}, faces: map[faceKey]font.Face{}}
	if f.file(monoFont) == nil {
		return nil, errors.New("drawing a screen needs the font DejaVu Sans Mono: .ci/need font installs it")
	}
	f.emoji = sync.OnceValue(func() *colorfont.Face {
		data, _ := os.ReadFile(installed()["NotoColorEmoji.ttf"])
		face, _ := colorfont.ParseTTF(bytes.NewReader(data))
		return face
	})
	return f, nil
}

func (f *fonts) file(name string) *opentype.Font {
	parsed, tried := f.files[name]
	if !tried {
		if data, err := os.ReadFile(installed()[name]); err == nil {
			if collection, err := opentype.ParseCollection(data); err == nil {
				parsed, _ = collection.Font(0)
			}
		}
		f.files[name] = parsed
	}
	return parsed
}

func (f *fonts) face(file string, size float64) font.Face {
	key := faceKey{file, size}
	if f.faces[key] == nil {
		f.faces[key], _ = opentype.NewFace(f.file(file), &opentype.FaceOptions{Size: size, DPI: 72}) // never fails
	}
	return f.faces[key]
}

// choose returns the best font file that has the character, or the usual one and false.
func (f *fonts) choose(r rune, attrs uint8) (file string, found bool) {
	var files []string
	switch attrs & (uv.AttrBold | uv.AttrItalic) {
	case uv.AttrBold:
		files = []string{"DejaVuSansMono-Bold.ttf"}
	case uv.AttrItalic:
		files = []string{"DejaVuSansMono-Oblique.ttf"}
	case uv.AttrBold | uv.AttrItalic:
		files = []string{"DejaVuSansMono-BoldOblique.ttf", "DejaVuSansMono-Bold.ttf"}
	}
	files = append(files, monoFont, "DejaVuSans.ttf", "NotoSansSymbols2-Regular.ttf",
		"NotoSansCJK-Regular.ttc", "NotoSansCJK.ttc", "DejaVuMathTeXGyre.ttf")
	for _, name := range files {
		if parsed := f.file(name); parsed != nil {
			if glyph, _ := parsed.GlyphIndex(nil, r); glyph != 0 {
				return name, true
			}
		}
	}
	return monoFont, false
}

// picture returns the colour picture of an emoji, or nil if there is none.
func (f *fonts) picture(cluster string) image.Image {
	face := f.emoji()
	text := []rune(cluster)
	if face == nil {
		return nil
	}
	// Shaping joins a flag's or a family's characters into one glyph.
	var shaper shaping.HarfbuzzShaper
	glyphs := shaper.Shape(shaping.Input{Text: text, RunEnd: len(text), Face: face, Size: fixed.I(fontSize)}).Glyphs
	if len(glyphs) == 0 || glyphs[0].GlyphID == 0 {
		return nil
	}
	bitmap, _ := face.GlyphData(glyphs[0].GlyphID).(colorfont.GlyphBitmap)
	img, _ := png.Decode(bytes.NewReader(bitmap.Data))
	return img
}
