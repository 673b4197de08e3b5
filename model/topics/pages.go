package topics

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/topics/words"
)

// How many bytes of each part of a tab are read.
const (
	maxTitle   = 256
	maxURL     = 400
	maxText    = 2048
	maxOwnText = 256
)

// page is a tab as it was read.
type page struct {
	// site is nil for a tab that has no topic, such as a blank one.
	site *site
	// heading is the title without brand, which is the part that names the site.
	title, heading, brand string
	hasText               bool
	// tokens are the words of the heading.
	tokens []token
	// opener is an index, or -1. group is an index+1, or 0.
	opener, group int
	// content and origin are the terms of the page itself and those of its site, until they are weighed.
	content, origin vector
	// own is the page's weighed terms, without those that no other tab has.
	own vector
	// blended is own with what it borrows from related tabs.
	blended vector
}

type token struct {
	words.Span
	word
}

// site is a host.
type site struct {
	// name is its hostName.
	name string
	term int32
	tabs []int
	// terms are its own and those of its name.
	terms vector
}

func readPages(tabs []Tab, v *vocabulary) []page {
	pages := make([]page, len(tabs))
	addresses := make([]address, len(tabs))
	var sites []*site
	byHost := map[string]*site{}
	for i, tab := range tabs {
		pages[i] = page{opener: -1, group: tab.Group, hasText: tab.Text != ""}
		pages[i].title = model.Clean(clip(model.Redact(tab.Title), maxTitle))
		if tab.Opener > 0 && tab.Opener <= len(tabs) && tab.Opener != i+1 {
			pages[i].opener = tab.Opener - 1
		}
		at, ok := parseAddress(tab.URL)
		if !ok {
			continue
		}
		if byHost[at.host] == nil {
			byHost[at.host] = &site{name: hostName(at.host), term: v.id(siteTerm, at.host)}
			sites = append(sites, byHost[at.host])
		}
		addresses[i] = at
		pages[i].site = byHost[at.host]
		pages[i].site.tabs = append(pages[i].site.tabs, i)
	}
	for _, s := range sites {
		s.cutBrands(pages)
	}
	var found vector
	for i, text := range ownTexts(tabs, pages, sites) {
		if p := &pages[i]; p.site != nil {
			found = p.readContent(found[:0], addresses[i], text, v)
			p.content = slices.Clone(found)
			found = p.readOrigin(found[:0], v)
			p.origin = slices.Clone(found)
		}
	}
	return pages
}

// readContent appends the terms of the page's heading, address and text to found.
func (p *page) readContent(found vector, at address, text string, v *vocabulary) vector {
	// A page without a title of its own shows its address, which may hold secrets.
	if model.Web(p.title) || at.host != "" && strings.HasPrefix(p.title, at.host+"/") {
		p.heading = ""
	}
	p.tokens = make([]token, 0, len(p.heading)/5)
	for span := range words.Split(p.heading) {
		word := v.word(p.heading, span)
		p.tokens = append(p.tokens, token{span, word})
		found = append(found, v.meaning(word)...)
	}
	found = v.read(found, at.path, pathWeight)
	found = v.read(found, at.search, pathWeight)
	found = v.read(found, text, textWeight)
	if repository := findRepository(at, p.title); repository != "" {
		found = append(found, entry{v.id(repositoryTerm, repository), keyWeight})
	}
	for _, key := range findTickets(findTickets(findTickets(nil, p.heading), at.path), text) {
		found = append(found, entry{v.id(ticketTerm, key), keyWeight})
	}
	return found
}

// readOrigin appends the terms of the page's site to found.
func (p *page) readOrigin(found vector, v *vocabulary) vector {
	if generalSite(p.site.name) {
		return found
	}
	if p.site.terms == nil {
		p.site.terms = v.read(vector{{p.site.term, siteWeight}}, p.site.name, hostWeight)
		for part := range words.Within(p.site.name) {
			p.site.terms = v.read(p.site.terms, part, compoundWeight)
		}
	}
	found = append(found, p.site.terms...)
	return v.read(found, p.brand, brandWeight)
}
