package intent

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Clutter is a tab that can probably be closed.
type Clutter struct {
	Tab *model.Tab
	// Kind is the same for all with one sort of Reason, which is clean.
	Kind   int
	Reason string
	// Of is the tab that it is a copy of, or nil.
	Of *model.Tab
}

const (
	// A search is old after oldSearch, and any tab stale after staleTime.
	oldSearch = 24 * time.Hour
	staleTime = 14 * 24 * time.Hour
)

// Review returns the clutter among tabs, kind by kind. It has no tab that a query would spare,
// that is shown or that a session holds, and of a group only the copies.
func Review(b *model.Browser, tabs []*model.Tab, now time.Time) (clutter []Clutter) {
	duplicates := b.Duplicates(tabs)
	kept := filter(tabs, func(t *model.Tab) bool { return duplicates[t.ID] == nil })
	anchored := anchoredCopies(b, kept)
	free := filter(tabs, func(t *model.Tab) bool {
		_, owned := b.Notes.Claims[t.ID]
		return !owned && !t.Shown() && t.Protection() == 0
	})
	listed := plan.Set{}
	for kind, reason := range []func(*model.Tab) string{
		func(t *model.Tab) string { return when(model.Blank(t.Address()) && !t.Loading(), "blank") },
		func(t *model.Tab) string { return when(duplicates[t.ID] != nil, "duplicate") },
		func(t *model.Tab) string { return when(anchored[t.ID] != nil, "another place in a page that is open") },
		func(t *model.Tab) string {
			old := t.GroupID == model.NoGroup && t.Idle(now) > oldSearch
			return when(old && isSearch(t.Text().Inner), "search from "+model.Age(t.Idle(now))+" ago")
		},
		func(t *model.Tab) string {
			return when(t.GroupID == model.NoGroup && t.Idle(now) > staleTime, "not used for "+model.Age(t.Idle(now)))
		},
	} {
		for _, t := range free {
			if why := reason(t); why != "" && !listed[t.ID] {
				listed[t.ID] = true
				clutter = append(clutter, Clutter{t, kind, why, cmp.Or(duplicates[t.ID], anchored[t.ID])})
			}
		}
	}
	return clutter
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// anchoredCopies returns the tabs that differ only by a fragment from one that was used later, in
// their group or in any. A fragment that is an app's route, or gives another title, is a page of its own.
func anchoredCopies(b *model.Browser, tabs []*model.Tab) map[model.TabID]*model.Tab {
	type page struct {
		url, title string
		incognito  bool
	}
	copies := map[model.TabID]*model.Tab{}
	kept := map[page][]*model.Tab{}
	for _, t := range slices.SortedStableFunc(slices.Values(tabs), b.ByRecency) {
		address, fragment, _ := strings.Cut(t.Text().Key(), "#")
		if strings.ContainsAny(fragment, "/=!") && !strings.HasPrefix(fragment, ":~:") || t.Redirected() {
			continue
		}
		key := page{address, t.Text().Title, t.Incognito}
		at := slices.IndexFunc(kept[key], func(other *model.Tab) bool {
			return other.Text().Key() != t.Text().Key() && (t.GroupID == model.NoGroup || t.GroupID == other.GroupID)
		})
		if at >= 0 {
			copies[t.ID] = kept[key][at]
		} else {
			kept[key] = append(kept[key], t)
		}
	}
	return copies
}

// isSearch reports whether an address is a page of search results.
func isSearch(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !model.Web(address) {
		return false
	}
	path := strings.ToLower(strings.TrimSuffix(parsed.Path, "/"))
	searchPage := path == "" || path == "/s" || strings.Contains(path, "search") || strings.HasSuffix(path, "/results")
	terms := []string{"q", "query", "search", "search_query", "keywords", "k", "wd", "text", "term", "s"}
	return searchPage && slices.ContainsFunc(terms, func(name string) bool { return parsed.Query().Get(name) != "" })
}
