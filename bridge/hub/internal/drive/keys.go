package drive

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

// The modifiers, as the DevTools protocol counts them.
const (
	alt = 1 << iota
	control
	meta
	shift
)

var modifierNames = map[string]int{
	"alt": alt, "option": alt, "control": control, "ctrl": control, "meta": meta, "cmd": meta, "command": meta, "shift": shift,
}

// key is one of a US keyboard, or a character that none has.
type key struct {
	// name is the event's key, code its code, and number its keyCode.
	name, code string
	number     int
	text       string
}

var namedKeys = func() map[string]key {
	keys := map[string]key{"enter": {"Enter", "Enter", 13, "\r"}, "space": {" ", "Space", 32, " "}, "shift": {"Shift", "ShiftLeft", 16, ""}}
	for name, number := range map[string]int{
		"Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	} {
		keys[strings.ToLower(name)] = key{name, name, number, ""}
		keys[strings.ToLower(strings.TrimPrefix(name, "Arrow"))] = key{name, name, number, ""}
	}
	for n := 1; n <= 12; n++ {
		keys[fmt.Sprint("f", n)] = key{fmt.Sprint("F", n), fmt.Sprint("F", n), 111 + n, ""}
	}
	keys["esc"], keys["return"] = keys["escape"], keys["enter"]
	return keys
}()

func keyFor(character rune) key {
	k, capital := key{name: string(character), text: string(character)}, unicode.ToUpper(character)
	switch {
	case character == ' ':
		return namedKeys["space"]
	case character >= utf8.RuneSelf:
	case unicode.IsLetter(character):
		k.code, k.number = "Key"+string(capital), int(capital)
	case unicode.IsDigit(character):
		k.code, k.number = "Digit"+k.name, int(character)
	}
	return k
}

// parseKey reads a key such as "Enter", "a" or "Control+Shift+ArrowLeft".
func parseKey(text string) (k key, modifiers int, err error) {
	name := text
	for {
		first, rest, _ := strings.Cut(name, "+")
		modifier := modifierNames[strings.ToLower(first)]
		if modifier == 0 || rest == "" {
			break
		}
		name, modifiers = rest, modifiers|modifier
	}
	if k, named := namedKeys[strings.ToLower(name)]; named {
		return k, modifiers, nil
	}
	character, size := utf8.DecodeRuneInString(name)
	if size == 0 || size != len(name) || unicode.IsControl(character) {
		return k, 0, model.Errorf(model.Usage, "%.40q is not a key, such as Enter, Tab, ArrowDown, a or Control+A", text)
	}
	if modifiers&shift != 0 {
		character = unicode.ToUpper(character)
	} else if modifiers != 0 {
		character = unicode.ToLower(character)
	}
	return keyFor(character), modifiers, nil
}

func (k key) pastes(modifiers int) bool {
	return k.code == "KeyV" && modifiers&(control|meta) != 0 || k.code == "Insert" && modifiers&shift != 0
}

// events returns the key's going down and coming up.
func (k key) events(modifiers int) []object {
	event := func(kind string) object {
		return object{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.number, "modifiers": modifiers}
	}
	down := event("rawKeyDown")
	if k.text != "" && modifiers&^shift == 0 {
		down["type"], down["text"] = "keyDown", k.text
	}
	return []object{down, event("keyUp")}
}
