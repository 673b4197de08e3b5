// Package words splits text into words, and knows how common an English word
// is and which subjects it points to. A model wrote its tables.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is the place of a word in a text.
type Span struct {
	Start, End int
	// Pair is set for two characters of Chinese or Japanese. Pairs overlap.
	Pair bool
}

type class int

const (
	separator class = iota
	letter
	// unspaced is a character of a script that puts no spaces between words.
	unspaced
	hiragana
)

// particles end a word in Japanese or Chinese.
const particles = "のをにはがとでもへやな・的了和与"

func classify(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' {
			return letter
		}
	case r >= 0x3041 && r <= 0x30ff, r >= 0x3400 && r <= 0x9fff, r == '々':
		if strings.ContainsRune(particles, r) {
			return separator
		}
		if r < 0x30a0 && r != '々' {
			return hiragana
		}
		return unspaced
	case unicode.IsLetter(r), unicode.IsDigit(r), unicode.Is(unicode.Mn, r), unicode.Is(unicode.Mc, r):
		return letter
	}
	return separator
}

// Split yields the words of text. Chinese and Japanese come as pairs of
// characters, but for pairs of hiragana, which are mostly grammar.
func Split(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		previous := separator
		start := 0
		for at, r := range text {
			current := classify(r)
			if previous == letter && (current == letter || r == '+' && isC(text[start:at])) {
				continue
			}
			if previous == letter && !yield(Span{Start: start, End: at}) {
				return
			}
			pair := previous >= unspaced && current >= unspaced && (previous == unspaced || current == unspaced)
			if pair && !yield(Span{Start: start, End: at + utf8.RuneLen(r), Pair: true}) {
				return
			}
			previous = current
			start = at
		}
		if previous == letter {
			yield(Span{Start: start, End: len(text)})
		}
	}
}

// isC reports whether a plus sign after word would continue "C++".
func isC(word string) bool { return strings.EqualFold(word, "c") || strings.EqualFold(word, "c+") }

// Identifier reports whether word is a number or an id, as "2024" and "k3jd8xq1" are and "k8s" is not.
func Identifier(word string) bool {
	const longestWord, longestWithDigits = 48, 7
	digits := 0
	for i := range len(word) {
		if word[i] >= '0' && word[i] <= '9' {
			digits++
		}
	}
	if digits == 0 {
		return len(word) > longestWord
	}
	return digits == len(word) || len(word) > longestWithDigits || digits > 3
}
