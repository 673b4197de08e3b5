package tree

import (
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// BrowserTabs is some tabs of one browser, in strip order.
type BrowserTabs struct {
	Browser *model.Browser
	Tabs    []*model.Tab
}

// Intent returns in with the browser and the tabs filled in.
func (p BrowserTabs) Intent(in intent.Intent) intent.Intent {
	in.Browser = p.Browser.ID
	in.Run = p.Browser.Run
	in.Tabs = model.IDs(p.Tabs)
	return in
}

// Selection is tabs of any number of browsers. Each browser in it has at least one.
type Selection []BrowserTabs

// Tabs returns all its tabs.
func (s Selection) Tabs() (tabs []*model.Tab) {
	for _, part := range s {
		tabs = append(tabs, part.Tabs...)
	}
	return tabs
}

// Intents returns a copy of in for each browser, with its tabs filled in.
func (s Selection) Intents(in intent.Intent) (intents []intent.Intent) {
	for _, part := range s {
		intents = append(intents, part.Intent(in))
	}
	return intents
}

// TabsOf returns the tabs that a row stands for: those that the filter shows.
func (t *Tree) TabsOf(r *Row) BrowserTabs {
	return BrowserTabs{r.Browser, slices.Clone(t.shown[r.from:r.to])}
}

// Shown returns every tab that passes the filter, until the rows next change.
func (t *Tree) Shown() (s Selection) {
	from := int32(0)
	for _, r := range t.headings {
		if r.Kind != WindowRow {
			continue
		}
		if len(s) == 0 || s[len(s)-1].Browser != r.Browser {
			s = append(s, BrowserTabs{Browser: r.Browser})
			from = r.from
		}
		s[len(s)-1].Tabs = t.shown[from:r.to:r.to]
	}
	return s
}

// Selection returns what an action applies to: the marks, or else the cursor's row.
func (t *Tree) Selection() (s Selection) {
	if r := t.Row(); t.marks.Len() == 0 && r != nil {
		return Selection{t.TabsOf(r)}
	}
	for _, b := range t.state.Browsers {
		part := BrowserTabs{Browser: b}
		ids := t.marks[b.ID]
		for tab := range b.Tabs() {
			if _, marked := ids[tab.ID]; marked {
				part.Tabs = append(part.Tabs, tab)
			}
		}
		if len(part.Tabs) > 0 {
			s = append(s, part)
		}
	}
	return s
}

// FilterSpares returns the states that spare a tab from an action on everything shown.
func (t *Tree) FilterSpares() model.Protection { return t.filter.Spares() }

// rowSpares returns the states that spare a row's tabs. Under a filter, a heading
// stands for what a query has found.
func (t *Tree) rowSpares(r *Row) model.Protection {
	if r.Kind == TabRow || t.filterText == "" && r.Kind != BrowserRow {
		return 0
	}
	return t.FilterSpares()
}

// Spares returns the states that spare a tab of the Selection from a close or a sleep.
func (t *Tree) Spares(b *model.Browser, tab *model.Tab) model.Protection {
	if t.marks.Len() > 0 {
		return t.marks[b.ID][tab.ID]
	}
	return t.rowSpares(t.Row())
}

// Target returns the kind of row that an action applies to. With marks set, marked tabs
// take the place of the cursor's row.
func (t *Tree) Target(marks bool) keymap.Rows {
	r := t.Row()
	switch {
	case marks && t.marks.Len() > 0:
		return keymap.Marks
	case r == nil:
		return keymap.Nothing
	case r.Kind == TabRow && r.Group == nil:
		return keymap.LooseTab
	}
	return [...]keymap.Rows{keymap.BrowserRow, keymap.WindowRow, keymap.GroupRow, keymap.GroupedTab, keymap.StashRow}[r.Kind]
}
