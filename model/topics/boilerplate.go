package topics

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// repeats finds text that different pages have in common.
type repeats map[string]repeat

type repeat struct {
	// first is the first page with the text. Its copies do not count.
	first    *page
	repeated bool
}

func (r repeats) note(p *page, text string) {
	seen, ok := r[text]
	if !ok {
		r[text] = repeat{first: p}
	} else if !seen.repeated && seen.first.title != p.title {
		r[text] = repeat{repeated: true}
	}
}

// ownTexts returns the start of each page's text, without notices and what other pages say too.
func ownTexts(tabs []Tab, pages []page, sites []*site) []string {
	texts := make([]string, len(tabs))
	seen := make(repeats, 4*len(tabs))
	for _, s := range sites {
		for _, i := range s.tabs {
			texts[i] = clip(tabs[i].Text, maxText)
		}
		cutSharedStarts(texts, pages, s)
		for _, i := range s.tabs {
			texts[i] = clip(texts[i], 2*maxOwnText)
			for sentence := range sentences(texts[i]) {
				seen.note(&pages[i], strings.TrimSpace(sentence))
			}
		}
	}
	var own []byte
	for i, text := range texts {
		own = own[:0]
		for sentence := range sentences(text) {
			if len(own) < maxOwnText && !seen[strings.TrimSpace(sentence)].repeated && !isNotice(sentence) {
				own = append(own, sentence...)
			}
		}
		texts[i] = clip(string(own), maxOwnText)
	}
	return texts
}

// isNotice reports whether a sentence is one that sites of every kind show, each in its own words.
func isNotice(sentence string) bool {
	phrases := []string{"use cookies", "uses cookies", "of cookies", "all cookies", "nable JavaScript", "rivacy policy", "rivacy Policy"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(sentence, phrase) })
}

// cutSharedStarts cuts off the menus that a site starts the texts of its pages with.
func cutSharedStarts(texts []string, pages []page, s *site) {
	const shortestMenu = 40
	order := slices.Clone(s.tabs)
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(strings.Compare(texts[i], texts[j]), i-j) })
	shared := make([]int, len(order))
	for n := 1; n < len(order); n++ {
		if i, j := order[n-1], order[n]; pages[i].title != pages[j].title {
			shared[n] = commonPrefix(texts[i], texts[j])
		} else if texts[i] == texts[j] {
			shared[n] = shared[n-1]
		}
		shared[n-1] = max(shared[n-1], shared[n])
	}
	for n, i := range order {
		if shared[n] >= shortestMenu {
			texts[i] = texts[i][strings.LastIndexAny(texts[i][:shared[n]], " \n")+1:]
		}
	}
}

func commonPrefix(x, y string) int {
	length := 0
	for length < min(len(x), len(y)) && x[length] == y[length] {
		length++
	}
	return length
}

// sentences yields the lines and sentences of text, each with what ends it.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			stop := ". "
			if strings.Contains(line, "。") {
				stop = "。"
			}
			for sentence := range strings.SplitAfterSeq(line, stop) {
				if !yield(sentence) {
					return
				}
			}
		}
	}
}
