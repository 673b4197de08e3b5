package topics

import (
	"cmp"
	"slices"
	"time"
)

// sitting is the longest pause between two tabs that were opened or used for one purpose.
const sitting = 15 * time.Minute

// maxLenders is how many tabs one tab borrows from.
const maxLenders = 12

// link is two tabs that may be about the same thing, whatever they say.
type link struct{ from, to int }

// borrow blends into each tab's vector those of its opener, of the tabs that it
// opened, and of its neighbours in the strip and in time.
func (a *Analysis) borrow(tabs []Tab) {
	sum := newAccumulator(len(a.terms))
	// The terms of these vectors are the indexes of the tabs to borrow from.
	lenders := make([]vector, len(tabs))
	lend := func(to, from int, weight float32) {
		known := slices.IndexFunc(lenders[to], func(e entry) bool { return int(e.term) == from })
		if known >= 0 {
			lenders[to][known].weight = max(lenders[to][known].weight, weight)
		} else if len(lenders[to]) < maxLenders {
			lenders[to] = append(lenders[to], entry{int32(from), weight})
		}
	}
	use := func(links []link, weight, leastTrust float32) {
		links = slices.DeleteFunc(links, func(l link) bool {
			return a.pages[l.from].site == nil || a.pages[l.to].site == nil
		})
		weight *= a.trust(sum, links, leastTrust)
		if weight == 0 {
			return
		}
		for _, l := range links {
			lend(l.from, l.to, weight)
			lend(l.to, l.from, weight)
		}
	}
	use(a.openerLinks(), openerWeight, leastOpenerTrust)
	use(stripLinks(tabs), neighbourWeight, 0)
	use(timeLinks(tabs, func(t *Tab) time.Time { return t.Opened }), neighbourWeight, 0)
	use(timeLinks(tabs, func(t *Tab) time.Time { return t.Used }), neighbourWeight/2, 0)
	for i := range a.pages {
		a.blend(sum, &a.pages[i], lenders[i])
	}
}

func (a *Analysis) blend(sum *accumulator, p *page, lenders vector) {
	p.blended = p.own
	if len(lenders) == 0 {
		return
	}
	var total float32
	for _, lender := range lenders {
		total += lender.weight
	}
	sum.add(p.own, 1)
	for _, lender := range lenders {
		sum.add(a.pages[lender.term].own, lender.weight*min(1, maxBorrowed/total))
	}
	p.blended = slices.Clone(sum.drain().heaviest(maxTerms))
	p.blended.scale(1 / (1 + borrowShrink*min(total, maxBorrowed)))
}

func (a *Analysis) openerLinks() []link {
	var links []link
	for i, p := range a.pages {
		if p.opener >= 0 {
			links = append(links, link{p.opener, i})
		}
	}
	return links
}

// stripLinks pairs neighbours in a window, unless they are known to come from different sittings.
func stripLinks(tabs []Tab) []link {
	var links []link
	for i := 1; i < len(tabs); i++ {
		left, right := &tabs[i-1], &tabs[i]
		apart := !left.Opened.IsZero() && !right.Opened.IsZero() && right.Opened.Sub(left.Opened).Abs() > sitting
		if left.Window == right.Window && !apart {
			links = append(links, link{i - 1, i})
		}
	}
	return links
}

// timeLinks pairs each tab with the next one in time, if that was in the same sitting.
func timeLinks(tabs []Tab, when func(*Tab) time.Time) []link {
	var order []int
	for i := range tabs {
		if !when(&tabs[i]).IsZero() {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(when(&tabs[i]).Compare(when(&tabs[j])), cmp.Compare(i, j))
	})
	var links []link
	for n := 1; n < len(order); n++ {
		i, j := order[n-1], order[n]
		if when(&tabs[j]).Sub(when(&tabs[i])) <= sitting {
			links = append(links, link{i, j})
		}
	}
	return links
}

// trust is 1 if linked tabs are clearly more alike than others in this browser, and 0 if many
// links show that they are less so. Where that is not clear, it is at least least.
func (a *Analysis) trust(sum *accumulator, links []link, least float32) float32 {
	const chanceSamples, many = 400, 8
	n := len(a.pages)
	if len(links) == 0 || n < 4 {
		return least
	}
	likeness := func(i, j int) float32 { return sqrt(sum.product(a.pages[i].own, a.pages[j].own)) }
	var linked, chance, squares float32
	for _, l := range links {
		linked += likeness(l.from, l.to) / float32(len(links))
	}
	for sample := range chanceSamples {
		// Two primes spread the samples over all pairs of different tabs.
		i := sample * 7919 % n
		j := (i + 1 + sample*104729%(n-1)) % n
		x := likeness(i, j)
		chance += x / chanceSamples
		squares += x * x / chanceSamples
	}
	deviation := sqrt(max(squares-chance*chance, 1e-4))
	effect := (linked - chance) / deviation
	if effect < 0 && len(links) >= many {
		return 0
	}
	return max(least, ramp(effect*sqrt(float32(len(links))), 1.5, 3.5)*ramp(effect, 0, 0.5))
}
