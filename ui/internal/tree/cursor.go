package tree

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// rowInfo is what is remembered of the cursor's row, to find it again after a rebuild.
type rowInfo struct {
	key    Key
	label  string
	window model.WindowID
	group  model.GroupID
}

// LostTarget records that the cursor's row, or every marked tab, disappeared. The next key
// was probably meant for that, and must not hit whatever took its place.
type LostTarget struct {
	What string
	// Closed is the cursor's tab, if that was closed.
	Closed model.TabID
	// Reported says that a key has been refused because of it.
	Reported bool
	at       time.Time
}

// reactionTime is how long a person may take to notice a lost target.
const reactionTime = 2 * time.Second

// LostTarget returns what disappeared within the last reactionTime, or nil.
func (t *Tree) LostTarget() *LostTarget {
	if t.lost != nil && time.Since(t.lost.at) > reactionTime {
		t.lost = nil
	}
	return t.lost
}

// MarkReported records that a key was refused, and starts the reactionTime again.
func (s *LostTarget) MarkReported() {
	s.at = time.Now()
	s.Reported = true
}

// ClearLostTarget is called when the person knows where the cursor is again.
func (t *Tree) ClearLostTarget() { t.lost = nil }

func (t *Tree) setCursor(at int) {
	t.cursor = max(0, min(at, len(t.rows)-1))
	if r := t.Row(); r != nil {
		t.cursorRow = rowInfo{key: r.Key(), label: r.Label()}
		if r.Tab != nil {
			t.cursorRow.window = r.Tab.WindowID
			t.cursorRow.group = r.Tab.GroupID
		}
	}
}

func (t *Tree) moveTo(at int) {
	t.moves++
	t.setCursor(at)
	t.ClearLostTarget()
}

// start puts the cursor on the active tab of the current window.
func (t *Tree) start() {
	t.setCursor(slices.IndexFunc(t.rows, func(r Row) bool {
		return r.Kind == TabRow && r.Tab.Active && r.Window == r.Browser.CurrentWindow()
	}))
}

// Step moves the cursor down by n rows, or up, as far as there are any.
func (t *Tree) Step(n int) { t.moveTo(t.cursor + n) }

// Height is how many rows fit on the screen.
func (t *Tree) Height() int { return t.height }

// StepHeading moves the cursor to the next heading (1) or the previous (-1).
func (t *Tree) StepHeading(direction int) {
	for i := t.cursor + direction; i >= 0 && i < len(t.rows); i += direction {
		if t.rows[i].Kind != TabRow {
			t.moveTo(i)
			return
		}
	}
}

// FirstTab puts the cursor on the first tab that is shown.
func (t *Tree) FirstTab() {
	t.top = 0
	t.moveTo(slices.IndexFunc(t.rows, func(r Row) bool { return r.Kind == TabRow }))
}

// GoTo puts the cursor on a row, unfolding what hides a tab. It reports
// whether there is such a row.
func (t *Tree) GoTo(k Key) bool {
	if b := t.state.Browser(k.Browser); b != nil && k.Kind == TabRow {
		if tab := b.Tab(model.TabID(k.ID)); tab != nil {
			k.ID = int(tab.ID)
			if t.index(k) < 0 && slices.Contains(t.shown, tab) {
				t.reveal(b, tab)
				t.rebuild(false)
			}
		}
	}
	at := t.index(k)
	if at >= 0 {
		t.moveTo(at)
	}
	return at >= 0
}

// GoToNumber puts the cursor on the nth tab that is shown, counting from 1.
func (t *Tree) GoToNumber(n int) {
	for _, part := range t.Shown() {
		t.GoToTab(part.Browser.ID, part.Tabs[min(n, len(part.Tabs))-1].ID)
		n -= len(part.Tabs)
		if n <= 0 {
			return
		}
	}
}

// Bookmark notes the tabs from the cursor's on, before a change. If that takes the cursor's row
// out of the tree, the function that it returns puts the cursor on the next of them that is left.
func (t *Tree) Bookmark() (settle func()) {
	r := t.Row()
	if r == nil || r.Kind != TabRow {
		return func() {}
	}
	key, moves := r.Key(), t.moves
	browser, ahead := r.Browser.ID, model.IDs(t.shown[r.from:])
	return func() {
		b := t.state.Browser(browser)
		if b == nil || t.moves != moves {
			return
		}
		left := plan.SetOf(model.IDs(t.shown))
		if left[b.Follow(model.TabID(key.ID))] {
			return
		}
		for _, tab := range b.Lookup(ahead) {
			if left[tab.ID] {
				t.setCursor(t.nearest(browser, tab))
				return
			}
		}
		// With none ahead, it is the last one before.
		for at := len(t.rows) - 1; at >= 0; at-- {
			if t.rows[at].Kind == TabRow {
				t.setCursor(at)
				return
			}
		}
	}
}

// GoToTab puts the cursor on a tab, giving up a filter that hides it.
func (t *Tree) GoToTab(browser string, tab model.TabID) {
	if key := (Key{Browser: browser, Kind: TabRow, ID: int(tab)}); !t.GoTo(key) {
		_ = t.SetFilter("") // No text is a good query.
		t.GoTo(key)
	}
}

// Click puts the cursor on the row drawn at a line of the pane, counted from
// its first row. It reports whether there is one.
func (t *Tree) Click(line int) bool {
	ok := line >= 0 && line < t.height && t.top+line < len(t.rows)
	if ok {
		t.moveTo(t.top + line)
	}
	return ok
}

// Scroll moves the view by n rows, and the cursor only to keep it in view.
func (t *Tree) Scroll(n int) {
	top := max(0, min(t.top+n, len(t.rows)-t.height))
	if top == t.top {
		t.Step(n)
		return
	}
	t.top = top
	t.moveTo(max(top+t.margin(), min(t.cursor, top+t.height-1-t.margin())))
}

// margin is how many rows stay in view beyond the cursor.
func (t *Tree) margin() int { return min(2, (t.height-1)/2) }

// scrollTo keeps one of total lines in view, in the middle after a long jump.
func (t *Tree) scrollTo(line, total int) {
	if line < t.top-t.height/2 || line >= t.top+t.height+t.height/2 {
		t.top = line - t.height/2
	}
	t.top = max(line+t.margin()+1-t.height, min(t.top, line-t.margin()))
	t.top = max(0, min(t.top, total-t.height))
}
