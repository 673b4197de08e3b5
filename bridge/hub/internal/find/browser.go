package find

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
)

// fetch asks the browsers for their bookmarks or their history. The kind is also the name
// of the permission.
func (x *search) fetch(kind finder.Kind) *finder.List {
	var entries []finder.Entry
	for _, c := range x.conns {
		var granted struct{ Permissions []string }
		if c.Call(x.ctx, &granted, "permissions.getAll") != nil {
			continue
		}
		if !slices.Contains(granted.Permissions, string(kind)) {
			x.found.Refused, x.found.GrantPage = c.Browser.ID, extension.GrantPage
			continue
		}
		fetch := x.bookmarks
		if kind == finder.History {
			fetch = x.history
		}
		more, err := fetch(c)
		x.note(err)
		entries = append(entries, more...)
	}
	list := &finder.List{}
	list.Add(entries)
	return list
}

type bookmark struct {
	Title, URL string
	DateAdded  float64
	Children   []bookmark
}

func (x *search) bookmarks(c *browsers.Conn) (entries []finder.Entry, err error) {
	var root bookmark
	var walk func(folder bookmark)
	walk = func(folder bookmark) {
		for _, b := range folder.Children {
			walk(b)
			if b.URL != "" && !strings.HasPrefix(b.URL, "javascript:") {
				entries = append(entries, fetched(c, b.Title, b.URL, b.DateAdded, folder.Title))
			}
		}
	}
	err = c.Call(x.ctx, &root.Children, "bookmarks.getTree")
	walk(root)
	return entries, err
}

// history has the browser search its own, which is too large to fetch for each key. It finds
// words by their starts.
func (x *search) history(c *browsers.Conn) (entries []finder.Entry, err error) {
	// Each choice of a word takes a search of its own, so one such word is enough.
	texts := []string{""}
	for _, choices := range x.words.All {
		if len(choices) == 1 || len(texts) == 1 {
			var longer []string
			for _, text := range texts {
				for _, choice := range choices {
					longer = append(longer, strings.TrimSpace(text+" "+choice))
				}
			}
			texts = longer
		}
	}
	// To Chrome, 0 is no limit. Many of the newest may be listed already, or fail the rest of the query.
	limit := 0
	if x.Limit > 0 && x.rest.Empty() {
		limit = x.Limit + 1000
	}
	for _, text := range texts {
		var items []struct {
			Title, URL    string
			LastVisitTime float64
		}
		options := map[string]any{"text": text, "startTime": 0, "maxResults": limit}
		err = errors.Join(err, c.Call(x.ctx, &items, "history.search", options))
		for _, item := range items {
			if extension.WorthReopening(item.URL) {
				entries = append(entries, fetched(c, item.Title, item.URL, item.LastVisitTime, ""))
			}
		}
	}
	return entries, err
}

func fetched(c *browsers.Conn, title, address string, at float64, folder string) finder.Entry {
	place := &intent.ClosedTab{Browser: c.Browser.ID, Title: title, URL: model.Unwrap(address), Time: time.UnixMilli(int64(at))}
	return finder.NewEntry(place, folder)
}
