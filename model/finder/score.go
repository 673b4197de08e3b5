package finder

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model/query"
)

// Words is what to look for in titles, addresses and the names of groups and layouts.
type Words struct {
	// All must be there, each as one of its choices. They are as query.Query.Words gives them.
	All [][]string
	// Loose also takes a word as an abbreviation.
	Loose bool
}

// letters returns those that every match has.
func (w Words) letters() (set letterSet) {
	for _, choices := range w.All {
		if len(choices) == 1 {
			set = set.with(lettersOf(choices[0]))
		}
	}
	if w.Loose {
		return letterSet{set[0]}
	}
	return set
}

// How a text has a word.
const (
	nowhere = iota
	inside
	atStart
	whole
)

// What each way of having a word is worth, by where.
var (
	inTitle = [...]int{inside: 40, atStart: 130, whole: 200}
	inNames = [...]int{inside: 30, atStart: 120, whole: 190}
	inHost  = [...]int{inside: 35, atStart: 110, whole: 170}
	inPath  = [...]int{inside: 10, atStart: 50, whole: 90}
)

// What else counts.
const (
	abbreviated = 5
	startsTitle = 10
	isTitle     = 20
	asPhrase    = 20
)

// Score is how well a page fits the words; 0 if it does not. Text is its title and, on a second
// line, its address. Like the names of what it is in, that is folded.
func (w Words) Score(text, names string) byte {
	if len(w.All) == 0 {
		return 1
	}
	sum := 0
	for _, choices := range w.All {
		best := 0
		for _, word := range choices {
			best = max(best, w.scoreWord(text, names, word))
		}
		if best == 0 {
			return 0
		}
		sum += best
	}
	return byte(sum/len(w.All) + w.phraseBonus(text))
}

func (w Words) scoreWord(text, names, word string) int {
	title, address, _ := strings.Cut(text, "\n")
	best := inTitle[fit(title, word)]
	if best < inNames[whole] && names != "" {
		best = max(best, inNames[fit(names, word)])
	}
	if best >= inHost[whole] {
		return best
	}
	host, path := cutHost(address)
	best = max(best, inHost[fit(host, word)])
	if best < inPath[whole] {
		best = max(best, inPath[fit(path, word)])
	}
	switch {
	case best > 0:
	case strings.ContainsAny(word, ":/") && strings.Contains(address, word):
		return inPath[whole]
	case w.Loose && (abbreviation(title, word) != nil || abbreviation(names, word) != nil || abbreviation(host, word) != nil):
		return abbreviated
	}
	return best
}

// cutHost cuts an address, without its scheme, where its path starts.
func cutHost(address string) (host, path string) {
	if colon := strings.IndexByte(address, ':'); colon >= 0 && strings.HasPrefix(address[colon:], "://") {
		address = address[colon+len("://"):]
	}
	if slash := strings.IndexByte(address, '/'); slash >= 0 {
		return address[:slash], address[slash:]
	}
	return address, ""
}

// phraseBonus is for a title that has the words as they were typed.
func (w Words) phraseBonus(text string) (bonus int) {
	first := w.All[0][0]
	if len(w.All) > 1 {
		title, _, _ := strings.Cut(text, "\n")
		at := strings.Index(title, first)
		if at < 0 {
			return 0
		}
		end := at + len(first)
		for _, choices := range w.All[1:] {
			if end >= len(title) || !strings.HasPrefix(title[end+1:], choices[0]) {
				return 0
			}
			end += 1 + len(choices[0])
		}
		first, bonus = title[at:end], asPhrase
	}
	switch rest, starts := strings.CutPrefix(text, first); {
	case starts && strings.HasPrefix(rest, "\n"):
		return bonus + isTitle
	case starts:
		return bonus + startsTitle
	}
	return bonus
}

// fit returns the best way in which a text has a word.
func fit(text, word string) (best int) {
	for from := 0; best < whole; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		at := from + i
		switch {
		case !boundary(text, at):
			best = max(best, inside)
		case boundary(text, at+len(word)):
			best = whole
		default:
			best = atStart
		}
		from = at + len(word)
	}
	return best
}

// boundary reports whether a word may start or end before a byte of a text. In Chinese and
// Japanese one may anywhere, and a number is a word of its own.
func boundary(text string, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before, after := rune(text[at-1]), rune(text[at])
	if before|after >= utf8.RuneSelf {
		before, _ = utf8.DecodeLastRuneInString(text[:at])
		after, _ = utf8.DecodeRuneInString(text[at:])
	}
	return !inWord(before) || !inWord(after) || (before <= '9') != (after <= '9')
}

func inWord(r rune) bool {
	const firstIdeograph = 0x2e80
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.Is(unicode.Hangul, r) || r < firstIdeograph && unicode.In(r, unicode.L, unicode.M)
}

// Highlights returns the byte ranges of a text, as it is shown, that have the words.
func (w Words) Highlights(text string) (spans [][2]int) {
	for _, choices := range w.All {
		for _, word := range choices {
			found := query.Find(text, word, query.LowerRune)
			if lower := strings.ToLower(text); found == nil && w.Loose && len(lower) == len(text) {
				found = abbreviation(lower, word)
			}
			spans = append(spans, found...)
		}
	}
	return query.Merge(spans)
}
