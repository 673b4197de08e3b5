package fulltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tabtiller/tabtiller/model"
)

// Fold returns a phrase as a Doc is searched for it.
func Fold(phrase string) string {
	var folded []byte
	for _, r := range normalize(phrase) {
		folded, _ = AppendFolded(folded, r)
	}
	return string(folded)
}

// spelledOut has the letters that people also type as several.
var spelledOut = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl"}

// AppendFolded appends a rune as it is searched for, and reports whether that differs from it.
func AppendFolded(folded []byte, r rune) (_ []byte, changed bool) {
	plain := foldRune(r)
	switch {
	case plain < 0:
		return folded, true
	case ('ß' <= plain && plain <= 'œ' || plain >= 'ﬀ') && spelledOut[plain] != "":
		return append(folded, spelledOut[plain]...), true
	}
	return utf8.AppendRune(folded, plain), plain != r
}

// foldedLen is how many bytes AppendFolded appends.
func foldedLen(r rune) int {
	folded, _ := AppendFolded(make([]byte, 0, utf8.UTFMax), r)
	return len(folded)
}

// foldRune is r without its case, accents and width, or -1 for one that cannot be seen.
func foldRune(r rune) rune {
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
