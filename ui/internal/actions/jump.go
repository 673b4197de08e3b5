package actions

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
)

type recent struct {
	browser *model.Browser
	tab     *model.Tab
}

// recents lists every tab, the most recently used first.
func (b *Browse) recents() []recent {
	// Sorting pointers is slow, so the times are sorted with a position each.
	type use struct {
		time float64
		at   int
	}
	var all []recent
	var uses []use
	for _, browser := range b.Mirror.State.Browsers {
		all = slices.Grow(all, browser.TabCount())
		uses = slices.Grow(uses, browser.TabCount())
		for tab := range browser.Tabs() {
			uses = append(uses, use{browser.LastUse(tab), len(all)})
			all = append(all, recent{browser, tab})
		}
	}
	slices.SortFunc(uses, func(x, y use) int {
		if x.time == y.time {
			return x.at - y.at
		}
		return cmp.Compare(y.time, x.time)
	})
	sorted := make([]recent, len(all))
	for i, u := range uses {
		sorted[i] = all[u.at]
	}
	return sorted
}

// Jump opens the fuzzy list of all tabs. With fullScreen it is the whole UI, and choosing
// quits.
func (b *Browse) Jump(fullScreen bool) {
	tabs := b.recents()
	now := time.Now()
	item := func(i int) picker.Item {
		browser := tabs[i].browser
		tab := tabs[i].tab
		item := picker.Item{Text: tab.Text().Title, Detail: tab.Text().Host, Suffix: model.Age(tab.Idle(now))}
		item.Dim = tab.Asleep()
		if item.Dim {
			item.Suffix = "☾ " + item.Suffix
		}
		if g := browser.Groups[tab.GroupID]; g != nil {
			item.Color = g.Color
		}
		if fullScreen {
			item.Choose = func() { b.focus(browser, tab, b.Quit) }
			return item
		}
		item.Secondary = func() { b.Tree.GoToTab(browser.ID, tab.ID) }
		item.Choose = func() {
			item.Secondary()
			b.focus(browser, tab, nil)
		}
		return item
	}
	picker.Open(b.App, &picker.Picker{
		Source: picker.Source{
			Count: len(tabs),
			Item:  item,
			Text:  func(i int) string { return tabs[i].tab.Text().Searchable(true) },
		},
		Title:       "Jump to a tab",
		Hint:        "a few letters of its title or URL",
		Verb:        "show",
		Fuzzy:       true,
		FullScreen:  fullScreen,
		ColorColumn: true,
		Width:       110,
		DetailWidth: 24,
	})
}
