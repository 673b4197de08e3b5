package demo

import (
	"math/rand/v2"
)

type group struct {
	Title     string `json:"title"`
	Color     string `json:"color"`
	Collapsed bool   `json:"collapsed"`
}

// tab is a tab to open. A window shows its first tab unless another is active.
type tab struct {
	// opener is the ref of the tab that it was opened from, if any.
	ref, opener            string
	group                  *group
	pinned, active, asleep bool
}

// defaultScene is a believable day's browsing: the tabs of each window, in order.
func defaultScene() [][]tab {
	research := &group{Title: "Research", Color: "blue"}
	release := &group{Title: "Release 2.4", Color: "purple"}
	trip := &group{Title: "Kyoto trip", Color: "green", Collapsed: true}
	office := &group{Title: "Home office", Color: "orange"}
	return [][]tab{{
		{ref: "mail/inbox", pinned: true},
		{ref: "mail/calendar", pinned: true},
		{ref: "docs/api/tab-groups", group: research, active: true},
		{ref: "code/tea/tutorial", group: research},
		{ref: "docs/guides/service-workers", group: research},
		{ref: "docs/guides/websockets", group: research, asleep: true},
		{ref: "code/harbor/pull/482", group: release},
		{ref: "code/harbor/builds/1207", group: release},
		{ref: "code/harbor/releases/2.4", group: release},
		{ref: "travel/flights/osaka", group: trip},
		{ref: "travel/kyoto/stays", group: trip, asleep: true},
		{ref: "travel/japan/rail-pass", group: trip, asleep: true},
		{ref: "radio/lofi"},
		{ref: "travel/kyoto/ramen"},
		{ref: "travel/kyoto/autumn"},
		{ref: "pay/invoices/2291"},
		{ref: "news/essays/too-many-tabs"},
	}, {
		{ref: "shop/desks/standing-oak", group: office},
		{ref: "shop/keyboards/split-58", group: office},
		{ref: "shop/lamps/compare", group: office, asleep: true},
		{ref: "news/sport/live"},
		{ref: "shop/basket"},
		{ref: "news/essays/too-many-tabs?utm_source=newsletter&utm_medium=email"},
		{ref: "radio/shows/small-tools", asleep: true},
		{ref: "news/weather"},
		{ref: "shop/keyboards/split-58"},
		{ref: "news/science/deep-sea", asleep: true},
	}, {
		{ref: "code/harbor/pulls"},
		{ref: "docs/guides/terminal-colors"},
		{ref: "news/front"},
		{ref: "code/harbor/issues/455"},
		{ref: "docs/reference/sql-indexes", asleep: true},
		{ref: "mail/drafts/launch"},
		{ref: "docs/api/tab-groups"},
		{ref: "pay/expenses"},
		{ref: "docs/reference/unicode-width"},
	}}
}

// scene returns windows that hold n tabs in all: as much of the default scene
// as fits, then the week's tabs and a mess of others, asleep. The same n gives the same scene.
func (s *Sites) scene(n int) [][]tab {
	if n == 0 {
		return append(defaultScene(), s.weekSample())
	}
	var windows [][]tab
	for _, tabs := range defaultScene() {
		tabs = tabs[:min(n, len(tabs))]
		if len(tabs) > 0 {
			windows = append(windows, tabs)
			n -= len(tabs)
		}
	}
	const maxWindows, extrasPerWindow, duplicateOneIn = 6, 40, 10
	windows = append(windows, make([][]tab, min(n/extrasPerWindow, maxWindows-len(windows)))...)
	random := rand.New(rand.NewPCG(1, 1))
	refs := make([]string, n)
	for i := range refs {
		switch {
		case i < len(s.week):
			refs[i] = weekRef(s.week[i])
		case random.IntN(duplicateOneIn) == 0:
			refs[i] = refs[random.IntN(i)]
		default:
			site := s.sites[random.IntN(len(s.sites))]
			refs[i] = site.Host + site.generate(i).Path
		}
		w := i % len(windows)
		// The tab that a window shows cannot sleep.
		windows[w] = append(windows[w], tab{ref: refs[i], asleep: len(windows[w]) > 0})
	}
	return windows
}
