package tree

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Marks is the marked tabs of each browser id. The value is the states, such as pinned,
// that spare the tab from a close or a sleep. It is zero for a tab that was marked by its
// own row, and comes from the filter for one that was marked in bulk.
type Marks map[string]map[model.TabID]model.Protection

// Len counts the marked tabs.
func (m Marks) Len() (n int) {
	for _, ids := range m {
		n += len(ids)
	}
	return n
}

func (m Marks) set(b *model.Browser, tabs []*model.Tab, spares model.Protection, on func(marked bool) bool) {
	if m[b.ID] == nil {
		m[b.ID] = make(map[model.TabID]model.Protection, len(tabs))
	}
	ids := m[b.ID]
	for _, tab := range tabs {
		switch _, marked := ids[tab.ID]; {
		case !on(marked):
			delete(ids, tab.ID)
		case !marked:
			ids[tab.ID] = spares
		}
	}
}

func (m Marks) count(b *model.Browser, tabs []*model.Tab) (n int) {
	if ids := m[b.ID]; len(ids) > 0 {
		for _, tab := range tabs {
			if _, marked := ids[tab.ID]; marked {
				n++
			}
		}
	}
	return n
}

// sync drops the marks of closed tabs, and moves those of tabs with a new id.
func (m Marks) sync(state *model.State) {
	for browser, ids := range m {
		b := state.Browser(browser)
		if b == nil {
			delete(m, browser)
			continue
		}
		for id, spares := range ids {
			if tab := b.Tab(id); tab == nil {
				delete(ids, id)
			} else if tab.ID != id {
				delete(ids, id)
				ids[tab.ID] = spares
			}
		}
	}
}

func (m Marks) clone() Marks {
	copied := Marks{}
	for browser, ids := range m {
		copied[browser] = maps.Clone(ids)
	}
	return copied
}

// Marked returns how many tabs are marked, and how many of them the filter hides.
func (t *Tree) Marked() (all, hidden int) { return t.marks.Len(), t.hidden }

func (t *Tree) countHidden() {
	t.hidden = 0
	if t.filterText != "" {
		t.hidden = t.marks.Len()
		for _, part := range t.Shown() {
			t.hidden -= t.marks.count(part.Browser, part.Tabs)
		}
	}
}

// Mark marks the tabs of the cursor's row, or unmarks them if all are marked.
func (t *Tree) Mark() { t.toggle(Selection{t.TabsOf(t.Row())}, t.rowSpares(t.Row())) }

// MarkAll marks every tab that is shown, or unmarks them if all are marked.
func (t *Tree) MarkAll() { t.toggle(t.Shown(), t.FilterSpares()) }

func (t *Tree) toggle(s Selection, spares model.Protection) {
	on := slices.ContainsFunc(s, func(p BrowserTabs) bool { return t.marks.count(p.Browser, p.Tabs) < len(p.Tabs) })
	for _, part := range s {
		t.marks.set(part.Browser, part.Tabs, spares, func(bool) bool { return on })
	}
}

// MarkTabs marks tabs of a browser.
func (t *Tree) MarkTabs(b *model.Browser, tabs []*model.Tab) {
	t.marks.set(b, tabs, 0, func(bool) bool { return true })
	t.countHidden()
}

// InvertMarks flips the mark of every tab that is shown.
func (t *Tree) InvertMarks() {
	for _, part := range t.Shown() {
		t.marks.set(part.Browser, part.Tabs, t.FilterSpares(), func(marked bool) bool { return !marked })
	}
}

// ClearMarks unmarks everything, and returns the marks that there were.
func (t *Tree) ClearMarks() (were Marks) {
	were = t.marks
	t.marks = Marks{}
	t.hidden = 0
	return were
}

// RestoreMarks brings back marks that were cleared, unless there are new ones. Reopened are
// the tabs that have taken the place of any that were closed.
func (t *Tree) RestoreMarks(were Marks, reopened ...model.TabID) {
	if were == nil || t.marks.Len() > 0 {
		return
	}
	for _, ids := range were {
		for _, id := range reopened {
			ids[id] = 0
		}
	}
	were.sync(t.state)
	t.marks = were
	t.countHidden()
}
