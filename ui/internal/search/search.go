// Package search is the finder: one list of open, saved and closed tabs, bookmarks and history.
// The hub searches and ranks them.
package search

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

const (
	// pageSize is how many results are asked for at first. It doubles as the cursor nears their end.
	pageSize = 64
	// restDelay is how long the keys must rest before what is slow to search is asked for too.
	restDelay = 80 * time.Millisecond
)

// Callbacks are what the finder has the browser do.
type Callbacks struct {
	// Choose shows or reopens a result, and GoTo puts the tree's cursor on an open one. GoTo may be nil.
	Choose, GoTo func(finder.Result)
	// Index loads the tabs that might match a query, and calls done when that has ended.
	Index func(query string, done func())
	// Open shows an address in a browser.
	Open func(browser, address string)
}

type list struct {
	Callbacks
	app    *state.App
	picker *picker.Picker

	typed string
	// asked is the latest search that could be read, and problem what is wrong with a later one.
	asked   wire.Search
	query   query.Query
	problem error
	// found answers the query shown.
	found wire.Found
	shown query.Query
	words finder.Words
	// generation counts the searches, so that a late answer can be dropped.
	generation int
	// readText says that the pages have been read afresh, and changed that the tabs are no longer
	// as the hub last listed them.
	readText, changed  bool
	answered, indexing bool
	// grant is the latest answer that said that a browser holds back its bookmarks or history.
	grant wire.Found
}

// Open shows the finder. With fullScreen it is the whole UI, and stays open when a result is chosen.
func Open(app *state.App, fullScreen bool, callbacks Callbacks) {
	l := &list{Callbacks: callbacks, app: app, changed: true}
	l.picker = &picker.Picker{
		Remote: l, Title: "Find", Hint: "words of a title, site or group, or text:word", FullScreen: fullScreen, Width: 140,
	}
	picker.Open(app, l.picker)
}

// Search implements picker.Remote. Keys wait for its answer, so that enter takes the result
// of all that was typed before it.
func (l *list) Search(typed string) {
	l.typed = typed
	text := query.SoFar(typed)
	var q query.Query
	q, l.problem = query.Parse(text)
	if l.problem != nil {
		l.generation++
		l.show(wire.Found{}, 0)
		return
	}
	l.query = q
	l.asked = wire.Search{Query: text, Limit: pageSize}
	l.app.StartQuickJob(l.request(true))
}

// request returns the work of asking the hub for the latest search.
func (l *list) request(quick bool) func(context.Context) state.Callback {
	l.generation++
	generation, search := l.generation, l.asked
	searchesText := len(l.query.Phrases()) > 0
	search.Quick = quick
	search.Again = !l.changed && (l.readText || !searchesText)
	l.changed = false
	l.readText = l.readText || searchesText
	return func(ctx context.Context) state.Callback {
		found, err := l.app.Client.Find(ctx, search)
		return func() {
			if generation == l.generation {
				l.take(found, err, quick)
			}
		}
	}
}

func (l *list) take(found wire.Found, err error, quick bool) {
	l.answered = true
	l.problem = err
	cursor := 0
	if !quick && len(l.found.Results) > 0 {
		// The person may be about to press enter on the result that they see.
		chosen := l.found.Results[l.picker.Cursor()]
		cursor = slices.IndexFunc(found.Results, func(r finder.Result) bool { return r.URL == chosen.URL })
	}
	if found.Refused != "" || !found.Incomplete && !found.More {
		l.grant = found
	}
	l.show(found, cursor)
	if found.Incomplete {
		l.askAtRest()
	}
}

// askAtRest asks for the whole answer once no key has come for a moment.
func (l *list) askAtRest() {
	l.app.After("find", restDelay, func() {
		switch {
		case l.app.Mode() != state.Mode(l.picker) || l.problem != nil && l.app.Mirror.Err != nil:
		case time.Since(l.app.LastKey) < restDelay || l.app.Busy():
			l.askAtRest()
		default:
			if _, err := query.Parse(query.SoFar(l.typed)); err == nil {
				l.app.Go(l.request(false))
			}
		}
	})
}

func (l *list) show(found wire.Found, cursor int) {
	l.found, l.shown = found, l.query
	l.words.All, _ = l.query.Words()
	l.words.Loose = found.Loose
	items := make([]picker.Item, len(found.Results))
	for i, r := range found.Results {
		items[i].Choose = func() { l.Choose(r) }
		if r.Kind == finder.Open && l.GoTo != nil {
			items[i].Secondary = func() { l.GoTo(r) }
		}
	}
	l.picker.Show(items, cursor)
}

// NearEnd implements picker.Remote.
func (l *list) NearEnd() {
	if l.found.More && l.asked.Limit == len(l.found.Results) {
		l.asked.Limit *= 2
		l.app.StartQuickJob(l.request(false))
	}
}

// RowsChanged implements picker.Remote.
func (l *list) RowsChanged() {
	l.changed = true
	l.askAtRest()
}

// Do implements picker.Remote.
func (l *list) Do(action keymap.Action) bool {
	switch action {
	case "back":
		return l.indexing && l.app.CancelJobs()
	case "find_text":
		l.picker.SetText(query.InText(l.typed))
	case "index":
		if l.found.Loadable > 0 && !l.indexing {
			l.indexing = true
			l.Index(l.asked.Query, func() {
				l.indexing = false
				l.RowsChanged()
			})
		}
	case "grant":
		if l.grant.Refused != "" {
			l.Open(l.grant.Refused, l.grant.GrantPage)
		}
	default:
		return false
	}
	return true
}
