package fulltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tabtiller/tabtiller/model"
)

// Fold returns a phrase as a Doc is searched for it.
func Fold(phrase string) string { return strings.Map(FoldRune, normalize(phrase)) }

// FoldRune is r without its case, accents and width, or -1 for one that cannot be seen.
func FoldRune(r rune) rune {
	switch {
	case r == '\n':
		return ' '
	case r < utf8.RuneSelf:
	case r == '\u00ad', r == '\ufeff', r == '\u2060', '\u200b' <= r && r <= '\u200f':
		return -1
	case r == '‘', r == '’':
		return '\''
	case r == '‐', r == '‑':
		return '-'
	case '！' <= r && r <= '～':
		r += '!' - '！'
	default:
		r = model.BaseRune(r)
	}
	if r == 'ς' {
		return 'σ'
	}
	return unicode.ToLower(r)
}

// normalize composes characters, and turns each run of white space into one space, or one
// line break if it has any.
func normalize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	var gap byte
	for _, r := range norm.NFC.String(text) {
		switch {
		case r == '\n':
			gap = '\n'
		case !unicode.IsSpace(r):
			if gap != 0 && out.Len() > 0 {
				out.WriteByte(gap)
			}
			gap = 0
			out.WriteRune(r)
		case gap == 0:
			gap = ' '
		}
	}
	return out.String()
}
