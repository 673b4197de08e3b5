package model

import (
	"slices"
	"strings"
)

// Color is one of Chrome's group colours.
type Color string

// Colors lists the group colours in Chrome's order.
var Colors = []Color{"grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"}

// LeastUsedColor returns the first of the colours that occur least often in used.
// It is never grey, which is left for those who ask for it.
func LeastUsedColor(used []Color) Color {
	uses := map[Color]int{}
	for _, c := range used {
		uses[c]++
	}
	return slices.MinFunc(Colors[1:], func(x, y Color) int { return uses[x] - uses[y] })
}

// ParseColor reads a colour's name in any letter case, and "gray" as grey.
func ParseColor(name string) (Color, error) {
	c := Color(strings.ToLower(strings.TrimSpace(name)))
	if c == "gray" {
		c = "grey"
	}
	if !slices.Contains(Colors, c) {
		return "", Errorf(Usage,
			"%q is not a colour: use grey, blue, red, yellow, green, pink, purple, cyan or orange", name)
	}
	return c, nil
}
