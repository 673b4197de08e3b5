package topics

import (
	"path"
	"strings"

	"github.com/tabtiller/tabtiller/model/topics/words"
)

// exclusive is the share of the tabs with a term that are among the size tabs being named.
func (a *Analysis) exclusive(id int32, covered coverage, size int) float32 {
	return min(max(covered[id]*float32(size), 1)/float32(max(a.terms[id].tabs, 1)), 1)
}

// scorePhrase favours a phrase that many of the tabs have and few others do, of telling words, and whole.
func (a *Analysis) scorePhrase(p *phrase, covered coverage, sampled, size int) float32 {
	var telling, exclusive float32
	// anywhere is the share of the tabs that may have the phrase outside their headings too.
	anywhere := float32(1)
	for _, t := range p.tokens {
		if t.tier >= words.Verb {
			continue
		}
		telling = max(telling, [...]float32{words.Rare: 1, words.Familiar: 0.9, words.Common: 0.5}[t.tier])
		exclusive = max(exclusive, a.exclusive(t.term, covered, size))
		anywhere = min(anywhere, covered[t.term])
	}
	share := float32(len(p.spellings)) / float32(sampled)
	anywhere = max(anywhere, share)
	length := float32(len(p.tokens))
	factor := pow(exclusive, 0.35)
	switch {
	case size == 1:
		// What one tab has in common with others is its topic.
		factor = 1 - exclusive/2
	case len(p.spellings) == 1 && length > 1:
		factor *= 0.3
	case len(p.spellings) == 1:
		factor *= 0.7
	}
	if p.dangling() {
		factor /= 3
	}
	switch {
	case p.tokens[0].Pair:
		return factor * (share + anywhere) / 2 * (1 + 0.1*length)
	case length == 1:
		return factor * (share + 2*anywhere) / 3 * telling
	case size == 1 && length == maxPhraseWords:
		length = 1
	}
	return factor * (2*share + anywhere) / 3 * max(telling, 0.8) * (1.2 + 0.15*length)
}

// scoreTerm scores a term as a name. One that need not be in the headings wins
// only if it covers far more of the tabs than any phrase does.
func (a *Analysis) scoreTerm(id int32, covered coverage, size int) scoredName {
	score := covered[id] * pow(a.exclusive(id, covered, size), 0.35)
	switch t := a.terms[id]; {
	case t.kind == subjectTerm:
		return scoredName{text: t.text, score: 0.44 * score}
	case t.kind == ticketTerm:
		return scoredName{text: t.text, score: 1.1 * score}
	case t.kind == repositoryTerm:
		return scoredName{text: path.Base(t.text), score: 0.9 * score}
	case t.kind == wordTerm && size > 1 && words.Lookup(strings.ToLower(t.text)).Tier == words.Rare:
		return scoredName{text: capitalize(t.text), score: 0.3 * score}
	}
	return scoredName{}
}
