package act

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// maxClosed is how many of the tabs that were closed in the browser are remembered.
const maxClosed = 200

// noteClosed remembers a tab that is being removed, with the group that Chrome's own list forgets.
func (s *Service) noteClosed(tx *browsers.Tx, m *model.Browser, e *browsers.Event) {
	t := m.Tab(e.TabID)
	if t == nil || t.Incognito || m.Window(t.WindowID) == nil || !extension.WorthReopening(t.Page().URL) {
		return
	}
	closed := intent.ClosedTab{
		Browser: m.ID,
		Run:     m.Run,
		URL:     t.Page().URL,
		Title:   t.Page().Title,
		Time:    time.UnixMilli(e.Time),
		Window:  t.WindowID,
		Index:   m.Window(t.WindowID).Index(t.ID),
	}
	closed.Group, closed.Pinned = m.AtClose(t, closed.Time)
	state := s.state.In(tx)
	state.closed = append(state.closed[max(0, len(state.closed)-maxClosed+1):], closed)
}

// closedTabs returns the closed tabs that are not open again, newest first. Chrome's
// own list adds those from before the hub started.
func (s *Service) closedTabs(ctx context.Context, conns []*browsers.Conn) []intent.ClosedTab {
	list := []intent.ClosedTab{}
	for _, c := range conns {
		chromes, _ := runner.RecentlyClosed(ctx, c) // The hub's own list stands without it.
		s.registry.Do(func(tx *browsers.Tx) {
			m, listed := c.Mirror(tx), map[string]bool{}
			for t := range m.Tabs() {
				listed[t.Page().URL] = true
			}
			add := func(closed intent.ClosedTab) {
				if closed.Browser == m.ID && !listed[closed.URL] && extension.WorthReopening(closed.URL) {
					listed[closed.URL] = true
					list = append(list, closed)
				}
			}
			for _, closed := range slices.Backward(s.state.In(tx).closed) {
				add(closed)
			}
			for _, t := range chromes {
				if t.Time.Before(s.registry.Started) {
					add(intent.ClosedTab{Browser: m.ID, URL: t.URL, Title: t.Title, Time: t.Time})
				}
			}
		})
	}
	slices.SortStableFunc(list, func(x, y intent.ClosedTab) int { return y.Time.Compare(x.Time) })
	return list
}
