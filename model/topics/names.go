package topics

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model/topics/words"
)

const (
	// maxName is the most characters in a name.
	maxName = 24
	// maxNamingTabs is how many of a group's tabs are read for its name.
	maxNamingTabs = 40
)

// Name returns a name that a person might have typed for the tabs. It is never
// empty, and may be that of an existing group.
func (a *Analysis) Name(tabs []int) string {
	tabs = a.valid(tabs)
	if len(tabs) == 1 {
		tabs = a.company(tabs[0])
	}
	return a.names(tabs)[0]
}

// company returns a tab and those that are like it, which say more about its topic than its title does.
func (a *Analysis) company(tab int) []int {
	for _, c := range a.clusters[-Coarsest] {
		if !slices.Contains(c.tabs, tab) {
			continue
		}
		if kept := a.withoutStrays(newAccumulator(len(a.terms)), c, 0); slices.Contains(kept, tab) {
			return kept
		}
	}
	return []int{tab}
}

// coverage is the share of some tabs that has each term.
type coverage map[int32]float32

// cover returns the tabs' coverage, and the terms that half of them have, in the order in which they are met.
func (a *Analysis) cover(tabs []int) (covered coverage, common []int32) {
	covered = make(coverage, 8*len(tabs))
	for _, tab := range tabs {
		for _, e := range a.pages[tab].own {
			if covered[e.term] == 0 {
				common = append(common, e.term)
			}
			covered[e.term] += 1 / float32(len(tabs))
		}
	}
	return covered, slices.DeleteFunc(common, func(id int32) bool { return covered[id] < 0.5 })
}

// scoredName is a phrase, or else the text of a term.
type scoredName struct {
	phrase *phrase
	text   string
	score  float32
}

// names returns at least one name for the tabs, the best first.
func (a *Analysis) names(all []int) []string {
	tabs := make([]int, min(len(all), maxNamingTabs))
	for i := range tabs {
		tabs[i] = all[i*len(all)/len(tabs)]
	}
	covered, common := a.cover(tabs)
	rare := func(t token) bool {
		return len(tabs) > 3 && t.tier < words.Verb && covered[t.term]*float32(len(tabs)) < 1.5
	}
	var scored []scoredName
	phrases := a.phrases(tabs, rare)
	for i := range phrases {
		p := &phrases[i]
		if p.tokens[len(p.tokens)-1].tier >= words.Verb || utf8.RuneCountInString(p.spellings[0]) > maxName {
			continue
		}
		isSubject := func(id int32) bool { return a.terms[id].kind == subjectTerm && p.is(a.terms[id].text) }
		score := a.scorePhrase(p, covered, len(tabs), len(all))
		if slices.ContainsFunc(common, isSubject) {
			score *= 1.3
		}
		scored = append(scored, scoredName{phrase: p, score: score})
	}
	for _, id := range common {
		if name := a.scoreTerm(id, covered, len(all)); name.score > 0 {
			scored = append(scored, name)
		}
	}
	if len(scored) == 0 {
		return []string{a.siteName(tabs)}
	}
	slices.SortStableFunc(scored, func(x, y scoredName) int { return cmp.Compare(y.score, x.score) })
	var names []string
	for _, name := range scored[:min(len(scored), 6)] {
		switch {
		case name.score < scored[0].score/3:
		case name.phrase != nil:
			names = append(names, shorten(name.phrase.name(), maxName))
		default:
			names = append(names, shorten(name.text, maxName))
		}
	}
	return names
}

// siteName names tabs after the first site among them.
func (a *Analysis) siteName(tabs []int) string {
	for _, tab := range tabs {
		if s := a.pages[tab].site; s != nil && strings.ContainsFunc(s.name, unicode.IsLetter) {
			if name := shorten(s.name[strings.LastIndexByte(s.name, '.')+1:], maxName); name != "" {
				return capitalize(name)
			}
		}
	}
	return "Tabs"
}
