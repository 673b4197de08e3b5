package topics

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Belonging returns the loose tabs that belong in a group, given as its index+1,
// in strip order. They include those that Propose(0) would add to it.
func (a *Analysis) Belonging(group int) []Member {
	if group < 1 || group > len(a.groups) {
		return nil
	}
	proposed := make([]int, len(a.pages))
	for _, proposal := range a.Propose(0) {
		for _, member := range proposal.Members {
			proposed[member.Tab] = proposal.Into
		}
	}
	sum := newAccumulator(len(a.terms))
	g := &a.groups[group-1]
	found := cluster{group: group}
	for i, p := range a.pages {
		alike := p.group == 0 && proposed[i] == 0 && sum.product(p.own, g.own)/g.size() >= belongThreshold
		if alike || proposed[i] == group {
			found.tabs = append(found.tabs, i)
		}
	}
	return a.explain(sum, found)
}

// LikeliestGroup returns the index+1 of the existing group that the tabs most
// likely belong in, or 0 if there is none. A group that holds them all is passed over.
func (a *Analysis) LikeliestGroup(tabs []int) int {
	tabs = a.valid(tabs)
	if len(tabs) == 0 {
		return 0
	}
	sum := newAccumulator(len(a.terms))
	for _, tab := range tabs {
		sum.add(a.pages[tab].own, 0.5/float32(len(tabs)))
		sum.add(a.pages[tab].blended, 0.5/float32(len(tabs)))
	}
	name := model.Fold(a.Name(tabs))
	likeliest := 0
	best := float32(offerThreshold)
	for i, g := range a.groups {
		if !slices.ContainsFunc(tabs, func(tab int) bool { return a.pages[tab].group != i+1 }) {
			continue
		}
		if model.Fold(g.title) == name {
			return i + 1
		}
		if likeness := sum.dot(g.sum) / g.size(); likeness > best {
			likeliest = i + 1
			best = likeness
		}
	}
	return likeliest
}

// valid returns the indexes that are those of tabs, in order and once each.
func (a *Analysis) valid(tabs []int) []int {
	tabs = slices.Compact(slices.Sorted(slices.Values(tabs)))
	return slices.DeleteFunc(tabs, func(tab int) bool { return tab < 0 || tab >= len(a.pages) })
}
