package state

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// textDelay makes one search of the pages' text of a burst of events.
const textDelay = 250 * time.Millisecond

// SearchTextFor has the hub answer the text: terms of a tree's filter. Saved is the tree's
// browser if that is a layout, or nil.
func (app *App) SearchTextFor(t *tree.Tree, saved *model.Browser) {
	t.SearchText = func(q query.Query, again bool) {
		app.StartQuickJob(func(ctx context.Context) Callback {
			hits, err := app.Client.SearchText(ctx, q, saved, again)
			return func() {
				if err != nil {
					app.ShowJobError(err.Error())
				} else if t.SetHits(hits) {
					t.Refilter()
				}
			}
		})
	}
}

// searchTextAgain brings the filter's hits up to date with the pages, without holding up keys.
func (app *App) searchTextAgain() {
	q := app.Tree.Query()
	if len(q.Phrases()) == 0 {
		return
	}
	app.Go(func(ctx context.Context) Callback {
		hits, err := app.Client.SearchText(ctx, q, nil, false)
		return func() {
			if err == nil && app.Tree.SetHits(hits) {
				app.refresh()
			}
		}
	})
}
