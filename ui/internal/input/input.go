// Package input is one line of text being typed, with the usual editing keys.
// The text input of Bubbles is not used: its clipboard searches PATH as the
// program starts, which every one-shot command would pay for.
package input

import (
	"image"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Field is the text and its caret. The zero value is empty.
type Field struct {
	text  []rune
	caret int
	// selected says that typing replaces the whole text.
	selected bool
}

// Text returns what was typed. It is clean.
func (f *Field) Text() string { return string(f.text) }

// Set replaces the text.
func (f *Field) Set(text string) {
	f.text = []rune(model.Clean(text))
	f.caret, f.selected = len(f.text), false
}

// Offer sets a text that typing replaces, and that any other key starts to edit.
func (f *Field) Offer(text string) {
	f.Set(text)
	f.selected = text != ""
}

// Type takes a key or a paste, and reports whether the text changed.
func (f *Field) Type(msg tea.Msg) bool {
	before := f.Text()
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.insert(strings.Trim(strings.ReplaceAll(msg.Content, "\r\n", "\n"), "\r\n"))
	case tea.KeyPressMsg:
		if msg.Text != "" && msg.Mod&(tea.ModCtrl|tea.ModAlt) == 0 {
			f.insert(msg.Text)
		} else {
			f.edit(msg.String())
		}
	}
	f.selected = false
	return f.Text() != before
}

func (f *Field) insert(text string) {
	if f.selected {
		f.Set("")
	}
	typed := []rune(model.Clean(text))
	f.text = slices.Insert(f.text, f.caret, typed...)
	f.caret += len(typed)
}

func (f *Field) edit(key string) {
	to, erase := f.caret, false
	switch key {
	case "left", "ctrl+b":
		to--
	case "right", "ctrl+f":
		to++
	case "home", "ctrl+a":
		to = 0
	case "end", "ctrl+e":
		to = len(f.text)
	case "alt+b", "alt+left", "ctrl+left":
		to = f.word(-1)
	case "alt+f", "alt+right", "ctrl+right":
		to = f.word(1)
	case "backspace", "shift+backspace", "ctrl+h":
		if to, erase = to-1, true; f.selected {
			to = 0
		}
	case "delete", "ctrl+d":
		to, erase = to+1, true
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		to, erase = f.word(-1), true
	case "alt+d":
		to, erase = f.word(1), true
	case "ctrl+u":
		to, erase = 0, true
	case "ctrl+k":
		to, erase = len(f.text), true
	}
	if to = max(0, min(to, len(f.text))); erase {
		f.text = slices.Delete(f.text, min(to, f.caret), max(to, f.caret))
		to = min(to, f.caret)
	}
	f.caret = to
}

// word returns the far end of the word before the caret (-1) or after it (1).
func (f *Field) word(way int) int {
	at := f.caret
	for _, space := range []bool{true, false} {
		for i := at + min(way, 0); i >= 0 && i < len(f.text) && unicode.IsSpace(f.text[i]) == space; i += way {
			at += way
		}
	}
	return at
}

// Draw adds the text, or a hint if there is none, to a line that ends at column
// right of row y. It leaves some cells free, and puts the frame's caret there.
func (f *Field) Draw(frame *paint.Frame, l *paint.Line, right, y, leave int, hint string) {
	// A password is hidden before the text scrolls, which could cut its URL's scheme off.
	if shown := []rune(model.Redact(f.Text())); !slices.Equal(shown, f.text) {
		same := 0
		for same < min(len(shown), f.caret) && shown[same] == f.text[same] {
			same++
		}
		f = &Field{text: shown, caret: max(same, f.caret+len(shown)-len(f.text)), selected: f.selected}
	}
	room := l.Room() - leave
	from := max(0, min(f.caret, f.caret-room+1))
	for from < f.caret && frame.Width(string(f.text[from:f.caret])) >= room {
		from++
	}
	frame.Caret = &image.Point{X: right - l.Room() + frame.Width(string(f.text[from:f.caret])), Y: y}
	style := frame.Text
	if f.selected {
		style = frame.Cursor
	}
	if l.Fit(style, string(f.text[from:min(len(f.text), f.caret+max(0, room)+1)]), leave, nil); len(f.text) == 0 {
		l.Fit(frame.Dim, hint, leave, nil)
	}
}
