package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func (b *Browse) adopt() {
	if b.pending.Pick(b.Tree.Selection()) {
		return
	}
	b.changeOwner(b.Tree.Selection(), b.Client.As(b.Session), (*bridge.Client).Adopt, "Adopted ", " into "+b.Session)
}

func (b *Browse) release() {
	var held tree.Selection
	for _, part := range b.Tree.Selection() {
		claims := part.Browser.Notes.Claims
		part.Tabs = slices.DeleteFunc(part.Tabs, func(t *model.Tab) bool { return claims[t.ID].Session == "" })
		if len(part.Tabs) > 0 {
			held = append(held, part)
		}
	}
	if len(held) == 0 {
		b.ShowError("No session holds " + intent.Name(b.Tree.Selection().Tabs()) + ", so there is nothing to release")
		return
	}
	b.changeOwner(held, b.Client, (*bridge.Client).Release, "Released ", "")
}

type ownershipFunc func(*bridge.Client, context.Context, bridge.Selection) ([]model.TabID, error)

// changeOwner adopts or releases tabs. Either may succeed for only some of them.
func (b *Browse) changeOwner(s tree.Selection, client *bridge.Client, request ownershipFunc, verb, rest string) {
	parts := s.Intents(intent.Intent{})
	name := intent.Name(s.Tabs())
	b.Tree.ClearMarks()
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		done := 0
		var failure error
		for _, part := range parts {
			ids, err := request(client.On(part.Browser), ctx, bridge.Selection{Tabs: part.Tabs})
			done += len(ids)
			failure = errors.Join(failure, err)
		}
		if failure != nil && done > 0 {
			failure = fmt.Errorf("%s, but %w", verb+model.Count(done, "tab")+rest, failure)
		}
		return func() { b.showResult(verb+name+rest, failure) }
	}, parts...)
}
