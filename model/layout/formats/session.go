package formats

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/layout/internal/jsondoc"
)

// savedWindow is a window or a Session Buddy folder. Its tabs are decoded one
// by one, so that a bad one is skipped alone.
type savedWindow struct {
	Name      string            `json:"name"`
	Title     string            `json:"title"`
	Incognito bool              `json:"incognito"`
	Tabs      []json.RawMessage `json:"tabs"`
	Links     []json.RawMessage `json:"links"`
	// byIndex is set when the file's order is not the strip's.
	byIndex bool
}

// savedTab and savedGroup are Chrome's own objects, which both tools store.
type savedTab struct {
	URL        string `json:"url"`
	PendingURL string `json:"pendingUrl"`
	Title      string `json:"title"`
	Index      number `json:"index"`
	GroupID    number `json:"groupId"`
	Pinned     bool   `json:"pinned"`
	Active     bool   `json:"active"`
	Incognito  bool   `json:"incognito"`
}

type savedGroup struct {
	ID        number      `json:"id"`
	Title     string      `json:"title"`
	Color     model.Color `json:"color"`
	Collapsed bool        `json:"collapsed"`
}

// number is an id or an index, which another program may have rewritten as 3.0 or "3".
// It uses the fast decoder because BenchmarkImport allocates half as much again without.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(bytes.Trim(data, `"`), (*float64)(n))
}

// windowsByID reads Tab Session Manager's {windowId: {tabId: tab}}.
func windowsByID(raw json.RawMessage) ([]savedWindow, error) {
	var byID map[string]map[string]json.RawMessage
	if err := jsondoc.Decode(raw, &byID); err != nil {
		return nil, err
	}
	var windows []savedWindow
	for _, tabs := range inIDOrder(byID) {
		windows = append(windows, savedWindow{Tabs: inIDOrder(tabs), byIndex: true})
	}
	return windows, nil
}

// inIDOrder lists values by their numeric keys, as JavaScript does.
func inIDOrder[V any](byID map[string]V) []V {
	ids := slices.SortedFunc(maps.Keys(byID), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	values := make([]V, len(ids))
	for i, id := range ids {
		values[i] = byID[id]
	}
	return values
}

func (w savedWindow) convert(report *Report, where string, groups map[number]savedGroup) layout.Window {
	tabs := w.usableTabs(report, where)
	if w.byIndex {
		slices.SortStableFunc(tabs, func(a, b savedTab) int { return cmp.Compare(a.Index, b.Index) })
	}
	out := layout.Window{Name: cmp.Or(w.Name, w.Title), Tabs: make([]layout.Tab, len(tabs))}
	ids := map[number]layout.GroupID{}
	for i, t := range tabs {
		// A group that the file does not describe still holds its tabs together.
		if g, described := groups[t.GroupID]; (described || t.GroupID > 0) && ids[t.GroupID] == layout.NoGroup {
			ids[t.GroupID] = layout.GroupID(len(ids) + 1)
			out.Groups = append(out.Groups, layout.Group{
				ID: ids[t.GroupID], Title: g.Title, Color: g.Color, Collapsed: g.Collapsed,
			})
		}
		out.Tabs[i] = layout.Tab{URL: t.URL, Title: t.Title, Pinned: t.Pinned, Active: t.Active, Group: ids[t.GroupID]}
	}
	return out
}

func (w savedWindow) usableTabs(report *Report, where string) []savedTab {
	entries := w.Tabs
	if len(entries) == 0 {
		entries = w.Links
	}
	if len(entries) == 0 {
		report.skipEntry(where, "", "it has no tabs")
	}
	var tabs []savedTab
	for i, raw := range entries {
		t := savedTab{GroupID: -1}
		err := jsondoc.Decode(raw, &t)
		t.URL = strings.TrimSpace(cmp.Or(t.URL, t.PendingURL))
		reason := refusal(t.URL)
		switch {
		case w.Incognito || t.Incognito:
			// Restoring it would put a private page into the browser's history.
			reason = "an incognito tab"
			t.URL = ""
		case err != nil:
			reason = err.Error()
		case t.URL == "":
			reason = "it has no URL"
		case reason == "":
			tabs = append(tabs, t)
			continue
		}
		report.skipEntry(where+", tab "+strconv.Itoa(i+1), t.URL, reason)
	}
	return tabs
}
