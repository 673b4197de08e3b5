package layout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Matching pairs a layout with what is open.
type Matching struct {
	// Windows has, for each saved window, the open one that it is; or nil.
	Windows []*model.Window
	// Tabs has, for each saved tab by window, the open one that shows its page; or nil.
	Tabs [][]*model.Tab
}

// Match finds which of the layout's tabs and windows are open in b. Each open
// tab stands for one saved tab at most. Tabs that are incognito or held by a
// session are not the layout's to take. A restored tab that was redirected stands
// for the page that it was restored for, as well as the one that it shows.
func (l Layout) Match(b *model.Browser) Matching {
	open := map[string][]*model.Tab{}
	mayTake := l.mayTake(b)
	for t := range b.Tabs() {
		if _, held := b.Notes.Claims[t.ID]; !Savable(t) || held || !mayTake(t) {
			continue
		}
		key := model.PageKey(t.Address())
		open[key] = append(open[key], t)
		if t.Redirected() {
			key = model.PageKey(t.Restored.URL)
			open[key] = append(open[key], t)
		}
	}
	keys := make([][]string, len(l.Windows))
	m := Matching{Windows: make([]*model.Window, len(l.Windows)), Tabs: make([][]*model.Tab, len(l.Windows))}
	for i, w := range l.Windows {
		m.Tabs[i] = make([]*model.Tab, len(w.Tabs))
		for _, t := range w.Tabs {
			keys[i] = append(keys[i], model.PageKey(t.URL))
		}
	}
	m.pairWindows(l, b, keys, open)
	taken := map[*model.Tab]bool{}
	take := func(accept func(window int, t *model.Tab) bool) {
		for i := range keys {
			for j, key := range keys[i] {
				if m.Tabs[i][j] != nil {
					continue
				}
				at := slices.IndexFunc(open[key], func(t *model.Tab) bool { return !taken[t] && accept(i, t) })
				if at >= 0 {
					taken[open[key][at]] = true
					m.Tabs[i][j] = open[key][at]
					open[key] = slices.Delete(open[key], at, at+1)
				}
			}
		}
	}
	take(func(i int, t *model.Tab) bool { return m.Windows[i] != nil && m.Windows[i].ID == t.WindowID })
	take(func(_ int, t *model.Tab) bool { return l.Stash == nil || !t.Pinned })
	return m
}

// mayTake returns a test for the open tabs that can stand for the layout's. A stash is one
// project among others, and takes no tab from another group or named window, nor a pin.
func (l Layout) mayTake(b *model.Browser) func(*model.Tab) bool {
	if l.Stash == nil {
		return func(*model.Tab) bool { return true }
	}
	groups, windows, pins := map[string]bool{}, map[string]bool{"": true}, map[string]bool{}
	for _, w := range l.Windows {
		windows[w.Name] = true
		for _, g := range w.Groups {
			groups[g.Title] = true
		}
		for _, t := range w.Tabs {
			if t.Pinned {
				pins[model.PageKey(t.URL)] = true
			}
		}
	}
	return func(t *model.Tab) bool {
		if g := b.Groups[t.GroupID]; g != nil {
			return groups[g.Title]
		}
		return windows[b.Notes.WindowNames[t.WindowID]] && (!t.Pinned || pins[model.PageKey(t.Page().URL)])
	}
}

// pairWindows pairs the windows that are most alike first. One page in common
// does not make two windows the same: half of either does, or the same name.
func (m Matching) pairWindows(l Layout, b *model.Browser, keys [][]string, open map[string][]*model.Tab) {
	type pair struct {
		saved int
		live  *model.Window
		score float64
	}
	var pairs []pair
	for i, saved := range l.Windows {
		copies := map[string]int{}
		shared := map[model.WindowID]int{}
		for _, key := range keys[i] {
			copies[key]++
		}
		for key, wanted := range copies {
			taken := map[model.WindowID]int{}
			for _, t := range open[key] {
				taken[t.WindowID]++
				if taken[t.WindowID] <= wanted {
					shared[t.WindowID]++
				}
			}
		}
		for _, w := range b.Windows {
			n := shared[w.ID]
			score := float64(n) / float64(len(saved.Tabs)+len(w.Tabs))
			named := saved.Name != "" && saved.Name == b.Notes.WindowNames[w.ID]
			if named {
				score++
			}
			if w.Normal() && !w.Incognito && (named || n > 0 && (saved.Part || 2*n >= min(len(saved.Tabs), len(w.Tabs)))) {
				pairs = append(pairs, pair{i, w, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.score, x.score) })
	for _, p := range pairs {
		if m.Windows[p.saved] == nil && !slices.Contains(m.Windows, p.live) {
			m.Windows[p.saved] = p.live
		}
	}
	for i, saved := range l.Windows {
		if g := saved.SoleGroup(); m.Windows[i] == nil && saved.Part && g != nil && g.Title != "" {
			m.Windows[i] = windowOfGroup(b, g.Title)
		}
		if w := b.CurrentWindow(); m.Windows[i] == nil && saved.Part && w != nil && !w.Incognito {
			m.Windows[i] = w
		}
	}
}

// windowOfGroup returns the first window, not incognito, that has a group with a title, or nil.
func windowOfGroup(b *model.Browser, title string) *model.Window {
	for _, g := range b.OrderedGroups() {
		if w := b.Window(g.WindowID); g.Title == title && !w.Incognito && !b.Notes.Awaits(g.ID) {
			return w
		}
	}
	return nil
}

// Standing says how a saved tab compares with what is open.
type Standing string

// The standings.
const (
	Open    Standing = "open"
	Moved   Standing = "moved" // open, but in another window or group, or pinned otherwise
	Missing Standing = "missing"
)

// Difference is how a layout differs from what is open.
type Difference struct {
	// Tabs has the standing of each saved tab, window after window.
	Tabs []Standing
	// Others are the open tabs that the layout does not have.
	Others []*model.Tab
}

// Compare says how the layout differs from b.
func (l Layout) Compare(b *model.Browser) (d Difference) {
	m := l.Match(b)
	matched := map[*model.Tab]bool{}
	for i, w := range l.Windows {
		at := 0
		for saved, tabs := range w.Runs() {
			for _, tab := range tabs {
				t := m.Tabs[i][at]
				standing := Missing
				at++
				if t != nil {
					matched[t] = true
					standing = Moved
					g := b.Groups[t.GroupID]
					sameGroup := g == nil && saved.ID == NoGroup ||
						g != nil && saved.ID != NoGroup && g.Title == saved.Title
					sameWindow := m.Windows[i] != nil && m.Windows[i].ID == t.WindowID
					if !b.Window(t.WindowID).Normal() || sameGroup && sameWindow && t.Pinned == tab.Pinned {
						standing = Open
					}
				}
				d.Tabs = append(d.Tabs, standing)
			}
		}
	}
	for t := range b.Tabs() {
		if !matched[t] && Savable(t) {
			d.Others = append(d.Others, t)
		}
	}
	return d
}

// Summary says the difference in a few words.
func (d Difference) Summary() string {
	count := map[Standing]int{}
	for _, standing := range d.Tabs {
		count[standing]++
	}
	return fmt.Sprintf("%d open, %d moved, %d missing; %s open besides",
		count[Open], count[Moved], count[Missing], model.Count(len(d.Others), "other tab"))
}
