package topics

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model/topics/words"
)

// The most tokens in a phrase: words, and overlapping pairs of characters.
const (
	maxPhraseWords = 3
	maxPhrasePairs = 6
)

// phrase is a run of words from the headings of tabs.
type phrase struct {
	tokens []token
	// spellings holds how each heading that has it wrote it, and lastTab is the last of those.
	spellings []string
	lastTab   int
	// followed counts the headings in which another word comes straight after it.
	followed int
}

// phrases lists the runs of words in the tabs' headings that could be names, in the order of their first use.
// It leaves out the words for which rare is true.
func (a *Analysis) phrases(tabs []int, rare func(token) bool) []phrase {
	var found []phrase
	// A phrase is known by the place of the one that it extends, and its last term.
	places := map[[2]int32]int32{}
	for _, tab := range tabs {
		p := &a.pages[tab]
		for first := range p.tokens {
			place := int32(-1)
			for last := first; last < len(p.tokens) && p.extends(first, last) && !rare(p.tokens[last]); last++ {
				key := [2]int32{place, p.tokens[last].term}
				var known bool
				place, known = places[key]
				if !known {
					place = int32(len(found))
					places[key] = place
					found = append(found, phrase{tokens: p.tokens[first : last+1], lastTab: -1})
				}
				found[place].note(tab, p, first, last)
			}
		}
	}
	return found
}

// extends reports whether the phrase from token first may go on to token last.
func (p *page) extends(first, last int) bool {
	t := p.tokens[last]
	// These words say nothing alone, but start the names of places.
	place := last == first && slices.Contains([]string{"New", "Los", "Las", "Great"}, p.heading[t.Start:t.End])
	if t.tier >= words.Verb && !place {
		return false
	}
	if last == first {
		r, _ := utf8.DecodeRuneInString(p.heading[t.Start:])
		return !unicode.Is(unicode.Hiragana, r) && r != 'ー'
	}
	previous := p.tokens[last-1]
	if t.Pair || previous.Pair {
		return t.Start < previous.End && last-first < maxPhrasePairs
	}
	gap := p.heading[previous.End:t.Start]
	return last-first < maxPhraseWords && (gap == " " || gap == "-" || gap == "." && p.heading[t.Start:t.End] == "js")
}

// note records that the phrase is the tokens from first to last of a tab's page.
func (p *phrase) note(tab int, in *page, first, last int) {
	if tab == p.lastTab {
		return
	}
	p.lastTab = tab
	p.spellings = append(p.spellings, in.heading[in.tokens[first].Start:in.tokens[last].End])
	rest := in.tokens[last+1:]
	if len(rest) > 0 && rest[0].tier != words.Stop && rest[0].Start <= in.tokens[last].End+1 {
		p.followed++
	}
}

// name returns the phrase's commonest spelling. Capitals and then a plural break a tie.
func (p *phrase) name() string {
	var best string
	most := 0
	for _, spelling := range p.spellings {
		votes := 0
		for _, other := range p.spellings {
			if other == spelling {
				votes += 4
			} else if strings.EqualFold(other, spelling) {
				votes += 3
			}
		}
		if strings.ContainsFunc(spelling, unicode.IsUpper) && strings.ContainsFunc(spelling, unicode.IsLower) {
			votes += 2
		}
		if strings.HasSuffix(spelling, "s") {
			votes++
		}
		if votes > most {
			best = spelling
			most = votes
		}
	}
	return capitalize(best)
}

// is reports whether the phrase is spelt as name is, but for case.
func (p *phrase) is(name string) bool { return strings.EqualFold(p.spellings[0], name) }

// dangling reports whether the phrase seems to end in an adjective, as "Yellowstone National" does.
func (p *phrase) dangling() bool {
	if 2*p.followed < len(p.spellings) {
		return false
	}
	text := p.spellings[0]
	if p.is("music") || p.is("italy") {
		return false
	}
	endings := []string{"al", "able", "ible", "ic", "ive", "ous", "ful", "ed", "ly", "ian", "ese", "less"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// capitalize starts text with a capital, unless its first word has one already, as "iPhone" has.
func capitalize(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if text == "" || strings.ContainsFunc(first, unicode.IsUpper) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}
