// Package topicstest scores proposed groups against labelled browsers.
package topicstest

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/topics"
)

// Browser is tabs, each with the label of the group that it belongs in. A stray's label is "".
type Browser struct {
	Source string
	Tabs   []topics.Tab
	Labels []string
	// NearOrder lists the tabs' indexes in an order in which neighbours are often alike.
	NearOrder []int
}

// Method returns a positive number for each tab's group, or 0 for a tab that it leaves loose.
type Method func(tabs []topics.Tab) []int

// ByTopic groups tabs as the default proposal does.
func ByTopic(tabs []topics.Tab) []int {
	groups := make([]int, len(tabs))
	for i, proposal := range topics.Analyze(tabs, nil).Propose(0) {
		for _, member := range proposal.Members {
			groups[member.Tab] = i + 1
		}
	}
	return groups
}

// BySite makes a group of each site that has two tabs or more.
func BySite(tabs []topics.Tab) []int {
	groups := make([]int, len(tabs))
	firsts := map[string]int{}
	for i, tab := range tabs {
		site := model.Site(model.Host(tab.URL))
		if first, ok := firsts[site]; ok {
			groups[first] = first + 1
			groups[i] = first + 1
		} else {
			firsts[site] = i
		}
	}
	return groups
}

// Score is how well groups match labels.
type Score struct {
	// ARI is the adjusted Rand index, where a stray or a loose tab is a class of its own.
	ARI float64
	// Purity is the share of grouped tabs that carry their group's commonest label. It is 1 if none is grouped.
	Purity float64
	// Grouped and StraysGrouped are the shares of labelled tabs and of strays that are in a group.
	Grouped, StraysGrouped float64
}

// Compare scores the groups that a Method returned.
func Compare(labels []string, groups []int) Score {
	type cell struct {
		group int
		label string
	}
	cells := map[cell]int{}
	groupSizes := map[int]int{}
	labelSizes := map[string]int{}
	commonest := map[int]int{}
	var pairsInBoth, pairsInGroups, pairsInLabels, grouped, strays, straysGrouped int
	for i, label := range labels {
		group := groups[i]
		if label == "" {
			strays++
			straysGrouped += min(group, 1)
		} else {
			pairsInLabels += labelSizes[label]
			labelSizes[label]++
		}
		if group == 0 {
			continue
		}
		grouped++
		pairsInGroups += groupSizes[group]
		groupSizes[group]++
		if label != "" {
			pairsInBoth += cells[cell{group, label}]
			cells[cell{group, label}]++
		}
		commonest[group] = max(commonest[group], cells[cell{group, label}], 1)
	}
	pure := 0
	for _, count := range commonest {
		pure += count
	}
	score := Score{
		ARI:           1,
		Purity:        1 - share(grouped-pure, grouped),
		Grouped:       share(grouped-straysGrouped, len(labels)-strays),
		StraysGrouped: share(straysGrouped, strays),
	}
	expected := float64(pairsInGroups) * share(pairsInLabels, len(labels)*(len(labels)-1)/2)
	if most := float64(pairsInGroups+pairsInLabels) / 2; most != expected {
		score.ARI = (float64(pairsInBoth) - expected) / (most - expected)
	}
	return score
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// SourceScore is the mean score of the browsers from one source.
type SourceScore struct {
	Source string
	Score
}

// Evaluate returns the mean of the sources' scores, and each of those in the order in which they are met.
func Evaluate(browsers []Browser, method Method) (Score, []SourceScore) {
	var sources []SourceScore
	scores := map[string][]Score{}
	for _, b := range browsers {
		if scores[b.Source] == nil {
			sources = append(sources, SourceScore{Source: b.Source})
		}
		scores[b.Source] = append(scores[b.Source], Compare(b.Labels, method(b.Tabs)))
	}
	means := make([]Score, len(sources))
	for i := range sources {
		means[i] = mean(scores[sources[i].Source])
		sources[i].Score = means[i]
	}
	return mean(means), sources
}

func mean(scores []Score) Score {
	var m Score
	n := float64(len(scores))
	for _, s := range scores {
		m.ARI += s.ARI / n
		m.Purity += s.Purity / n
		m.Grouped += s.Grouped / n
		m.StraysGrouped += s.StraysGrouped / n
	}
	return m
}
