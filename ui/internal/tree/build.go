package tree

import (
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Refresh rebuilds the rows after the browsers changed. If the cursor's row or the last
// marked tab has gone, LostTarget reports it.
func (t *Tree) Refresh() {
	for _, b := range t.state.Browsers {
		if run, known := t.runs[b.ID]; known && run != b.Run {
			t.forget(b.ID)
		}
		t.runs[b.ID] = b.Run
	}
	was := t.cursorRow
	hadRows := len(t.rows) > 0
	marked := t.marks.Len()
	t.marks.sync(t.state)
	tab := t.cursorTab()
	if tab != nil {
		t.cursorRow.key.ID = int(tab.ID)
	}
	moved := tab != nil && (tab.WindowID != was.window || tab.GroupID != was.group)
	if !t.rebuild(moved) && hadRows {
		t.lost = &LostTarget{What: "“" + was.label + "”", at: time.Now()}
		if was.key.Kind == TabRow && tab == nil {
			t.lost.Closed = model.TabID(was.key.ID)
		}
	}
	if marked > 0 && t.marks.Len() == 0 {
		t.lost = &LostTarget{What: "The marked tabs", at: time.Now()}
	}
}

// forget drops what was known of a browser that restarted: its ids now belong
// to other tabs.
func (t *Tree) forget(browser string) {
	delete(t.marks, browser)
	for _, folds := range []map[Key]fold{t.folds, t.filterFolds} {
		maps.DeleteFunc(folds, func(k Key, _ fold) bool { return k.Browser == browser })
	}
	if t.cursorRow.key.Browser == browser {
		t.cursorRow.key.Browser = ""
	}
}

func (t *Tree) cursorTab() *model.Tab {
	if b := t.state.Browser(t.cursorRow.key.Browser); b != nil && t.cursorRow.key.Kind == TabRow {
		return b.Tab(model.TabID(t.cursorRow.key.ID))
	}
	return nil
}

// rebuild makes the rows anew, and reports whether the cursor kept its row.
// With reveal, what hides the cursor's tab is unfolded.
func (t *Tree) rebuild(reveal bool) bool {
	if tab := t.cursorTab(); tab != nil && reveal {
		t.reveal(t.state.Browser(t.cursorRow.key.Browser), tab)
	}
	t.Version++
	t.rows = t.rows[:0]
	t.shown = t.shown[:0]
	t.headings = t.headings[:0]
	t.unsearched, t.asleep = 0, 0
	now := time.Now()
	for _, b := range t.state.Browsers {
		t.addBrowser(b, t.matcher(b, now))
	}
	t.addStashes()
	t.countHidden()
	if len(t.rows) == 0 {
		t.cursor = 0
		return false
	}
	if t.cursorRow.label == "" {
		t.start()
		return true
	}
	at := t.index(t.cursorRow.key)
	found := at >= 0
	if tab := t.cursorTab(); !found && tab != nil && slices.Contains(t.shown, tab) {
		at = t.nearest(t.cursorRow.key.Browser, tab)
	}
	if at < 0 {
		at = t.neighbour()
	} else if t.top > 0 && !reveal && found {
		// Rows that come and go above the cursor do not move it on the screen.
		t.top = max(0, t.top+at-t.cursor)
	}
	t.setCursor(at)
	return found
}

// neighbour is where the cursor goes when its row is gone. From a tab it goes
// to a tab if it can, so that the next key does not hit a whole group.
func (t *Tree) neighbour() int {
	at := min(t.cursor, len(t.rows)-1)
	for _, i := range []int{at, at - 1, at + 1, at + 2} {
		if t.cursorRow.key.Kind == TabRow && i >= 0 && i < len(t.rows) && t.rows[i].Kind == TabRow {
			return i
		}
	}
	return at
}

func (t *Tree) addBrowser(b *model.Browser, matches func(*model.Tab) bool) {
	windows := func(visible bool) {
		for _, w := range b.Windows {
			t.addHeading(Row{Kind: WindowRow, Browser: b, Window: w}, visible, func(visible bool) {
				t.addWindow(b, w, matches, visible)
			})
		}
	}
	if len(t.state.Browsers) == 1 {
		windows(true)
		return
	}
	t.addHeading(Row{Kind: BrowserRow, Browser: b}, true, windows)
}

func (t *Tree) addWindow(b *model.Browser, w *model.Window, matches func(*model.Tab) bool, visible bool) {
	for rest := w.Tabs; len(rest) > 0; {
		n := 1
		g := b.Groups[rest[0].GroupID]
		for n < len(rest) && rest[n].GroupID == rest[0].GroupID {
			n++
		}
		add := func(visible bool) {
			for _, tab := range rest[:n] {
				if !matches(tab) {
					continue
				}
				at := int32(len(t.shown))
				t.shown = append(t.shown, tab)
				if visible {
					t.rows = append(t.rows, Row{Kind: TabRow, Browser: b, Window: w, Group: g, Tab: tab, from: at, to: at + 1})
				}
			}
		}
		if g == nil {
			add(visible)
		} else {
			t.addHeading(Row{Kind: GroupRow, Browser: b, Window: w, Group: g}, visible, add)
		}
		rest = rest[n:]
	}
}

// addHeading adds a heading and what is under it, unless no tab is.
func (t *Tree) addHeading(r Row, visible bool, under func(visible bool)) {
	at := len(t.rows)
	r.from = int32(len(t.shown))
	r.Folded = t.folded(&r)
	if visible {
		t.rows = append(t.rows, r)
	}
	under(visible && !r.Folded)
	r.to = int32(len(t.shown))
	if r.to == r.from {
		t.rows = t.rows[:at]
		return
	}
	t.headings = append(t.headings, r)
	if visible {
		t.rows[at] = r
	}
}

// index returns the position of a row, or -1.
func (t *Tree) index(k Key) int {
	for i := range t.rows {
		if r := &t.rows[i]; r.Kind == k.Kind && (k.Kind != TabRow || int(r.Tab.ID) == k.ID) && r.Key() == k {
			return i
		}
	}
	return -1
}

// nearest returns the position of a tab's row, or of the heading folded over it.
func (t *Tree) nearest(browser string, tab *model.Tab) int {
	for _, k := range []Key{
		{browser, TabRow, int(tab.ID)}, {browser, GroupRow, int(tab.GroupID)},
		{browser, WindowRow, int(tab.WindowID)}, {browser, BrowserRow, 0},
	} {
		if at := t.index(k); at >= 0 {
			return at
		}
	}
	return -1
}
