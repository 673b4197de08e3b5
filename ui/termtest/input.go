package termtest

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Press presses keys, named as Bubble Tea names them: "j", "G", "enter",
// "esc", "space", "up", "pgdown", "shift+tab", "ctrl+r", "alt+b".
func (t *Term) Press(keys ...string) {
	t.t.Helper()
	for _, key := range keys {
		t.mu.Lock()
		sequence := t.encode(key)
		t.mu.Unlock()
		if sequence == "" {
			t.fail("no key is called %q", key)
		}
		t.Type(sequence)
	}
}

// encode returns what the key sends, or "" for an unknown name.
func (t *Term) encode(key string) string {
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	if rest, ok := strings.CutPrefix(key, "alt+"); ok && t.encode(rest) != "" {
		return "\x1b" + t.encode(rest)
	}
	if letter, ok := strings.CutPrefix(key, "ctrl+"); ok && len(letter) == 1 {
		return string(letter[0] & 0x1f)
	}
	if key == "esc" && t.kitty {
		return "\x1b[27u" // unlike a lone ESC, never the start of alt+key
	}
	cursor := "\x1b["
	if t.modes[ansi.ModeCursorKeys] {
		cursor = "\x1bO"
	}
	return map[string]string{
		"enter": "\r", "tab": "\t", "shift+tab": "\x1b[Z", "space": " ", "backspace": "\x7f", "esc": "\x1b",
		"up": cursor + "A", "down": cursor + "B", "right": cursor + "C", "left": cursor + "D",
		"home": cursor + "H", "end": cursor + "F",
		"shift+up": "\x1b[1;2A", "shift+down": "\x1b[1;2B", "shift+right": "\x1b[1;2C", "shift+left": "\x1b[1;2D",
		"insert": "\x1b[2~", "delete": "\x1b[3~", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
		"f1": "\x1bOP", "f2": "\x1bOQ", "f3": "\x1bOR", "f4": "\x1bOS", "f5": "\x1b[15~",
	}[key]
}

// Type sends text byte for byte, as very fast typing would.
func (t *Term) Type(text string) {
	t.t.Helper()
	_, err := t.pty.WriteString(text)
	t.check(err)
}

// Paste pastes text, in brackets if the command asked for them.
func (t *Term) Paste(text string) {
	t.t.Helper()
	t.mu.Lock()
	if t.modes[ansi.ModeBracketedPaste] {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	t.mu.Unlock()
	t.Type(text)
}

// Click presses and releases the left button on a cell. The top left cell is 0, 0.
func (t *Term) Click(x, y int) {
	t.t.Helper()
	t.mouse(ansi.MouseLeft, x, y, false)
	t.mouse(ansi.MouseLeft, x, y, true)
}

// Wheel turns the wheel over a cell: down for positive notches, up for negative.
func (t *Term) Wheel(x, y, notches int) {
	t.t.Helper()
	button := ansi.MouseWheelDown
	if notches < 0 {
		button = ansi.MouseWheelUp
		notches = -notches
	}
	for range notches {
		t.mouse(button, x, y, false)
	}
}

func (t *Term) mouse(button ansi.MouseButton, x, y int, release bool) {
	t.t.Helper()
	t.mu.Lock()
	wanted := t.reportsMouse() && t.modes[ansi.ModeMouseExtSgr]
	t.mu.Unlock()
	if !wanted {
		t.fail("the command has not asked for the mouse")
	}
	t.Type(ansi.MouseSgr(ansi.EncodeMouseButton(button, false, false, false, false), x, y, release))
}

func (t *Term) reportsMouse() bool {
	return t.modes[ansi.ModeMouseNormal] || t.modes[ansi.ModeMouseButtonEvent] || t.modes[ansi.ModeMouseAnyEvent]
}
