package topics

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// repeats finds text that different pages of one site have in common.
type repeats map[siteText]repeat

type siteText struct {
	site *site
	text string
}

type repeat struct {
	// title is that of the first page with the text. Its copies do not count.
	title string
	pages int
}

func (r repeats) note(p *page, text string) {
	key := siteText{p.site, text}
	seen, ok := r[key]
	if !ok {
		r[key] = repeat{title: p.title, pages: 1}
	} else if seen.pages < 2 && seen.title != p.title {
		r[key] = repeat{pages: 2}
	}
}

func (r repeats) has(p *page, text string) bool { return r[siteText{p.site, text}].pages > 1 }

// titleEnds cuts a title at its first and its last separator. It returns "" twice if there is none.
func titleEnds(title string) (first, last string) {
	for at, r := range title {
		end := at + utf8.RuneLen(r)
		spaced := strings.ContainsRune("-–—·•:»", r) && strings.HasSuffix(title[:at], " ") &&
			strings.HasPrefix(title[end:], " ")
		if spaced || r == '|' || r == '｜' || r == '_' && at > 0 && title[at-1] >= utf8.RuneSelf {
			first = cmp.Or(first, title[:end])
			last = title[at:]
		}
	}
	return first, last
}

// cutSiteNames sets each page's heading and brand, which are its title without the site's name and that name.
func cutSiteNames(pages []page) {
	suffixes := repeats{}
	lasts := make([]string, len(pages))
	firsts := make([]string, len(pages))
	for i := range pages {
		firsts[i], lasts[i] = titleEnds(pages[i].title)
		suffixes.note(&pages[i], lasts[i])
	}
	for i := range pages {
		p := &pages[i]
		switch {
		case p.site == nil:
		case lasts[i] != "" && (suffixes.has(p, lasts[i]) || p.site.calledBy(lasts[i])):
			p.brand = lasts[i]
			p.heading = strings.TrimSuffix(p.title, p.brand)
		case firsts[i] != "" && p.site.calledBy(firsts[i]):
			p.brand = firsts[i]
			p.heading = strings.TrimPrefix(p.title, p.brand)
		default:
			p.heading = p.title
		}
	}
}

// calledBy reports whether a part of a title repeats the site's host.
func (s *site) calledBy(part string) bool {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, part)
	name := strings.ReplaceAll(s.name[strings.LastIndexByte(s.name, '.')+1:], "-", "")
	if len(letters) < 3 || len(name) < 3 {
		return letters == name
	}
	return strings.Contains(name, letters) || strings.Contains(letters, name) && len(letters) <= len(name)+6
}

// ownTexts returns the start of each page's text, without what other pages of its site say too.
func ownTexts(tabs []Tab, pages []page) []string {
	texts := cutSharedStarts(tabs, pages)
	seen := repeats{}
	for i, text := range texts {
		for sentence := range sentences(text) {
			seen.note(&pages[i], sentence)
		}
	}
	var own []byte
	for i, text := range texts {
		own = own[:0]
		for sentence := range sentences(text) {
			if len(own) < maxOwnText && !seen.has(&pages[i], sentence) {
				own = append(own, sentence...)
			}
		}
		texts[i] = clip(string(own), maxOwnText)
	}
	return texts
}

// cutSharedStarts returns the pages' texts without the menus that a site starts each page with.
func cutSharedStarts(tabs []Tab, pages []page) []string {
	const shortestMenu = 40
	texts := make([]string, len(tabs))
	var order []int
	for i, tab := range tabs {
		if pages[i].site != nil && tab.Text != "" {
			texts[i] = clip(tab.Text, maxText)
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(pages[i].site.term, pages[j].site.term), strings.Compare(texts[i], texts[j]))
	})
	shared := make([]int, len(tabs))
	for n := 1; n < len(order); n++ {
		i, j := order[n-1], order[n]
		if pages[i].site == pages[j].site && pages[i].title != pages[j].title {
			length := commonPrefix(texts[i], texts[j])
			shared[i] = max(shared[i], length)
			shared[j] = length
		}
	}
	for i, length := range shared {
		if length >= shortestMenu {
			texts[i] = texts[i][strings.LastIndexAny(texts[i][:length], " \n")+1:]
		}
		texts[i] = clip(texts[i], 3*maxOwnText)
	}
	return texts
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
