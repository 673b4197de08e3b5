package model

import (
	"strconv"
	"strings"
	"time"
)

// Clean makes any text safe for one line of a terminal or a file. Line breaks
// and tabs become spaces, and other Unsafe characters the replacement mark.
func Clean(s string) string {
	if printableASCII(s, ' ') {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case !Unsafe(r):
			return r
		case r == '\t', r == '\n', r == '\r', r == 0x85, r == 0x2028, r == 0x2029:
			return ' '
		case r == 0x200e, r == 0x200f, r == 0x61c, r >= 0x202a:
			// Honest right-to-left titles are full of direction marks.
			return -1
		}
		return '\ufffd'
	}, s)
}

// printableASCII reports whether every byte of s lies between first and the tilde.
func printableASCII(s string, first byte) bool {
	for i := range len(s) {
		if s[i]-first > '~'-first {
			return false
		}
	}
	return true
}

// Unsafe reports whether r could steer a terminal, break a line or change the
// direction of the text around it.
func Unsafe(r rune) bool {
	if r < 0xa0 {
		return r < 0x20 || r >= 0x7f
	}
	return r == 0x61c || r == 0x200e || r == 0x200f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// Count writes "1 tab" or "3 tabs".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Age writes a duration in its largest unit: "now", "5m", "3h", "12d".
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return strconv.Itoa(int(d/time.Minute)) + "m"
	case d < day:
		return strconv.Itoa(int(d/time.Hour)) + "h"
	case d < 365*day:
		return strconv.Itoa(int(d/day)) + "d"
	}
	return strconv.Itoa(int(d/(365*day))) + "y"
}
