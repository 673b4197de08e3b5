package hub

import (
	"context"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

const maxClosed = 200

// closedTabs remembers the tabs that were closed in the browser, oldest first,
// with the groups that Chrome's own list forgets. It is guarded by the hub's mu.
type closedTabs struct {
	hub  *Hub
	tabs []intent.ClosedTab
}

func (h *Hub) installClosed() *closedTabs {
	c := &closedTabs{hub: h}
	h.hooks.before = append(h.hooks.before, c.observe)
	return c
}

func (c *closedTabs) observe(b *browser, e model.Event) {
	if e.Name != model.TabRemoved {
		return
	}
	for t := range b.acting {
		if t.closing[e.Tab()] {
			return
		}
	}
	m := b.mirror
	t := m.Tab(e.Tab())
	if t == nil || t.Incognito || !worthReopening(t.Page().URL) || m.Window(t.WindowID) == nil {
		return
	}
	closed := intent.ClosedTab{
		Browser: m.ID, Run: m.Run, URL: t.Page().URL, Title: t.Page().Title, Time: time.UnixMilli(e.Time),
		Window: t.WindowID, Index: m.Window(t.WindowID).Index(t.ID),
	}
	closed.Group, closed.Pinned = m.AtClose(t, closed.Time)
	c.tabs = append(c.tabs[max(0, len(c.tabs)-maxClosed+1):], closed)
}

func worthReopening(address string) bool {
	return !model.Blank(address) && model.Host(address) != extension.ID
}

// list returns the closed tabs that are not open again, newest first. Chrome's
// own list adds those from before the hub started.
func (c *closedTabs) list(ctx context.Context, browsers []*browser) []intent.ClosedTab {
	list := []intent.ClosedTab{}
	for _, b := range browsers {
		var chromes []struct {
			LastModified int64
			Tab          model.Tab
			Window       model.Window
		}
		if reply, err := b.call(ctx, "sessions.getRecentlyClosed"); err == nil {
			_ = json.Unmarshal(reply.Body, &chromes) // Our own list stands without it.
		}
		b.View(func(m *model.Browser) {
			listed := map[string]bool{}
			for t := range m.Tabs() {
				listed[t.Page().URL] = true
			}
			add := func(closed intent.ClosedTab) {
				if closed.Browser == m.ID && !listed[closed.URL] && worthReopening(closed.URL) {
					listed[closed.URL], list = true, append(list, closed)
				}
			}
			for _, closed := range slices.Backward(c.tabs) {
				add(closed)
			}
			for _, entry := range chromes {
				for _, t := range append(entry.Window.Tabs, &entry.Tab) {
					if at := time.Unix(entry.LastModified, 0); at.Before(c.hub.started) {
						add(intent.ClosedTab{Browser: m.ID, URL: t.URL, Title: t.Title, Time: at})
					}
				}
			}
		})
	}
	slices.SortStableFunc(list, func(x, y intent.ClosedTab) int { return y.Time.Compare(x.Time) })
	return list
}
