package runner

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

type closedTab struct {
	SessionID string `json:"sessionId"`
	URL       string `json:"url"`
}

// awaited is a closed tab that is wanted back, and its window.
type awaited struct {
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
	byURL := map[string][]awaited{}
	for _, s := range j.Want.Strips {
		for _, slot := range slices.Backward(s.Slots) {
			if page := j.Want.Open[slot.Tab]; page.Closed && !s.Incognito {
				byURL[page.URL] = append(byURL[page.URL], awaited{slot.Tab, s.Window})
			}
		}
	}
	if len(byURL) == 0 {
		return nil
	}
	firm := context.WithoutCancel(ctx)
	remembered, err := j.recentlyClosed(firm)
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
		call := intent.Call{Method: "sessions.restore", Args: []any{closed.SessionID}, Text: "reopen " + model.Clean(model.Redact(closed.URL))}
		j.Calls = append(j.Calls, call)
		id := byURL[closed.URL][0].tab
		step := plan.Step{Op: plan.OpenTab, Tabs: []model.TabID{id}, Page: j.Want.Open[id]}
		j.Turn.Sending(step)
		// Its answer is not read, since claim goes by the mirror.
		err := j.land(firm, flight{plan.Step{Op: plan.Reload}, len(j.Calls) - 1, j.Browser.Ask(wire.ExtCall, j.native(step, call))})
		if !fatal(err) {
			err = j.settle(firm)
		}
		if err != nil {
			return err
		}
		var twins []model.TabID
		j.Browser.View(func(b *model.Browser) { twins = j.claim(b, byURL, known) })
		j.Opened()
		if twins != nil {
			if err := j.land(firm, j.send(plan.Step{Op: plan.Close, Tabs: twins})); fatal(err) {
				return err
			}
		}
	}
	return nil
}

func (j *Job) recentlyClosed(ctx context.Context) (tabs []closedTab, err error) {
	var entries []struct {
		Tab    closedTab
		Window struct{ Tabs []closedTab }
	}
	reply, err := wait(ctx, j.Browser.Send("sessions.getRecentlyClosed"))
	if err == nil {
		_ = json.Unmarshal(reply.Body, &entries) // Without the list, tabs are opened by URL.
	}
	for _, entry := range entries {
		tabs = append(append(tabs, entry.Tab), entry.Window.Tabs...)
	}
	return tabs, err
}

// claim finds the tabs that have come back. It goes by the mirror and not by
// the reply, because a tab brings along Chrome's saved copy of its group. It
// returns those tabs of such a copy that were back already.
func (j *Job) claim(b *model.Browser, byURL map[string][]awaited, known plan.Set) (twins []model.TabID) {
	for t := range b.Tabs() {
		waiting, ours := byURL[t.Page().URL]
		if !ours || known[t.ID] {
			continue
		}
		known[t.ID] = true
		if len(waiting) == 0 {
			if t.GroupID != model.NoGroup {
				twins = append(twins, t.ID)
			}
			continue
		}
		byURL[t.Page().URL] = waiting[1:]
		j.IDs.Tabs[waiting[0].tab] = t.ID
		j.reopened = append(j.reopened, t.ID)
		if j.Want.Open[waiting[0].tab].Asleep {
			j.drowsy = append(j.drowsy, t.ID)
		}
		j.reuseWindow(waiting[0].window, t.WindowID)
	}
	return twins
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
