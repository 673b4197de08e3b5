package runner

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// ClosedTab is an entry of Chrome's own list of recently closed tabs.
type ClosedTab struct {
	SessionID string    `json:"sessionId"`
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	Time      time.Time `json:"-"`
}

// wantedTab is a closed tab that is wanted back, and its window.
type wantedTab struct {
	tab    model.TabID
	window model.WindowID
}

// reopen brings back, with their page history, the closed tabs that Chrome
// still remembers. Any that it cannot are left to be opened by URL. So are all of
// a large number, because Chrome would load each.
func (j *Job) reopen(ctx context.Context) error {
	if len(j.Want.Open)+len(j.Want.Reused) > plan.AwakeLimit {
		return nil
	}
	byURL := map[string][]wantedTab{}
	for _, s := range j.Want.Strips {
		for _, slot := range slices.Backward(s.Slots) {
			if page := j.Want.Open[slot.Tab]; page.Closed && !s.Incognito {
				byURL[page.URL] = append(byURL[page.URL], wantedTab{slot.Tab, s.Window})
			}
		}
	}
	if len(byURL) == 0 {
		return nil
	}
	noCancel := context.WithoutCancel(ctx)
	remembered, err := RecentlyClosed(noCancel, j.Browser)
	if fatal(err) {
		return err
	}
	known := plan.Set{}
	for _, s := range j.Base.Strips {
		for _, slot := range s.Slots {
			known[slot.Tab] = true
		}
	}
	for _, closed := range remembered {
		if len(byURL[closed.URL]) == 0 || ctx.Err() != nil {
			continue
		}
		call := intent.Call{
			Method: "sessions.restore",
			Args:   []any{closed.SessionID},
			Text:   "reopen " + model.Clean(model.Redact(closed.URL)),
		}
		j.Calls = append(j.Calls, call)
		id := byURL[closed.URL][0].tab
		step := plan.Step{Op: plan.OpenTab, Tabs: []model.TabID{id}, Page: j.Want.Open[id]}
		j.Turn.Sending(step)
		reply := j.Browser.Ask(wire.ExtCall, j.nativeCall(step, call))
		// matchReopened takes the ids from the mirror, so readReply gets a step that makes none.
		err := j.readReply(noCancel, sentStep{step: plan.Step{Op: plan.Reload}, call: len(j.Calls) - 1, reply: reply})
		if !fatal(err) {
			err = j.awaitEvents(noCancel)
		}
		if err != nil {
			return err
		}
		var duplicates []model.TabID
		j.Browser.View(func(b *model.Browser) { duplicates = j.matchReopened(b, byURL, known) })
		j.Opened()
		if duplicates != nil {
			if err := j.readReply(noCancel, j.send(plan.Step{Op: plan.Close, Tabs: duplicates})); fatal(err) {
				return err
			}
		}
	}
	return nil
}

// RecentlyClosed returns the closed tabs that Chrome remembers, newest first.
func RecentlyClosed(ctx context.Context, browser Browser) (tabs []ClosedTab, err error) {
	var entries []struct {
		LastModified int64
		Tab          ClosedTab
		Window       struct{ Tabs []ClosedTab }
	}
	reply, err := wait(ctx, browser.Send("sessions.getRecentlyClosed"))
	if err == nil {
		_ = json.Unmarshal(reply.Body, &entries) // Without the list, tabs are opened by URL.
	}
	for _, entry := range entries {
		for _, tab := range append(entry.Window.Tabs, entry.Tab) {
			tab.Time = time.Unix(entry.LastModified, 0)
			tabs = append(tabs, tab)
		}
	}
	return tabs, err
}

// matchReopened records the ids of the tabs that have come back. It reads the mirror
// and not the reply, because Chrome may reopen a tab's whole saved group with it. It
// returns the duplicates that this makes of tabs that were back already.
func (j *Job) matchReopened(b *model.Browser, byURL map[string][]wantedTab, known plan.Set) (duplicates []model.TabID) {
	for t := range b.Tabs() {
		waiting, ours := byURL[t.Page().URL]
		if !ours || known[t.ID] {
			continue
		}
		known[t.ID] = true
		if len(waiting) == 0 {
			if t.GroupID != model.NoGroup {
				duplicates = append(duplicates, t.ID)
			}
			continue
		}
		byURL[t.Page().URL] = waiting[1:]
		j.IDs.Tabs[waiting[0].tab] = t.ID
		j.reopened = append(j.reopened, t.ID)
		if j.Want.Open[waiting[0].tab].Asleep {
			j.sleepLater = append(j.sleepLater, t.ID)
		}
		j.reuseWindow(waiting[0].window, t.WindowID)
	}
	return duplicates
}

// reuseWindow takes a window that Chrome made for a reopened tab as the one wanted.
func (j *Job) reuseWindow(wanted, made model.WindowID) {
	for _, taken := range j.IDs.Windows {
		if taken == made {
			return
		}
	}
	if j.Base.Strip(wanted) == nil && j.Base.Strip(made) == nil && j.IDs.Windows[wanted] == 0 && made != wanted {
		j.IDs.Windows[wanted] = made
	}
}
