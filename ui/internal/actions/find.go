package actions

import (
	"context"

	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/search"
)

// Find opens the finder. With fullScreen it is the whole UI, and choosing quits.
func (b *Browse) Find(fullScreen bool) {
	goTo := func(r finder.Result) { b.Tree.GoToTab(r.Browser, r.Tab) }
	callbacks := search.Callbacks{
		GoTo:  goTo,
		Index: b.index,
		Choose: func(r finder.Result) {
			if r.Kind == finder.Open {
				goTo(r)
			}
			b.reopen(r, nil)
		},
		Open: func(browser, address string) {
			b.send(change{intents: []intent.Intent{{Kind: intent.Open, Browser: browser, URLs: []string{address}}}, keepMarks: true})
		},
	}
	if fullScreen {
		callbacks.GoTo = nil
		callbacks.Choose = func(r finder.Result) { b.reopen(r, b.Quit) }
	}
	search.Open(b.App, fullScreen, callbacks)
}

// reopen shows a result, opening it if need be. OnDone may be nil.
func (b *Browse) reopen(r finder.Result, onDone func(error)) {
	c := change{intents: []intent.Intent{{Kind: intent.Reopen}}, keepMarks: true, follow: true, onDone: onDone}
	client := b.Client
	if r.Kind == finder.Open {
		client = client.On(r.Browser)
	}
	c.run = func(ctx context.Context, _ intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		return client.Reopen(ctx, []string{r.Ref}, false, report)
	}
	b.send(c)
}

// index loads and reads the sleeping tabs that might match a query.
func (b *Browse) index(query string, done func()) {
	c := change{intents: []intent.Intent{{}}, keepMarks: true, onDone: func(error) { done() }}
	c.run = func(ctx context.Context, _ intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		return b.Client.Index(ctx, query, false, report)
	}
	b.send(c)
}
