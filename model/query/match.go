package query

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tabtiller/tabtiller/model"
)

// Matcher returns the query as a test of b's tabs. It holds until b changes.
func (q Query) Matcher(b *model.Browser, now time.Time) func(*model.Tab) bool {
	tests := make([]func(*model.Tab) bool, len(q.terms))
	for i, t := range q.terms {
		tests[i] = t.test(b, now)
	}
	return func(tab *model.Tab) bool {
		for i, test := range tests {
			if test(tab) == q.terms[i].not {
				return false
			}
		}
		return true
	}
}

// Check refuses a negated group, window or session that b does not have. Such a
// term, if misspelt, would match the very tabs that it was meant to spare.
func (q Query) Check(b *model.Browser) error {
	for _, t := range q.terms {
		if !t.not {
			continue
		}
		var err error
		switch t.field {
		case "group":
			_, err = b.FindGroup(t.value)
		case "window":
			_, err = b.FindWindow(t.value)
		case "session":
			err = findSession(b, t.value)
		}
		if err != nil && model.CodeOf(err) != model.Usage {
			return err
		}
	}
	return nil
}

func findSession(b *model.Browser, name string) error {
	for other := range b.Notes.Sessions {
		if strings.EqualFold(other, name) {
			return nil
		}
	}
	return model.Errorf(model.SessionNotFound, "there is no session %q: `tabtiller session list` shows them", name)
}

// Spares returns the states that keep a tab out of a close or sleep by this
// query: all but those that it asks for.
func (q Query) Spares() model.Protection {
	asks := map[string]model.Protection{
		"pinned": model.Pinned, "audible": model.Playing, "playing": model.Playing, "edited": model.Edited,
	}
	spares := model.AllProtections
	for _, t := range q.terms {
		if t.field == "is" && !t.not {
			spares &^= asks[t.value]
		}
	}
	return spares
}

// Select returns b's matching tabs in strip order.
func (q Query) Select(b *model.Browser, now time.Time) (tabs []*model.Tab) {
	matches := q.Matcher(b, now)
	for t := range b.Tabs() {
		if matches(t) {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

func (t term) test(b *model.Browser, now time.Time) func(*model.Tab) bool {
	switch t.field {
	case "site":
		return func(tab *model.Tab) bool {
			return model.Within(model.Host(tab.Address()), t.value) && t.matchesPortAndPath(tab.Address())
		}
	case "group":
		// Whole names only: "close --query group:Work" must spare "Homework".
		groups := map[model.GroupID]bool{}
		name := model.Fold(t.value)
		for id, g := range b.Groups {
			groups[id] = model.Fold(g.Title) == name || strconv.Itoa(int(id)) == name
		}
		return func(tab *model.Tab) bool { return groups[tab.GroupID] }
	case "window":
		windows := b.WindowsCalled(t.value)
		return func(tab *model.Tab) bool {
			return slices.ContainsFunc(windows, func(w *model.Window) bool { return w.ID == tab.WindowID })
		}
	case "session":
		return func(tab *model.Tab) bool { return strings.EqualFold(b.Notes.Claims[tab.ID].Session, t.value) }
	case "older":
		return func(tab *model.Tab) bool { return tab.Idle(now) > t.age }
	case "is":
		return state(b, t.value)
	}
	return func(tab *model.Tab) bool { return strings.Contains(tab.Text().Searchable(t.lower), t.value) }
}

// matchesPortAndPath reports whether an address has the site term's port, and a path
// that starts with the term's.
func (t term) matchesPortAndPath(address string) bool {
	if t.portAndPath == "" {
		return true
	}
	_, portAndPath := model.CutHost(model.Unescape(address))
	if t.portAndPath[0] != ':' {
		portAndPath = strings.TrimLeft(portAndPath, ":0123456789")
	}
	rest, ok := strings.CutPrefix(portAndPath, model.Unescape(t.portAndPath))
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "/?#"))
}

func state(b *model.Browser, name string) func(*model.Tab) bool {
	switch name {
	case "active":
		return func(t *model.Tab) bool { return t.Active }
	case "pinned":
		return func(t *model.Tab) bool { return t.Pinned }
	case "audible", "playing":
		return func(t *model.Tab) bool { return t.Audible }
	case "edited":
		return func(t *model.Tab) bool { return t.Edited }
	case "muted":
		return func(t *model.Tab) bool { return t.MutedInfo.Muted }
	case "sleeping":
		return (*model.Tab).Asleep
	case "ungrouped":
		return func(t *model.Tab) bool { return t.GroupID == model.NoGroup }
	case "adopted":
		return func(t *model.Tab) bool { return b.Notes.Claims[t.ID].Adopted }
	}
	// Only the spare copies, so that closing every match loses no page.
	surplus := b.Duplicates(slices.Collect(b.Tabs()))
	return func(t *model.Tab) bool { return surplus[t.ID] != nil }
}

// Highlights returns the byte ranges of text that the query's words, phrases
// and sites match, in order and without overlap.
func (q Query) Highlights(text string) (spans [][2]int) {
	for _, t := range q.terms {
		if !t.not && (t.field == "" || t.field == "site") {
			spans = append(spans, find(text, t.value, t.lower || t.field == "site")...)
		}
	}
	slices.SortFunc(spans, func(x, y [2]int) int { return x[0] - y[0] })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], span[1])
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func find(text, word string, lower bool) (spans [][2]int) {
	var folded strings.Builder
	origin := make([]int, 0, len(text)+1) // for each folded byte, where it came from
	for at, r := range text {
		r = model.BaseRune(r)
		if r < 0 {
			continue
		}
		if lower {
			r = unicode.ToLower(r)
		}
		n, _ := folded.WriteRune(r)
		for range n {
			origin = append(origin, at)
		}
	}
	origin = append(origin, len(text))
	for from := 0; ; {
		i := strings.Index(folded.String()[from:], word)
		if i < 0 {
			return spans
		}
		spans = append(spans, [2]int{origin[from+i], origin[from+i+len(word)]})
		from += i + len(word)
	}
}
