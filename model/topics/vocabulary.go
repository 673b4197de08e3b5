package topics

import (
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/topics/words"
)

type termKind uint8

const (
	wordTerm termKind = iota
	pairTerm
	subjectTerm
	siteTerm
	repositoryTerm
	ticketTerm
)

// term is something that tabs can share.
type term struct {
	kind termKind
	// text is how it was first written.
	text string
	// tabs counts the tabs that have it.
	tabs int32
	// place is a bit of its own for a subject that is a place, and else 0.
	place uint64
}

// word is what one spelling of a word stands for.
type word struct {
	// term is -1 for a stop word.
	term int32
	// The word's own term and then its subjects are vocabulary.meanings[start:start+size].
	start int32
	size  uint8
	tier  words.Tier
}

type termKey struct {
	kind termKind
	text string
}

// vocabulary numbers terms in the order in which they are met.
type vocabulary struct {
	terms []term
	// stems holds the terms of words, and others those of the other kinds.
	stems     map[string]int32
	others    map[termKey]int32
	spellings map[string]word
	meanings  vector
	places    int
}

func newVocabulary(tabs int) *vocabulary {
	size := min(8*tabs, 20000)
	return &vocabulary{
		terms:     make([]term, 0, size),
		stems:     make(map[string]int32, size),
		others:    map[termKey]int32{},
		spellings: make(map[string]word, size),
		meanings:  make(vector, 0, size),
	}
}

func (v *vocabulary) add(kind termKind, text string) int32 {
	v.terms = append(v.terms, term{kind: kind, text: text})
	return int32(len(v.terms) - 1)
}

// id returns the number of a term that is not a word.
func (v *vocabulary) id(kind termKind, text string) int32 {
	id, ok := v.others[termKey{kind, text}]
	if !ok {
		id = v.add(kind, text)
		v.others[termKey{kind, text}] = id
	}
	return id
}

// word looks up the word at a place in text.
func (v *vocabulary) word(text string, at words.Span) word {
	spelling := text[at.Start:at.End]
	known, ok := v.spellings[spelling]
	if !ok {
		start := len(v.meanings)
		known = v.define(spelling, at.Pair)
		known.start = int32(start)
		known.size = uint8(len(v.meanings) - start)
		v.spellings[spelling] = known
	}
	return known
}

func (v *vocabulary) meaning(w word) vector { return v.meanings[w.start:][:w.size] }

// define appends the meaning of a new spelling to v.meanings.
func (v *vocabulary) define(spelling string, pair bool) word {
	if pair {
		id := v.add(pairTerm, spelling)
		v.meanings = append(v.meanings, entry{id, pairWeight})
		return word{term: id}
	}
	stop := word{term: -1, tier: words.Stop}
	if utf8.RuneCountInString(spelling) < 2 || words.Identifier(spelling) {
		return stop
	}
	known := words.Lookup(model.Fold(spelling))
	if known.Tier == words.Stop || known.Stem == "" {
		return stop
	}
	id, ok := v.stems[known.Stem]
	if !ok {
		id = v.add(wordTerm, spelling)
		v.stems[known.Stem] = id
	}
	v.meanings = append(v.meanings, entry{id, tierWeight(known.Tier)})
	for _, subject := range known.Subjects {
		share := 1 / float32(len(known.Subjects))
		about := v.id(subjectTerm, subject.Name)
		v.meanings = append(v.meanings, entry{about, share * subjectWeight})
		if subject.Place && v.terms[about].place == 0 {
			v.terms[about].place = 1 << v.places
			v.places++
		}
		if subject.Broader != nil {
			v.meanings = append(v.meanings, entry{v.id(subjectTerm, subject.Broader.Name), share * broaderWeight})
		}
	}
	return word{term: id, tier: known.Tier}
}

func tierWeight(tier words.Tier) float32 {
	switch tier {
	case words.Rare:
		return 1
	case words.Familiar:
		return familiarWeight
	case words.Common:
		return commonWeight
	}
	return fillerWeight
}

// read appends the meanings of text's words to found.
func (v *vocabulary) read(found vector, text string, weight float32) vector {
	for at := range words.Split(text) {
		for _, e := range v.meaning(v.word(text, at)) {
			found = append(found, entry{e.term, e.weight * weight})
		}
	}
	return found
}

// clip cuts text to at most size bytes, between characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
