package recovery

import (
	"cmp"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// Missing returns the owed windows that still lack tabs in b. Of the tabs that
// have come back it keeps those that stand as they did, to show where the others
// belong. The rest have been closed or moved since, and are the person's.
func (r Record) Missing(b *model.Browser) layout.Layout {
	l := layoutOf(r.Owed)
	l.Saved = r.Lost
	back := l.Only(func(window, tab int) bool { return l.Windows[window].Tabs[tab].Back })
	open := slices.Concat(back.Match(b).Tabs...)
	keep := make([][]bool, len(l.Windows))
	for i := range l.Windows {
		w := &l.Windows[i]
		lacks := slices.ContainsFunc(w.Tabs, func(t layout.Tab) bool { return !t.Back })
		var last *model.Tab
		for j, saved := range w.Tabs {
			stands := false
			if saved.Back {
				stands = standsAsSaved(b, open[0], last, saved)
				if stands {
					last = open[0]
					followLooks(w, saved, b, last)
				}
				open = open[1:]
			}
			w.Tabs[j].Back = false
			keep[i] = append(keep[i], lacks && (stands || !saved.Back))
		}
	}
	return l.Only(func(window, tab int) bool { return keep[window][tab] })
}

// standsAsSaved reports whether t is open, behind last, and pinned and grouped as saved.
func standsAsSaved(b *model.Browser, t, last *model.Tab, saved layout.Tab) bool {
	if t == nil || t.Pinned != saved.Pinned || (t.GroupID == model.NoGroup) != (saved.Group == layout.NoGroup) {
		return false
	}
	w := b.Window(t.WindowID)
	return last == nil || last.WindowID == w.ID && w.Index(last.ID) < w.Index(t.ID)
}

// followLooks gives a saved window and group the name and look of those that t is in now.
func followLooks(w *layout.Window, saved layout.Tab, b *model.Browser, t *model.Tab) {
	w.Name = cmp.Or(b.Notes.WindowNames[t.WindowID], w.Name)
	if g := b.Groups[t.GroupID]; g != nil {
		w.Groups[saved.Group-1] = layout.Group{ID: saved.Group, Title: g.Title, Color: g.Color, Collapsed: g.Collapsed}
	}
}

// Loss counts what is owed, or is nil if none of it is missing from b.
func (r Record) Loss(b *model.Browser) *model.Loss {
	if len(r.Owed) == 0 {
		return nil
	}
	owed := r.Missing(b)
	missing := owed.TabCount() - matched(owed.Match(b))
	if missing == 0 {
		return nil
	}
	tabs := layout.Layout{Windows: r.Owed}.TabCount()
	return &model.Loss{Tabs: tabs, Back: tabs - missing}
}

// Notice marks the owed tabs that have come back in b by other means than a restore:
// the pinned ones, and those of a window that is mostly there. A page that the
// person merely opens stays owed. It reports whether it marked any.
func (r *Record) Notice(b *model.Browser) bool {
	// The tabs of a restore that was cut off are open, but not yet in their groups.
	return !r.Restoring && r.markBack(b, false)
}

func (r *Record) markBack(b *model.Browser, all bool) (marked bool) {
	if r.settled() {
		return false
	}
	l := layoutOf(r.Owed)
	m := l.Match(b)
	for i, w := range l.Windows {
		inPair := func(t *model.Tab) bool { return t != nil && m.Windows[i] != nil && m.Windows[i].ID == t.WindowID }
		there := 0
		for _, t := range m.Tabs[i] {
			if inPair(t) {
				there++
			}
		}
		for j, t := range m.Tabs[i] {
			if t == nil || w.Tabs[j].Back {
				continue
			}
			if all || w.Type != "" || t.Pinned && w.Tabs[j].Pinned || inPair(t) && 2*there > len(w.Tabs) {
				w.Tabs[j].Back, marked = true, true
			}
		}
	}
	r.Owed = l.Windows
	return marked
}

// settled reports whether every owed tab has come back.
func (r Record) settled() bool {
	return !slices.ContainsFunc(r.Owed, func(w layout.Window) bool {
		return slices.ContainsFunc(w.Tabs, func(t layout.Tab) bool { return !t.Back })
	})
}

// Trim forgets a loss that has all come back, once its restore is unlikely to be undone.
func (r *Record) Trim() {
	if r.settled() && (!r.Restored || r.Visits >= manyVisits) {
		r.Owed, r.Restoring, r.Restored = nil, false, false
	}
}

// Mark says of some owed pages, one tab for each address, whether they have come back.
func (r *Record) Mark(addresses []string, back bool) {
	if len(addresses) == 0 {
		return
	}
	left := map[string]int{}
	for _, address := range addresses {
		left[model.PageKey(address)]++
	}
	r.Owed = layoutOf(r.Owed).Windows
	for _, w := range r.Owed {
		for i, t := range w.Tabs {
			if key := model.PageKey(t.URL); t.Back != back && left[key] > 0 {
				w.Tabs[i].Back = back
				left[key]--
			}
		}
	}
}

// BeginRestore notes that what Present returns is about to be restored.
func (r *Record) BeginRestore() {
	if r.settled() {
		r.Owed, r.Lost = Record{Closed: r.Closed}.own().Windows, r.Open.Saved
		r.Closed, r.Visits = nil, 0
	}
	r.Restoring = true
}

// EndRestore notes that the restore has put in place all that it opened in b.
func (r *Record) EndRestore(b *model.Browser) {
	r.markBack(b, true)
	r.Restoring, r.Restored = false, true
}

// Dismiss gives up what is owed.
func (r *Record) Dismiss() { r.Owed, r.Restoring, r.Restored = nil, false, false }

// Carry returns what the browser forgets when it brings windows back by itself:
// the name of each such window in b, and the last use of each tab.
func Carry(earlier []layout.Window, b *model.Browser) (names map[model.WindowID]string, used map[model.TabID]float64) {
	names, used = map[model.WindowID]string{}, map[model.TabID]float64{}
	l := layoutOf(earlier)
	m := l.Match(b)
	for i, w := range l.Windows {
		live := m.Windows[i]
		for j, t := range m.Tabs[i] {
			if t == nil || live == nil || !w.Tabs[j].Back {
				continue
			}
			if w.Tabs[j].Used > 0 {
				used[t.ID] = w.Tabs[j].Used
			}
			if w.Name != "" && b.Notes.WindowNames[live.ID] == "" {
				names[live.ID] = w.Name
			}
		}
	}
	return names, used
}
