package topics

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// cutBrands splits the titles of a site's pages into their headings and the parts that name the site.
func (s *site) cutBrands(pages []page) {
	suffixes := repeats{}
	lasts := make([]string, len(s.tabs))
	firsts := make([]string, len(s.tabs))
	for n, i := range s.tabs {
		firsts[n], lasts[n] = titleEnds(pages[i].title)
		suffixes.note(&pages[i], lasts[n])
	}
	for n, i := range s.tabs {
		p := &pages[i]
		switch {
		case lasts[n] != "" && (suffixes[lasts[n]].repeated || s.calledBy(lasts[n])):
			p.brand = lasts[n]
			p.heading = strings.TrimSuffix(p.title, p.brand)
		case firsts[n] != "" && s.calledBy(firsts[n]):
			p.brand = firsts[n]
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
