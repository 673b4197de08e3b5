package topics

import (
	"math"
	"slices"
)

// maxTerms is how many terms a tab's vector keeps.
const maxTerms = 24

// weigh turns the pages' terms into vectors, and weighs the titles of groups alike.
func (a *Analysis) weigh(titles []vector) {
	sum := newAccumulator(len(a.terms))
	for i := range a.pages {
		p := &a.pages[i]
		p.content = combine(sum, p.content)
		p.origin = combine(sum, p.origin)
		a.count(sum, p.content, p.origin)
	}
	for i := range titles {
		titles[i] = combine(sum, titles[i])
		a.count(sum, titles[i], nil)
	}
	rarity := a.rarities()
	apply := func(v vector) {
		for i, e := range v {
			v[i].weight *= rarity[e.term]
		}
	}
	for _, title := range titles {
		apply(title)
		title.normalize()
	}
	for _, p := range a.pages {
		apply(p.content)
		apply(p.origin)
		for i, e := range p.origin {
			if a.terms[e.term].tabs < 2 {
				p.origin[i].weight *= uniqueOriginWeight
			}
		}
	}
	for i, p := range a.pages {
		if p.site != nil && p.site.tabs[0] == i {
			a.weighSite(sum, p.site)
		}
	}
}

// combine gives each term of v one entry, in place. A repeat adds less than the first mention.
func combine(sum *accumulator, v vector) vector {
	for i := range v {
		v[i].weight *= v[i].weight
	}
	sum.add(v, 1)
	v = append(v[:0], sum.drain()...)
	for i := range v {
		v[i].weight = sqrt(v[i].weight)
	}
	return v
}

// count notes that one more tab has the terms of x and y.
func (a *Analysis) count(sum *accumulator, x, y vector) {
	sum.add(x, 1)
	sum.add(y, 1)
	for _, e := range sum.drain() {
		a.terms[e.term].tabs++
	}
}

// rarities returns a factor for each term, which is higher the fewer tabs have it.
func (a *Analysis) rarities() []float32 {
	rarity := make([]float32, len(a.terms))
	for id, term := range a.terms {
		power := float32(rarityPower)
		if term.kind == subjectTerm {
			power = subjectRarityPower
		}
		rarity[id] = pow(float32(math.Log1p(float64(len(a.pages))/float64(max(term.tabs, 2)))), power)
		if term.tabs < 2 {
			rarity[id] *= uniqueWeight
		}
	}
	return rarity
}

// weighSite sets the own vectors of a site's pages. The site counts as far as its pages are about one thing.
func (a *Analysis) weighSite(sum *accumulator, s *site) {
	trust := a.focus(sum, s)
	for _, i := range s.tabs {
		p := &a.pages[i]
		sum.add(p.content, 1)
		sum.add(p.origin, trust)
		all := sum.drain()
		length := all.length()
		all.scale(1 / sqrt(length*length+lengthPrior))
		shared := slices.DeleteFunc(all, func(e entry) bool { return a.terms[e.term].tabs < 2 })
		p.own = slices.Clone(shared.heaviest(maxTerms))
		p.content = nil
		p.origin = nil
	}
}

// focus is near 1 for a site whose pages are alike or few, and near 0 for one with pages about anything.
func (a *Analysis) focus(sum *accumulator, s *site) float32 {
	if len(s.tabs) < 2 {
		return 1
	}
	var likeness float32
	for _, i := range s.tabs {
		if content := a.pages[i].content; len(content) > 0 {
			factor := 1 / content.length()
			likeness += sum.dot(content) * factor
			sum.add(content, factor)
		}
	}
	sum.clear()
	n := float32(len(s.tabs))
	mean := likeness / (n * (n - 1) / 2)
	return max(ramp(mean, focusedSite/3, focusedSite), 2/n*fewPagesTrust)
}

// sumGroups lists the tabs of the person's groups, and sums their vectors.
func (a *Analysis) sumGroups(titles []vector) {
	for i, p := range a.pages {
		if p.group > 0 && p.group <= len(a.groups) {
			a.groups[p.group-1].tabs = append(a.groups[p.group-1].tabs, i)
		}
	}
	sum := newAccumulator(len(a.terms))
	for i := range a.groups {
		g := &a.groups[i]
		total := func(of func(*page) vector) vector {
			for _, tab := range g.tabs {
				sum.add(of(&a.pages[tab]), 1)
			}
			sum.add(titles[i], groupTitleWeight*g.size())
			return slices.Clone(sum.drain().heaviest(maxClusterTerms))
		}
		g.sum = total(func(p *page) vector { return p.blended })
		g.own = total(func(p *page) vector { return p.own })
	}
}

// size is the number of tabs that the group counts for.
func (g *group) size() float32 { return float32(max(len(g.tabs), 1)) }
