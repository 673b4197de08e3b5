package state

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

const (
	tintTime = 1200 * time.Millisecond
	// settleTime is how long the old rows are kept while the mirror is in the middle of a
	// change.
	settleTime = 300 * time.Millisecond
	// ageTime is how often the ages on the screen are brought up to date.
	ageTime = 20 * time.Second
)

// rowsStatus is how far the tree lags behind the mirror.
type rowsStatus struct {
	// staleSince is when the rows became stale; zero if they are up to date.
	staleSince time.Time
	// unfiltered says that tabs changed since the filter was last applied.
	unfiltered bool
	// unindexed are the tabs whose search text has not been computed yet.
	unindexed []*model.Tab
}

// ReadBatch calls next in the background and applies its batch, which starts the next
// read.
func (app *App) ReadBatch(next func() mirror.Batch) {
	app.Go(func(context.Context) Callback {
		batch := next()
		return func() { app.ApplyBatch(batch) }
	})
}

// ApplyBatch applies a batch to the mirror and the tree, and starts reading the next.
func (app *App) ApplyBatch(batch mirror.Batch) {
	if !app.Mirror.Answered && app.OnFirstBatch != nil {
		defer app.OnFirstBatch()
	}
	if app.OnBatch != nil {
		app.OnBatch(batch)
	}
	batch.External = slices.DeleteFunc(batch.External, func(c mirror.Change) bool {
		b := app.Mirror.State.Browser(c.Browser)
		return c.Updated != nil && b != nil && b.Groups[c.Group] != nil && *b.Groups[c.Group] == *c.Updated
	})
	app.Mirror.Apply(batch)
	batch.ChangesRows = batch.ChangesRows || app.Tree.StashesChanged()
	app.ReadBatch(app.Mirror.Next(app.ctx, app.Client))
	until := time.Now().Add(tintTime)
	for _, c := range batch.External {
		key := tree.Key{Browser: c.Browser, Kind: tree.TabRow, ID: int(c.Tab)}
		if c.Tab == 0 {
			key.Kind = tree.GroupRow
			key.ID = int(c.Group)
		}
		app.Tree.Tint(key, until)
	}
	if len(batch.External) > 0 {
		app.expireTints()
	}
	if batch.State != nil {
		app.rows.unindexed = nil
		for _, b := range app.Mirror.State.Browsers {
			app.rows.unindexed = slices.AppendSeq(app.rows.unindexed, b.Tabs())
		}
		app.After("index", 20*time.Millisecond, app.indexTabs)
		app.After("age", ageTime, app.refreshAges)
	}
	if len(app.Tree.Query().Phrases()) > 0 {
		app.After("text", textDelay, app.searchTextAgain)
	}
	if batch.ChangesRows || !app.rows.staleSince.IsZero() {
		app.refresh()
	} else if app.Tree.Filter() != "" && len(batch.Events) > 0 {
		// Any event may change what matches, but a flood must not hold up keys.
		app.After("filter", 25*time.Millisecond, app.refresh)
		app.rows.unfiltered = true
	}
}

// refresh rebuilds the rows, once the mirror has settled or settleTime has passed.
func (app *App) refresh() {
	if app.rows.staleSince.IsZero() {
		app.rows.staleSince = time.Now()
	}
	if left := settleTime - time.Since(app.rows.staleSince); left > 0 && !app.Mirror.Settled() {
		app.After("settle", left, app.refresh)
		return
	}
	app.rows.staleSince = time.Time{}
	app.rows.unfiltered = false
	app.Tree.Refresh()
	for _, m := range slices.Clone(app.modes) {
		if f, ok := m.(RowsObserver); ok {
			f.RowsChanged()
		}
	}
}

func (app *App) expireTints() {
	if app.Tree.ExpireTints(time.Now()) {
		app.After("tints", tintTime/4, app.expireTints)
	}
}

// refreshAges redraws now and then, because tabs grow older without any event.
func (app *App) refreshAges() {
	if app.Tree.Filter() != "" {
		app.refresh()
	}
	app.After("age", ageTime, app.refreshAges)
}

// indexTabs computes the search text of a few tabs at a time, so that neither the first
// frame nor the first key of a filter pays for all of them.
func (app *App) indexTabs() {
	n := min(400, len(app.rows.unindexed))
	for _, tab := range app.rows.unindexed[:n] {
		tab.Text().Searchable(true)
	}
	app.rows.unindexed = app.rows.unindexed[n:]
	if len(app.rows.unindexed) > 0 {
		app.After("index", time.Millisecond, app.indexTabs)
	} else {
		app.rows.unindexed = nil
	}
}
