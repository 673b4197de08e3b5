package topicstest

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/topics"
	"github.com/tabtiller/tabtiller/model/topics/words"
)

// Read reads one browser a line, as JSON: "source", "near_order", and "tabs"
// with "url", "title" and "label", which is null for a stray.
func Read(r io.Reader) ([]Browser, error) {
	var browsers []Browser
	for decoder := json.NewDecoder(r); decoder.More(); {
		var line struct {
			Source    string
			Tabs      []struct{ URL, Title, Label string }
			NearOrder []int `json:"near_order"`
		}
		if err := decoder.Decode(&line); err != nil {
			return nil, fmt.Errorf("read browser %d: %w", len(browsers)+1, err)
		}
		if slices.ContainsFunc(line.NearOrder, func(i int) bool { return i < 0 || i >= len(line.Tabs) }) {
			return nil, fmt.Errorf("read browser %d: near_order names a tab that it lacks", len(browsers)+1)
		}
		b := Browser{Source: line.Source, NearOrder: line.NearOrder}
		for _, tab := range line.Tabs {
			b.Tabs = append(b.Tabs, topics.Tab{Title: tab.Title, URL: tab.URL})
			b.Labels = append(b.Labels, tab.Label)
		}
		browsers = append(browsers, b)
	}
	return browsers, nil
}

// InNearOrder returns the browsers with their tabs in their NearOrder, if they have one.
func InNearOrder(browsers []Browser) []Browser {
	ordered := slices.Clone(browsers)
	for n, b := range browsers {
		if len(b.NearOrder) == 0 {
			continue
		}
		ordered[n] = Browser{Source: b.Source}
		for _, i := range b.NearOrder {
			ordered[n].Tabs = append(ordered[n].Tabs, b.Tabs[i])
			ordered[n].Labels = append(ordered[n].Labels, b.Labels[i])
		}
	}
	return ordered
}

// WithStrays returns the browsers with strays put in at random places, until they are 30% of each.
// A stray is a tab of another browser whose label shares no word and no subject with the labels of
// this one, or with those of the other strays. The tabs' own words play no part in the choice.
func WithStrays(browsers []Browser, seed uint64) []Browser {
	random := rand.New(rand.NewPCG(seed, 0))
	mixed := make([]Browser, len(browsers))
	for n, b := range browsers {
		m := Browser{Source: b.Source, Tabs: slices.Clone(b.Tabs), Labels: slices.Clone(b.Labels)}
		taken := map[string]bool{}
		take := func(label string) {
			for _, meaning := range meanings(label) {
				taken[meaning] = true
			}
		}
		wanted := len(b.Tabs) * 3 / 7
		for _, label := range b.Labels {
			take(label)
		}
		for tries := 200 * wanted; wanted > 0 && tries > 0; tries-- {
			other := browsers[random.IntN(len(browsers))]
			if len(other.Tabs) == 0 {
				continue
			}
			i := random.IntN(len(other.Tabs))
			label := other.Labels[i]
			if label == "" || slices.ContainsFunc(meanings(label), func(m string) bool { return taken[m] }) {
				continue
			}
			take(label)
			at := random.IntN(len(m.Tabs) + 1)
			m.Tabs = slices.Insert(m.Tabs, at, other.Tabs[i])
			m.Labels = slices.Insert(m.Labels, at, "")
			wanted--
		}
		mixed[n] = m
	}
	return mixed
}

// meanings returns a label, the stems of its words, and their broadest subjects.
func meanings(label string) []string {
	label = model.Fold(label)
	found := []string{label}
	for at := range words.Split(label) {
		word := words.Lookup(label[at.Start:at.End])
		if word.Tier != words.Stop {
			found = append(found, word.Stem)
		}
		for _, subject := range word.Subjects {
			if subject.Broader != nil {
				subject = subject.Broader
			}
			found = append(found, subject.Name)
		}
	}
	return found
}
