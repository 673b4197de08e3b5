package input

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

func TestEditing(t *testing.T) {
	for name, c := range map[string]struct {
		msg  tea.Msg
		want string
	}{
		"typing replaces":       {tea.KeyPressMsg{Code: 'x', Text: "x"}, "x"},
		"backspace clears":      {tea.KeyPressMsg{Code: tea.KeyBackspace}, ""},
		"ctrl+w edits":          {tea.KeyPressMsg{Code: 'w', Mod: tea.ModCtrl}, "old "},
		"alt does not type":     {tea.KeyPressMsg{Code: 'x', Text: "x", Mod: tea.ModAlt}, "old name"},
		"text is no key's name": {tea.KeyPressMsg{Code: tea.KeyExtended, Text: "home"}, "home"},
		"a paste is cleaned":    {tea.PasteMsg{Content: "a\r\nb\u202e\x1b\n"}, "a b"},
	} {
		var f Field
		f.SetSelected("old name")
		f.Type(c.msg)
		if f.Text() != c.want {
			t.Errorf("%s: got %q, want %q", name, f.Text(), c.want)
		}
	}
}

func TestNoKeyRunsAClipboardProgram(t *testing.T) {
	if _, cmd := newInput("").Update(tea.KeyPressMsg{Code: 'v', Mod: tea.ModCtrl}); cmd != nil {
		t.Error("ctrl+v returns a command")
	}
}

func TestScrolledTextHidesItsPasswordAndShowsTheCaret(t *testing.T) {
	for width := 3; width < 50; width++ {
		var f Field
		f.Type(tea.PasteMsg{Content: "https://me:secret@example.com/日本語z"})
		frame := paint.NewFrame(paint.NewTheme(paint.Terminal{}), 80, 24)
		l := frame.Line(width, paint.Plain)
		f.Draw(frame, l, width, 0, 0, "")
		shown := strings.TrimRight(ansi.Strip(l.String()), " ")
		if strings.Contains(shown, "t@") || !strings.HasSuffix(shown, "z") || frame.Caret.X != ansi.StringWidth(shown) {
			t.Errorf("in %d cells: %q, with the caret at %d", width, shown, frame.Caret.X)
		}
	}
}
