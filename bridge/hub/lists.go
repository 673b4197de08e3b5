package hub

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

func (h *Hub) installLists() { handle(h, wire.OpList, h.list) }

// list answers from the mirror with only the rows and columns that are asked for.
func (h *Hub) list(r request, req wire.ListRequest) (wire.Verbatim, error) {
	q, err := query.Parse(req.Query)
	if err != nil {
		return nil, err
	}
	browsers, err := h.ready(r, req.Browser)
	if err != nil {
		return nil, err
	}
	for _, b := range browsers {
		b.settle(r)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch req.Of {
	case "tabs":
		return encodeRows(browsers, req.Columns, tabColumn, func(m *model.Browser) iter.Seq[wire.TabRow] { return tabRows(m, q) })
	case "groups":
		return encodeRows(browsers, req.Columns, groupColumn, groupRows)
	case "windows":
		return encodeRows(browsers, req.Columns, windowColumn, windowRows)
	}
	return nil, model.Errorf(model.Usage, "there is no list of %q", req.Of)
}

// column gives a row's cell as clean text.
type column[Row any] func(*model.Browser, *Row) string

func encodeRows[Row any](browsers []*browser, names []string, find func(string) column[Row], rowsOf func(*model.Browser) iter.Seq[Row]) (wire.Verbatim, error) {
	columns := make([]column[Row], len(names))
	for i, name := range names {
		if columns[i] = find(name); columns[i] == nil {
			return nil, model.Errorf(model.Usage, "there is no column %q: --help lists them", name)
		}
	}
	out := []byte("[")
	if len(columns) > 0 {
		out = nil
	}
	for _, b := range browsers {
		out = slices.Grow(out, 256*b.mirror.TabCount())
		var row Row
		var err error
		for row = range rowsOf(b.mirror) {
			for _, cell := range columns {
				out = append(append(out, cell(b.mirror, &row)...), '\t')
			}
			if len(columns) > 0 {
				out[len(out)-1] = '\n'
			} else if out, err = json.Append(out, &row, 0); err != nil {
				return nil, err
			} else {
				out = append(out, ',')
			}
		}
	}
	if len(columns) > 0 {
		return out, nil
	}
	return append(bytes.TrimSuffix(out, []byte(",")), ']'), nil
}

func tabRows(m *model.Browser, q query.Query) iter.Seq[wire.TabRow] {
	return func(yield func(wire.TabRow) bool) {
		matches := q.Matcher(m, time.Now())
		for _, w := range m.Windows {
			for i, t := range w.Tabs {
				if matches(t) && !yield(tabRow(m, t, i)) {
					return
				}
			}
		}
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
			return flags("active", r.Active, "pinned", r.Pinned, "audible", r.Audible, "edited", r.Edited, "muted", r.MutedInfo.Muted, "sleeping", r.Asleep(), "owned", r.Session != "")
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
