package keymap

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Interrupt always backs out or quits, whatever else is rebound.
const Interrupt = "ctrl+c"

// normalize spells a key as Bubble Tea reports it, so "Shift+g" is "G".
func normalize(written string) (string, error) {
	key := written
	held := map[string]bool{}
	for {
		modifier, rest, _ := strings.Cut(key, "+")
		modifier = strings.ToLower(modifier)
		if rest == "" || !slices.Contains([]string{"ctrl", "alt", "shift"}, modifier) {
			break
		}
		key = rest
		held[modifier] = true
	}
	r, size := utf8.DecodeRuneInString(key)
	switch {
	case key == " ":
		key = "space"
	case size == 0 || size < len(key) || !unicode.IsPrint(r):
		key = strings.ToLower(key)
		if !named(key) {
			const examples = `"x", "X", "ctrl+x", "alt+x", "enter", "space", "pgdown" or "f2"`
			return "", fmt.Errorf("%q is not a key: write one as %s", written, examples)
		}
	case held["ctrl"]:
		key = strings.ToLower(key)
	case held["alt"]:
		key = strings.ToLower(key)
		held["shift"] = held["shift"] || unicode.IsUpper(r)
	case held["shift"] && !unicode.IsLetter(r):
		return "", fmt.Errorf("%q depends on the keyboard: write the character that it types", written)
	case held["shift"]:
		key = strings.ToUpper(key)
		held["shift"] = false
	}
	for _, modifier := range []string{"shift", "alt", "ctrl"} {
		if held[modifier] {
			key = modifier + "+" + key
		}
	}
	if key == Interrupt {
		return "", fmt.Errorf("%s always backs out or quits, and cannot be given to an action", Interrupt)
	}
	return key, nil
}

func named(key string) bool {
	if n, err := strconv.Atoi(strings.TrimPrefix(key, "f")); err == nil {
		return key == "f"+strconv.Itoa(n) && n >= 1 && n <= 20
	}
	const names = "enter esc space tab backspace delete insert up down left right home end pgup pgdown"
	return slices.Contains(strings.Fields(names), key)
}
