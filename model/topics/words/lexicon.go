package words

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed common.txt
	commonText string
	//go:embed related.txt
	relatedText string
)

// Tier is how little a word says about a page's topic.
type Tier uint8

// The tiers, from the most telling.
const (
	Rare Tier = iota
	Familiar
	Common
	Verb
	Filler
	Stop
)

// Subject is something that people browse, such as Japan.
type Subject struct {
	Name string
	// Broader is the subject that this one is a part of, or nil.
	Broader *Subject
	// Place says that it is somewhere to go.
	Place bool
}

// Entry is what is known of a word.
type Entry struct {
	Stem string
	Tier Tier
	// Subjects are those that it points to.
	Subjects []*Subject
}

var lexicon = sync.OnceValue(func() map[string]Entry {
	entries := make(map[string]Entry, (len(commonText)+len(relatedText))/7)
	parseTiers(entries, commonText)
	parseSubjects(entries, relatedText)
	return entries
})

// Lookup returns the entry of a word in lower case. One that is not listed takes after its singular or its stem.
func Lookup(word string) Entry {
	entries := lexicon()
	entry := entries[word]
	entry.Stem = Stem(word)
	if singular := Singular(word); singular != word {
		other := entries[singular]
		entry.Tier = cmp.Or(entry.Tier, min(other.Tier, Filler))
		if entry.Subjects == nil {
			entry.Subjects = other.Subjects
		}
	} else if entry.Tier == Rare && entry.Stem != word {
		entry.Tier = min(entries[entry.Stem].Tier, Common)
	}
	return entry
}

// Within yields the listed words that are run together in a host's name, as "garden" is in "mygardenshed".
func Within(name string) iter.Seq[string] {
	const shortest, longest = 4, 12
	return func(yield func(string) bool) {
		entries := lexicon()
		for at := range Split(name) {
			compound := name[at.Start:at.End]
			for start := 0; start < len(compound); start++ {
				for end := min(start+longest, len(compound)); end >= start+shortest; end-- {
					part := compound[start:end]
					if _, listed := entries[part]; !listed {
						continue
					}
					// A short word in the middle is likely to be there by chance.
					if len(part) == shortest && start > 0 && end < len(compound) {
						break
					}
					if part != compound && !yield(part) {
						return
					}
					start = end - 1
					break
				}
			}
		}
	}
}

func parseTiers(entries map[string]Entry, text string) {
	headings := []string{"[rare]", "[familiar]", "[common]", "[verb]", "[filler]", "[stop]"}
	tier := Rare
	for line := range strings.Lines(text) {
		switch line[0] {
		case '#':
		case '[':
			tier = Tier(slices.Index(headings, strings.TrimSpace(line)))
		default:
			for word := range strings.FieldsSeq(line) {
				entries[word] = Entry{Tier: max(entries[word].Tier, tier)}
			}
		}
	}
}

func parseSubjects(entries map[string]Entry, text string) {
	byName := map[string]*Subject{}
	// only is shared by all the words that point to the current subject alone.
	var only []*Subject
	for line := range strings.Lines(text) {
		if line[0] == '#' {
			continue
		}
		if heading, rest, ok := strings.Cut(line, ":"); ok {
			name, broader, _ := strings.Cut(heading, " > ")
			name, place := strings.CutPrefix(name, "@")
			byName[name] = &Subject{Name: name, Broader: byName[broader], Place: place}
			only = []*Subject{byName[name]}
			line = rest
		}
		for word := range strings.FieldsSeq(line) {
			entry := entries[word]
			if entry.Subjects == nil {
				entry.Subjects = only
			} else {
				entry.Subjects = slices.Concat(entry.Subjects, only)
			}
			entries[word] = entry
		}
	}
}
