package actions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
	"github.com/tabtiller/tabtiller/ui/internal/proposal"
	"github.com/tabtiller/tabtiller/ui/internal/review"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// topics proposes groups for the loose tabs in scope, in the cursor's browser.
func (b *Browse) topics() {
	s, _ := b.scope(intent.Tidy)
	at := max(0, slices.IndexFunc(s, func(part tree.BrowserTabs) bool { return part.Browser == b.CurrentBrowser() }))
	proposal.Open(b.App, s[at], func(in intent.Intent, done func(error)) {
		b.send(change{intents: []intent.Intent{in}, onDone: done})
	})
}

// markRelated marks the loose tabs that belong in the cursor's group.
func (b *Browse) markRelated() {
	r := *b.Tree.Row()
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		found, err := b.Client.On(r.Browser.ID).Suggest(ctx, wire.Suggest{Group: ref(r.Group.ID)})
		return func() {
			browser := b.Mirror.State.Browser(r.Browser.ID)
			if err != nil || browser == nil {
				b.ShowJobError(cmp.Or(err, errors.New("the browser has gone")).Error())
				return
			}
			tabs := browser.Lookup(suggest.Plans(found[0].Groups)[0].Tabs)
			if len(tabs) == 0 {
				b.ShowJobError("No loose tab seems to belong in " + r.Group.Label())
				return
			}
			b.Tree.ClearMarks()
			b.Tree.MarkTabs(browser, tabs)
			b.Tree.GoToTab(browser.ID, tabs[0].ID)
			b.related = r.Group.ID
			b.ShowInfo("Marked " + intent.Name(tabs) + " for " + r.Group.Label() + " · " + b.key("group") + " then " + b.key("accept") + " adds")
		}
	})
}

// review lists the clutter in scope, and closes what the person does not spare.
func (b *Browse) review() {
	s, scope := b.scope(intent.Tidy)
	var rows []review.Row
	for _, part := range s {
		for _, clutter := range intent.Review(part.Browser, part.Tabs, time.Now()) {
			rows = append(rows, review.Row{Browser: part.Browser, Clutter: clutter})
		}
	}
	if rows == nil {
		b.ShowInfo("There is no clutter · looked at " + scope)
		return
	}
	review.Open(b.App, rows, func(intents []intent.Intent) { b.apply(change{intents: intents}) })
}
