package topics

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

// explain returns a cluster's tabs, each with the reason why it is there.
func (a *Analysis) explain(sum *accumulator, c cluster) []Member {
	defer sum.clear()
	others := a.gather(sum, c) - 1
	var members []Member
	var shared vector
	for _, tab := range c.tabs {
		shared = shared[:0]
		for _, e := range a.pages[tab].own {
			if rest := sum.weights[e.term] - e.weight; rest > 0.001 {
				shared = append(shared, entry{e.term, e.weight * rest / others})
			}
		}
		shared = shared.heaviest(6)
		shared.sort()
		members = append(members, Member{Tab: tab, Why: a.reason(tab, c, shared)})
	}
	return members
}

// reason words the strongest ground for a tab's place. shared is what each term adds to its likeness, most first.
func (a *Analysis) reason(tab int, c cluster, shared vector) string {
	const weak = 0.02
	p := &a.pages[tab]
	if (len(shared) == 0 || shared[0].weight < weak) && a.openedWithin(tab, c) {
		return "opened from " + quote(shorten(a.pages[p.opener].title, 32))
	}
	var quoted []string
	for _, e := range shared {
		if e.weight < shared[0].weight/8 || len(quoted) == 2 {
			break
		}
		t := a.terms[e.term]
		switch t.kind {
		case ticketTerm:
			return "shares " + quote(t.text)
		case wordTerm, pairTerm:
			if word := quote(a.spelling(tab, c, e.term)); !slices.Contains(quoted, word) {
				quoted = append(quoted, word)
			}
		case repositoryTerm:
			return "same repository"
		}
	}
	switch {
	case len(quoted) > 0:
		return "shares " + strings.Join(quoted, ", ")
	case len(shared) == 0:
		return "opened around the same tabs"
	case a.terms[shared[0].term].kind == siteTerm:
		return "same site"
	}
	return "also about " + a.terms[shared[0].term].text
}

// spelling returns a term as the tab's heading has it, or else that of another tab in its cluster.
func (a *Analysis) spelling(tab int, c cluster, id int32) string {
	t := a.terms[id]
	spelling := a.pages[tab].spelling(id, a.terms)
	for i := 0; spelling == "" && t.kind == pairTerm && i < min(len(c.tabs), maxNamingTabs); i++ {
		spelling = a.pages[c.tabs[i]].spelling(id, a.terms)
	}
	return shorten(strings.ToLower(cmp.Or(spelling, t.text)), maxName)
}

// spelling returns a term as the heading has it, or "". A pair of characters grows to the run that it is in.
func (p *page) spelling(id int32, terms []term) string {
	first := slices.IndexFunc(p.tokens, func(t token) bool { return t.term == id })
	if first < 0 {
		return ""
	}
	continues := func(i int) bool { return p.tokens[i].Start < p.tokens[i-1].End }
	last := first
	for first > 0 && continues(first) && terms[p.tokens[first-1].term].tabs > 1 {
		first--
	}
	for last+1 < len(p.tokens) && continues(last+1) && terms[p.tokens[last+1].term].tabs > 1 {
		last++
	}
	return p.heading[p.tokens[first].Start:p.tokens[last].End]
}

func quote(text string) string { return "“" + text + "”" }

// shorten makes text safe to show, and cuts it to at most size characters.
func shorten(text string, size int) string {
	text = strings.TrimSpace(model.Clean(text))
	if utf8.RuneCountInString(text) <= size {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:size-1])) + "…"
}
