package actions

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// browserWithLostTabs returns a browser that has tabs to recover, preferring the cursor's,
// or nil.
func (b *Browse) browserWithLostTabs() *model.Browser {
	for _, browser := range append([]*model.Browser{b.CurrentBrowser()}, b.Mirror.State.Browsers...) {
		if browser != nil && browser.Notes.Loss != nil && b.Mirror.Err == nil {
			return browser
		}
	}
	return nil
}

// banner draws the pending requests and the offer to recover tabs, in at most height rows.
func (b *Browse) banner(th *paint.Theme, width, height int) string {
	waiting := b.pending.View(th, width, height)
	height -= paint.Height(waiting)
	browser := b.browserWithLostTabs()
	if browser == nil || height < 3 {
		return waiting
	}
	loss := browser.Notes.Loss
	offer := fmt.Sprintf("%s restores the missing %s · %s dismisses this · %s shows them",
		b.key("recover"), model.Count(loss.Tabs-loss.Back, "tab"), b.key("dismiss"), b.key("layouts"))
	box := paint.Box{Width: width, Title: loss.Describe(browser.Name), Focused: true}
	box.Lines = th.Paragraph(th.Warn, offer, width-2)
	return paint.Stack(waiting, th.Box(box.Sized(min(len(box.Lines), height-2))))
}

// recover restores what a crash or a quit took.
func (b *Browse) recover() {
	browser := cmp.Or(b.browserWithLostTabs(), b.CurrentBrowser())
	c := changeIn(browser, intent.Intent{Kind: intent.RestoreLayout})
	client := b.Client.On(browser.ID)
	c.run = func(ctx context.Context, _ intent.Intent, report func(intent.Progress)) (intent.Outcome, error) {
		found, err := client.Recovery(ctx)
		if err != nil || found.Name == "" {
			return intent.Outcome{Label: "Nothing is missing", Notes: found.Notes}, err
		}
		l, err := client.Library().Load(found.Name, 0)
		if err != nil {
			return intent.Outcome{}, err
		}
		outcome, err := client.Restore(ctx, l, false, report)
		outcome.Notes = append(outcome.Notes, found.Notes...)
		return outcome, err
	}
	b.send(c)
}

func (b *Browse) dismiss() {
	browser := cmp.Or(b.browserWithLostTabs(), b.CurrentBrowser())
	c := changeIn(browser, intent.Intent{})
	client := b.Client.On(browser.ID)
	c.run = func(ctx context.Context, _ intent.Intent, _ func(intent.Progress)) (intent.Outcome, error) {
		return client.Dismiss(ctx)
	}
	b.send(c)
}
