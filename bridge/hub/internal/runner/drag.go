package runner

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

const (
	dragTimeout = 15 * time.Second
	dragPoll    = 50 * time.Millisecond
)

// awaitDragEnd waits until Chrome takes edits again.
func (j *Job) awaitDragEnd(ctx context.Context) error {
	j.Turn.Release()
	j.Turn.Idle(true)
	defer j.Turn.Idle(false)
	j.Progress(intent.Progress{Text: "waiting for the tab drag in the browser to end"})
	for deadline := time.Now().Add(dragTimeout); time.Now().Before(deadline); {
		busy, err := Dragging(ctx, j.Browser)
		if !busy {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(dragPoll):
		}
	}
	return model.Errorf(model.BrowserError, "a tab is still being dragged in the browser: let go of it and try again")
}

// Dragging reports whether a tab drag keeps Chrome from taking edits.
func Dragging(ctx context.Context, browser Browser) (bool, error) {
	// Ungrouping a loose tab, or changing nothing about a group, has no effect.
	var probe func() *wire.Pending
	browser.View(func(b *model.Browser) {
		for id := range b.Groups {
			probe = func() *wire.Pending { return browser.Send("tabGroups.update", id, struct{}{}) }
			return
		}
		for t := range b.Tabs() {
			if id := t.ID; b.Window(t.WindowID).Normal() {
				probe = func() *wire.Pending { return browser.Send("tabs.ungroup", id) }
				return
			}
		}
	})
	if probe == nil {
		return false, nil
	}
	_, err := wait(ctx, probe())
	if fatal(err) {
		return false, err
	}
	return chromeerr.Is(err, chromeerr.Dragging), nil
}
