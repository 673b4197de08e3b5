package layout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout/internal/jsondoc"
)

// Decode's errors wrap one of these. The caller adds which file it was.
var (
	ErrNewer   = errors.New("made by a newer tabtiller")
	ErrDamaged = errors.New("damaged layout")
)

// Decode reads a layout's JSON and returns it normalized.
func Decode(data []byte) (Layout, error) {
	if err := jsondoc.Check(data); err != nil {
		return Layout{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	// The version is read alone first: a newer format may have any shape.
	var head struct {
		Version int `json:"version"`
	}
	if err := jsondoc.Decode(data, &head); err != nil || head.Version < 1 {
		return Layout{}, fmt.Errorf("%w: it has no format version, or not a whole number", ErrDamaged)
	}
	if head.Version > Version {
		return Layout{}, fmt.Errorf(
			"%w: the layout has format version %d and this release reads up to %d; upgrade to open it",
			ErrNewer, head.Version, Version)
	}
	var l Layout
	err := jsondoc.Decode(data, &l)
	if err == nil {
		err = l.validate()
	}
	if err != nil {
		return Layout{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return l.Normalized(), nil
}

// validate refuses what Normalized could only fix by losing something.
func (l Layout) validate() error {
	if l.Windows == nil {
		return errors.New(`it has no "windows"`)
	}
	for i, w := range l.Windows {
		if w.Tabs == nil {
			return fmt.Errorf(`window %d has no "tabs"`, i+1)
		}
		groups := map[GroupID]bool{NoGroup: true}
		for j, g := range w.Groups {
			if groups[g.ID] {
				return fmt.Errorf("window %d, group %d has no id of its own", i+1, j+1)
			}
			groups[g.ID] = true
		}
		for j, t := range w.Tabs {
			if t.URL == "" {
				return fmt.Errorf("window %d, tab %d has no URL", i+1, j+1)
			}
			if !groups[t.Group] {
				return fmt.Errorf("window %d, tab %d is in group %d, which the window does not have", i+1, j+1, t.Group)
			}
		}
	}
	return nil
}

// Encode writes the normalized layout as indented JSON that is safe to print:
// control characters are kept exactly, but as \u escapes.
func Encode(w io.Writer, l Layout) error {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(l.Normalized()); err != nil {
		return fmt.Errorf("encode layout: %w", err)
	}
	_, err := w.Write(escapeUnsafe(text.Bytes()))
	return err
}

// escapeUnsafe works on whole JSON, where anything past ASCII is in a string.
func escapeUnsafe(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for {
		i := bytes.IndexFunc(text, func(r rune) bool { return r > '~' && model.Unsafe(r) })
		if i < 0 {
			return append(out, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		out = append(out, text[:i]...)
		text = text[i+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
}
