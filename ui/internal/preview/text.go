package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

type role uint8

const (
	prose role = iota
	heading
	note
	warning
	entry // one line, with a detail at its right
)

type paragraph struct {
	role         role
	text, detail string
}

// text is what the pane shows: clean paragraphs, and a count for its border.
type text struct {
	paragraphs []paragraph
	count      string
}

func (t *text) add(role role, words, detail string) {
	clean := func(s string) string { return strings.TrimSpace(model.Clean(model.Redact(s))) }
	if role == heading && len(t.paragraphs) > 0 {
		t.paragraphs = append(t.paragraphs, paragraph{})
	}
	t.paragraphs = append(t.paragraphs, paragraph{role, clean(words), clean(detail)})
}

func pageText(page wire.Page) (t text) {
	headings := map[string]bool{}
	for _, h := range page.Headings {
		headings[h.Text] = true
	}
	for line := range strings.Lines(page.Text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "", line == page.Title && len(t.paragraphs) == 0:
		case headings[line]:
			t.add(heading, line, "")
		default:
			t.add(prose, line, "")
		}
	}
	if page.Truncated {
		t.add(note, "The page goes on.", "")
	} else if len(t.paragraphs) == 0 {
		t.add(note, "The page has no more text.", "")
	}
	if len(page.Links) > 0 {
		t.add(heading, "Links", "")
	}
	for _, link := range page.Links {
		t.add(entry, cmp.Or(link.Text, link.URL), link.URL)
	}
	t.count = model.Count(len(strings.Fields(page.Text)), "word") + " · " + model.Count(len(page.Links), "link")
	return t
}

func knownText(known wire.KnownText) (t text) {
	all := known.Text + "\n" + known.Foreign
	for line := range strings.Lines(all) {
		t.add(prose, line, "")
	}
	when := "just now"
	if age := time.Since(known.Read); age >= time.Minute {
		when = model.Age(age) + " ago"
	}
	t.count = model.Count(len(strings.Fields(all)), "word") + " · as read " + when
	return t
}

func stashText(l layout.Layout, err error) (t text) {
	if err != nil {
		return problem(err)
	}
	for tab := range l.Browser().Tabs() {
		t.add(entry, tab.Text().Title, tab.Text().Host)
	}
	return t
}

func problem(err error) (t text) {
	t.add(warning, "No preview: "+model.Reason(err)+".", "")
	return t
}

// summary tells which sites a heading's tabs are on.
func summary(tabs []*model.Tab) (t text) {
	sites := map[string]int{}
	asleep := 0
	for _, tab := range tabs {
		sites[tab.Text().Host]++
		if tab.Asleep() {
			asleep++
		}
	}
	mostTabsFirst := func(x, y string) int { return cmp.Or(sites[y]-sites[x], cmp.Compare(x, y)) }
	for _, site := range slices.SortedFunc(maps.Keys(sites), mostTabsFirst) {
		t.add(entry, site, model.Count(sites[site], "tab"))
	}
	t.count = fmt.Sprintf("%s · %d asleep", model.Count(len(tabs), "tab"), asleep)
	return t
}
