package query

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// matchesText tests a term that is about a page's title or address.
func (t term) matchesText(text *model.Text) bool {
	switch t.field {
	case "":
		return strings.Contains(text.Searchable(t.lower), t.value)
	case "site":
		return model.Within(model.Host(text.Inner), t.value) && t.matchesPortAndPath(text.Inner)
	}
	title, url, _ := strings.Cut(text.Searchable(t.lower), "\n")
	switch t.field {
	case "title":
		return strings.Contains(title, t.value)
	case "url":
		return strings.Contains(url, t.value)
	}
	return t.pattern.MatchString(title) || t.pattern.MatchString(model.Unaccent(text.Readable())) ||
		text.URL != url && t.pattern.MatchString(text.URL)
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

// matchesAge tests an older: or a newer: term.
func (t term) matchesAge(age time.Duration) bool { return age > t.age == (t.field == "older") }

// tabTest returns the test of a term that is about where and how a tab stands, or nil.
func (t term) tabTest(b *model.Browser, now time.Time) func(*model.Tab) bool {
	switch t.field {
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
	case "older", "newer":
		return func(tab *model.Tab) bool { return t.matchesAge(tab.Idle(now)) }
	case "is":
		return state(b, t.value)
	}
	return nil
}

func state(b *model.Browser, name string) func(*model.Tab) bool {
	switch name {
	case "active":
		return func(t *model.Tab) bool { return t.Active }
	case "focused":
		return b.InFront
	case "pinned":
		return func(t *model.Tab) bool { return t.Pinned }
	case "audible", "playing":
		return func(t *model.Tab) bool { return t.Audible }
	case "edited":
		return func(t *model.Tab) bool { return t.Edited }
	case "muted":
		return func(t *model.Tab) bool { return t.MutedInfo.Muted }
	case "loading":
		return (*model.Tab).Loading
	case "asleep", "sleeping":
		return (*model.Tab).Asleep
	case "grouped":
		return func(t *model.Tab) bool { return t.GroupID != model.NoGroup }
	case "ungrouped":
		return func(t *model.Tab) bool { return t.GroupID == model.NoGroup }
	case "collapsed":
		return func(t *model.Tab) bool { return b.Groups[t.GroupID] != nil && b.Groups[t.GroupID].Collapsed }
	case "incognito":
		return func(t *model.Tab) bool { return t.Incognito }
	case "owned":
		return func(t *model.Tab) bool { return b.Notes.Claims[t.ID].Session != "" }
	case "adopted":
		return func(t *model.Tab) bool { return b.Notes.Claims[t.ID].Adopted }
	}
	// Only the spare copies, so that closing every match loses no page.
	surplus := b.Duplicates(slices.Collect(b.Tabs()))
	return func(t *model.Tab) bool { return surplus[t.ID] != nil }
}
