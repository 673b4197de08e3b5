package list

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// tabRows returns the rows that match a query. It sets unsearched if the text of a tab was lacking.
func tabRows(q query.Query, unsearched *bool) func(*model.Browser) iter.Seq[wire.TabRow] {
	return func(m *model.Browser) iter.Seq[wire.TabRow] {
		return func(yield func(wire.TabRow) bool) {
			judge := q.Judge(m, time.Now())
			for _, w := range m.Windows {
				for i, t := range w.Tabs {
					verdict := judge(t)
					*unsearched = *unsearched || verdict == query.Unsearched
					if verdict == query.Match && !yield(tabRow(m, t, i)) {
						return
					}
				}
			}
		}
	}
}

// sorted returns each browser's rows in one of intent.Orders, or with none as they are.
func sorted(rows func(*model.Browser) iter.Seq[wire.TabRow], by string) func(*model.Browser) iter.Seq[wire.TabRow] {
	if by == "" {
		return rows
	}
	return func(m *model.Browser) iter.Seq[wire.TabRow] {
		keys := map[model.TabID]string{}
		all := slices.Collect(rows(m))
		for i := range all {
			keys[all[i].ID] = intent.SortKey(&all[i].Tab, by)
		}
		slices.SortStableFunc(all, func(x, y wire.TabRow) int {
			if by == "recent" {
				return m.ByRecency(&x.Tab, &y.Tab)
			}
			return strings.Compare(keys[x.ID], keys[y.ID])
		})
		return slices.Values(all)
	}
}

func tabRow(m *model.Browser, t *model.Tab, index int) wire.TabRow {
	t.Text() // Worked out before the copy, it stays with the mirror.
	row := wire.TabRow{Tab: *t, Index: index, Browser: m.Name, Session: m.Notes.Claims[t.ID].Session}
	if g := m.Groups[t.GroupID]; g != nil {
		row.GroupTitle = g.Title
	}
	return row
}

func tabColumn(name string) column[wire.TabRow] {
	type row = wire.TabRow
	return map[string]column[row]{
		"id":      func(_ *model.Browser, r *row) string { return strconv.Itoa(int(r.ID)) },
		"title":   func(_ *model.Browser, r *row) string { return r.Text().Title },
		"url":     func(_ *model.Browser, r *row) string { return r.Text().URL },
		"site":    func(_ *model.Browser, r *row) string { return r.Text().Host },
		"group":   func(_ *model.Browser, r *row) string { return model.Clean(r.GroupTitle) },
		"window":  func(m *model.Browser, r *row) string { return m.WindowLabel(r.WindowID) },
		"used":    func(_ *model.Browser, r *row) string { return model.Age(r.Idle(time.Now())) },
		"session": func(_ *model.Browser, r *row) string { return model.Clean(r.Session) },
		"browser": func(_ *model.Browser, r *row) string { return r.Browser },
		"state": func(_ *model.Browser, r *row) string {
			return flags("active", r.Active, "pinned", r.Pinned, "audible", r.Audible, "edited", r.Edited,
				"muted", r.MutedInfo.Muted, "sleeping", r.Asleep(), "owned", r.Session != "")
		},
	}[name]
}

// flags joins the names whose value, which follows each, is true.
func flags(pairs ...any) string {
	var set []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == true {
			set = append(set, fmt.Sprint(pairs[i]))
		}
	}
	return strings.Join(set, ",")
}

func groupRows(m *model.Browser) iter.Seq[wire.GroupRow] {
	var rows []wire.GroupRow
	sizes := map[model.GroupID]int{}
	for t := range m.Tabs() {
		sizes[t.GroupID]++
	}
	for _, g := range m.OrderedGroups() {
		rows = append(rows, wire.GroupRow{Group: g, Tabs: sizes[g.ID], Browser: m.Name})
	}
	return slices.Values(rows)
}

func groupColumn(name string) column[wire.GroupRow] {
	type row = wire.GroupRow
	return map[string]column[row]{
		"id":      func(_ *model.Browser, r *row) string { return strconv.Itoa(int(r.ID)) },
		"title":   func(_ *model.Browser, r *row) string { return model.Clean(r.Title) },
		"color":   func(_ *model.Browser, r *row) string { return model.Clean(string(r.Color)) },
		"tabs":    func(_ *model.Browser, r *row) string { return strconv.Itoa(r.Tabs) },
		"window":  func(m *model.Browser, r *row) string { return m.WindowLabel(r.WindowID) },
		"state":   func(_ *model.Browser, r *row) string { return flags("collapsed", r.Collapsed, "shared", r.Shared) },
		"browser": func(_ *model.Browser, r *row) string { return r.Browser },
	}[name]
}

func windowRows(m *model.Browser) iter.Seq[wire.WindowRow] {
	var rows []wire.WindowRow
	groups := map[model.WindowID]int{}
	for _, g := range m.Groups {
		groups[g.WindowID]++
	}
	for _, w := range m.Windows {
		if len(w.Tabs) > 0 {
			rows = append(rows, wire.WindowRow{
				ID: w.ID, Type: w.Type, Focused: w.Focused, Incognito: w.Incognito,
				Title: m.WindowLabel(w.ID), Groups: groups[w.ID], Tabs: len(w.Tabs), Browser: m.Name,
			})
		}
	}
	return slices.Values(rows)
}

func windowColumn(name string) column[wire.WindowRow] {
	type row = wire.WindowRow
	return map[string]column[row]{
		"id":      func(_ *model.Browser, r *row) string { return strconv.Itoa(int(r.ID)) },
		"title":   func(_ *model.Browser, r *row) string { return r.Title },
		"tabs":    func(_ *model.Browser, r *row) string { return strconv.Itoa(r.Tabs) },
		"groups":  func(_ *model.Browser, r *row) string { return strconv.Itoa(r.Groups) },
		"browser": func(_ *model.Browser, r *row) string { return r.Browser },
		"state": func(m *model.Browser, r *row) string {
			return flags("focused", r.ID == m.LastFocused, "incognito", r.Incognito, model.Clean(r.Type), r.Type != "normal")
		},
	}[name]
}
