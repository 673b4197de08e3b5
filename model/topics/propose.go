package topics

import (
	"cmp"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Propose returns groups for the loose tabs, the largest first. A tab is in one
// at most. The grain is 0 by default, and is kept between Coarsest and Finest.
func (a *Analysis) Propose(grain int) []Proposal {
	grain = min(max(grain, Coarsest), Finest)
	sum := newAccumulator(len(a.terms))
	var clusters []cluster
	for _, c := range a.clusters[grain-Coarsest] {
		c.tabs = a.withoutStrays(sum, c, grain)
		if len(c.tabs) > 0 {
			clusters = append(clusters, c)
		}
	}
	sortBySize(clusters)
	clusters, titles := a.entitle(clusters)
	proposals := make([]Proposal, len(clusters))
	for i, c := range clusters {
		proposals[i] = Proposal{Title: titles[i], Into: c.group, Members: a.explain(sum, c)}
	}
	slices.SortStableFunc(proposals, func(x, y Proposal) int { return cmp.Compare(len(y.Members), len(x.Members)) })
	return proposals
}

func sortBySize(clusters []cluster) {
	slices.SortStableFunc(clusters, func(x, y cluster) int { return cmp.Compare(len(y.tabs), len(x.tabs)) })
}

// gather adds the own vectors of a cluster's tabs, and its group's, to sum. It returns how many tabs that is.
func (a *Analysis) gather(sum *accumulator, c cluster) float32 {
	for _, tab := range c.tabs {
		sum.add(a.pages[tab].own, 1)
	}
	if c.group == 0 {
		return float32(len(c.tabs))
	}
	g := &a.groups[c.group-1]
	sum.add(g.own, 1)
	return float32(len(c.tabs)) + g.size()
}

// withoutStrays returns the tabs of a cluster that have a reason of their own to be in it,
// or none if too few of them are alike enough to be worth a group.
func (a *Analysis) withoutStrays(sum *accumulator, c cluster, grain int) []int {
	defer sum.clear()
	others := a.gather(sum, c) - 1
	ease := pow(coarseEase, float32(max(-grain, 0)))
	likenesses := make([]float32, len(c.tabs))
	var mean float32
	for i, tab := range c.tabs {
		own := a.pages[tab].own
		length := own.length()
		likenesses[i] = (sum.dot(own) - length*length) / others
		mean += likenesses[i] / float32(len(c.tabs))
	}
	floor := ease * memberThreshold / a.crowding()
	least := max(floor, ease*memberShare*mean)
	var kept []int
	var cohesion float32
	for i, tab := range c.tabs {
		// A link may lead anywhere, so an opener is not enough for a page whose text is about something else.
		plausible := likenesses[i] >= openedThreshold || !a.pages[tab].hasText
		if likenesses[i] >= least || plausible && a.openedWithin(tab, c) {
			kept = append(kept, tab)
			cohesion += likenesses[i]
		}
	}
	n := float32(len(kept))
	if c.group == 0 && (n < 2 || cohesion/n < floor+ease*pairThreshold/(n-1)) {
		return nil
	}
	return kept
}

// openedWithin reports whether a tab's opener is in the cluster or in its group.
func (a *Analysis) openedWithin(tab int, c cluster) bool {
	opener := a.pages[tab].opener
	_, found := slices.BinarySearch(c.tabs, opener)
	return found || opener >= 0 && c.group != 0 && a.pages[opener].group == c.group
}

// entitle gives the clusters distinct titles. One whose name is that of the person's
// group joins that group. One that has no name of its own joins the cluster that took it.
func (a *Analysis) entitle(clusters []cluster) (titled []cluster, titles []string) {
	groups := map[string]int{}
	for i, g := range slices.Backward(a.groups) {
		groups[model.Fold(g.title)] = i + 1
	}
	type key struct {
		group int
		title string
	}
	places := map[key]int{}
	free := func(name string) bool {
		_, taken := places[key{title: model.Fold(name)}]
		return !taken && groups[model.Fold(name)] == 0
	}
	for _, c := range clusters {
		var title string
		if c.group == 0 {
			names := a.names(c.tabs)
			c.group = groups[model.Fold(names[0])]
			title = names[max(slices.IndexFunc(names, free), 0)]
		}
		k := key{title: model.Fold(title)}
		if c.group != 0 {
			k = key{group: c.group}
			title = a.groups[c.group-1].title
		}
		if place, taken := places[k]; taken {
			titled[place].tabs = append(titled[place].tabs, c.tabs...)
			continue
		}
		places[k] = len(titled)
		titled = append(titled, c)
		titles = append(titles, title)
	}
	for _, c := range titled {
		slices.Sort(c.tabs)
	}
	return titled, titles
}
