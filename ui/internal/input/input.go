// Package input adapts the text input of Bubbles: it cleans what is typed or pasted,
// hides the password of a URL, and can start with its text selected.
package input

import (
	"image"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Field is one line of text being typed. The zero value is empty.
type Field struct {
	input textinput.Model
	// selected says that typing replaces the whole text.
	selected bool
}

func newInput(text string) textinput.Model {
	input := textinput.New()
	input.Prompt = ""
	input.SetStyles(textinput.Styles{})
	input.SetVirtualCursor(false)
	input.KeyMap.Paste.Unbind() // It would run a clipboard program. The terminal's own paste works.
	input.Focus()
	input.SetValue(text)
	return input
}

// Text returns what was typed. It is clean.
func (f *Field) Text() string { return f.input.Value() }

// Set replaces the text.
func (f *Field) Set(text string) { *f = Field{input: newInput(model.Clean(text))} }

// SetSelected sets a text and selects it: typing replaces it, and any other key starts to edit it.
func (f *Field) SetSelected(text string) {
	f.Set(text)
	f.selected = text != ""
}

// Type takes a key or a paste, and reports whether the text changed.
func (f *Field) Type(msg tea.Msg) bool {
	if !f.input.Focused() {
		f.Set("") // It is the zero value.
	}
	before := f.Text()
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.insert(strings.Trim(strings.ReplaceAll(msg.Content, "\r\n", "\n"), "\r\n"))
	case tea.KeyPressMsg:
		f.press(msg)
	}
	f.selected = false
	return f.Text() != before
}

func (f *Field) press(msg tea.KeyPressMsg) {
	switch {
	case msg.Text != "" && msg.Mod&(tea.ModCtrl|tea.ModAlt) == 0:
		f.insert(msg.Text)
	case f.selected && key.Matches(msg, f.input.KeyMap.DeleteCharacterBackward):
		f.Set("")
	default:
		msg.Text = "" // A key with ctrl or alt never types.
		f.input, _ = f.input.Update(msg)
	}
}

// insert passes text on as a paste, so that it cannot be taken for the name of a key.
func (f *Field) insert(text string) {
	if f.selected {
		f.Set("")
	}
	f.input, _ = f.input.Update(tea.PasteMsg{Content: model.Clean(text)})
}

// redacted returns the text with its passwords hidden, and the caret's position in that.
func (f *Field) redacted() (text string, caret int) {
	text = model.Redact(f.Text())
	typed, shown := []rune(f.Text()), []rune(text)
	caret = f.input.Position()
	if slices.Equal(typed, shown) {
		return text, caret
	}
	same := 0
	for same < min(len(shown), caret) && shown[same] == typed[same] {
		same++
	}
	return text, max(same, caret+len(shown)-len(typed))
}

// Draw adds the text, or a hint if there is none, to a line that ends at column
// right of row y, keeping reserve cells free. It sets the frame's caret.
func (f *Field) Draw(frame *paint.Frame, l *paint.Line, right, y, reserve int, hint string) {
	frame.Caret = &image.Point{X: right - l.Room(), Y: y}
	if f.Text() == "" {
		l.Fit(frame.Dim, hint, reserve, nil)
		return
	}
	// Passwords are hidden before the text scrolls, which could cut a URL's scheme off.
	text, caret := f.redacted()
	room := l.Room() - reserve
	view := newInput(text)
	view.SetWidth(max(1, room-1))
	view.CursorStart()
	view.SetCursor(caret)
	visible := ansi.Strip(view.View())
	frame.Caret.X += max(0, min(room-1, frame.Width(ansi.Truncate(visible, view.Cursor().X, ""))))
	style := frame.Text
	if f.selected {
		style = frame.Cursor
	}
	l.Fit(style, strings.TrimRight(visible, " "), reserve, nil)
}
