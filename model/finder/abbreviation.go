package finder

import (
	"strings"
	"unicode/utf8"
)

// abbreviation returns the byte ranges of a text that a word abbreviates, or nil. Its letters
// must come from words that follow one another, starting each: "tgapi" for "tab groups api",
// and "kyto" for "kyoto". Letters that are merely scattered over a text do not count.
func abbreviation(text, word string) [][2]int {
	const longest = 24
	if len(word) < 2 || len(word) > longest {
		return nil
	}
	first, size := utf8.DecodeRuneInString(word)
	for from := 0; ; from += size {
		i := strings.IndexRune(text[from:], first)
		if i < 0 {
			return nil
		}
		from += i
		if !boundary(text, from) {
			continue
		}
		// A longer word can leave out more and still be told from chance.
		a := abbreviator{text: text, steps: 200}
		if a.follow(from, word, min(3, len(word)/4)) {
			return a.spans
		}
	}
}

type abbreviator struct {
	text  string
	spans [][2]int
	// steps bounds the search.
	steps int
}

// follow reports whether a word is abbreviated from a place on, leaving out any vowels
// and at most some other letters. A whole word counts as two.
func (a *abbreviator) follow(at int, word string, skips int) bool {
	r, size := utf8.DecodeRuneInString(word)
	a.steps--
	if a.steps < 0 || skips < 0 || r == utf8.RuneError || !strings.HasPrefix(a.text[at:], word[:size]) {
		return false
	}
	next, rest := at+size, word[size:]
	nextWord := a.nextWord(next)
	found := rest == "" || a.follow(next, rest, skips) || nextWord > next && a.follow(nextWord, rest, skips)
	for skipped, left := next, skips; !found && skipped+1 < nextWord; skipped++ {
		if strings.IndexByte("aeiou", a.text[skipped]) < 0 {
			left--
		}
		found = a.follow(skipped+1, rest, left)
	}
	if !found && nextWord < len(a.text) {
		found = a.follow(a.nextWord(nextWord+1), rest, skips-2)
	}
	if found {
		a.spans = append(a.spans, [2]int{at, next})
	}
	return found
}

// nextWord returns where the first word starts from a place on, or the text's end.
func (a *abbreviator) nextWord(from int) int {
	for i, r := range a.text[from:] {
		if utf8.RuneStart(a.text[from+i]) && (inWord(r) || r >= utf8.RuneSelf) && boundary(a.text, from+i) {
			return from + i
		}
	}
	return len(a.text)
}
