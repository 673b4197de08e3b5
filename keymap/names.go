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
	key, held := written, map[string]bool{}
	for {
		modifier, rest, _ := strings.Cut(key, "+")
		if modifier = strings.ToLower(modifier); rest == "" || !slices.Contains([]string{"ctrl", "alt", "shift"}, modifier) {
			break
		}
		key, held[modifier] = rest, true
	}
	r, size := utf8.DecodeRuneInString(key)
	switch {
	case key == " ":
		key = "space"
	case size == 0 || size < len(key) || !unicode.IsPrint(r):
		if key = strings.ToLower(key); !named(key) {
			return "", fmt.Errorf(`%q is not a key: write one as "x", "X", "ctrl+x", "alt+x", "enter", "space", "pgdown" or "f2"`, written)
		}
	case held["ctrl"]:
		key = strings.ToLower(key)
	case held["alt"]:
		key, held["shift"] = strings.ToLower(key), held["shift"] || unicode.IsUpper(r)
	case held["shift"] && !unicode.IsLetter(r):
		return "", fmt.Errorf("%q depends on the keyboard: write the character that it types", written)
	case held["shift"]:
		key, held["shift"] = strings.ToUpper(key), false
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
	return slices.Contains(strings.Fields("enter esc space tab backspace delete insert up down left right home end pgup pgdown"), key)
}
