// Package recovery works out what to bring back after a crash or a quit, from
// what happened. That is the last state, the windows that were closed on the way
// out, and what an earlier loss still owes. It touches no file and no browser.
package recovery

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// Record is what is known of one run of a browser. Its methods never edit a slice
// in place, so a copy can be read while the original goes on.
type Record struct {
	// Open is the last state.
	Open layout.Layout `json:"-"`
	// Closed are the windows that were closed since the person last did any work.
	Closed []layout.Window `json:"closed,omitempty"`
	// Owed are the windows of the earlier loss, and Lost is when it happened.
	Owed []layout.Window `json:"owed,omitempty"`
	Lost time.Time       `json:"lost,omitzero"`
	// Visits counts the pages that the person has gone to since.
	Visits int `json:"visits,omitempty"`
	// Restoring says that a restore of Owed began and did not end, and Restored that one did.
	Restoring bool `json:"restoring,omitempty"`
	Restored  bool `json:"restored,omitempty"`
	// First says that no earlier run is known.
	First bool `json:"first,omitempty"`
	// Notes are clean remarks for whoever recovers, such as where another candidate is.
	Notes []string `json:"notes,omitempty"`
	// Damage is such a remark if a later record of the run could not be read.
	Damage string `json:"-"`
}

// A later run has clearly replaced a loss when it ends with two thirds as many tabs
// of its own, within these bounds, or when the person has visited manyVisits pages.
const (
	fewTabs    = 4
	manyTabs   = 20
	manyVisits = 100
)

// CloseWindows notes windows that are closing with their tabs.
func (r *Record) CloseWindows(windows []layout.Window) {
	for _, w := range windows {
		if !r.Closing(w.ID) {
			r.Closed = append(slices.Clip(r.Closed), w)
		}
	}
}

// Closing reports whether a window is among the Closed.
func (r Record) Closing(id model.WindowID) bool {
	return slices.ContainsFunc(r.Closed, func(w layout.Window) bool { return w.ID == id })
}

// Work notes that the person has opened, visited or arranged something. The
// windows that they closed before were then not closed on the way out.
func (r *Record) Work() { r.Closed = nil }

// Next returns the record that follows the end of the run, or of its last window.
// If the run has replaced the loss before it, that is returned too.
func (r Record) Next() (next Record, replaced layout.Layout) {
	next, replaced = r.next()
	if r.Damage != "" {
		next.Notes = append(slices.Clip(next.Notes), r.Damage)
	}
	return next, replaced
}

func (r Record) next() (next Record, replaced layout.Layout) {
	own := r.own()
	b := own.Browser()
	owed := r.Missing(b)
	next = Record{Owed: own.Windows, Lost: r.Open.Saved}
	if len(own.Windows) == 0 {
		next.First, next.Notes = r.First, r.Notes
	}
	if len(owed.Windows) == 0 {
		return next, layout.Layout{}
	}
	m := owed.Match(b)
	missing := owed.TabCount() - matched(m)
	fresh := own.TabCount() - matched(layoutOf(r.Owed).Match(b))
	if missing > 0 && (r.Visits >= manyVisits || fresh >= min(manyTabs, max(fewTabs, (2*missing+2)/3))) {
		return next, owed
	}
	if missing == 0 && !r.Restoring {
		return next, layout.Layout{}
	}
	next = Record{Owed: merge(owed, own, m).Windows, Lost: r.Lost, Visits: r.Visits, Restoring: r.Restoring, Notes: r.Notes}
	return next, layout.Layout{}
}

// Tabs returns all that the run had at its end.
func (r Record) Tabs() layout.Layout {
	l := r.own()
	l.Saved = r.Open.Saved
	return l
}

// Filter returns the record with each of its layouts passed through a filter.
func (r Record) Filter(filter func(layout.Layout) layout.Layout) Record {
	r.Closed = filter(layout.Layout{Windows: r.Closed, Saved: r.Open.Saved}).Windows
	r.Owed = filter(layout.Layout{Windows: r.Owed, Saved: r.Lost}).Windows
	r.Open = filter(r.Open)
	return r
}

// own returns the run's windows, open or closed on the way out, in their order.
func (r Record) own() layout.Layout {
	windows := slices.Concat(r.Closed, r.Open.Windows)
	slices.SortStableFunc(windows, func(x, y layout.Window) int { return cmp.Compare(x.ID, y.ID) })
	// A window that was cut off as it closed is in both.
	windows = slices.CompactFunc(windows, func(x, y layout.Window) bool { return x.ID != 0 && x.ID == y.ID })
	l := withoutBlanks(windows)
	for _, w := range l.Windows {
		for i, t := range w.Tabs {
			w.Tabs[i].Used = cmp.Or(t.Used, max(0, float64(r.Open.Saved.UnixMilli())))
		}
	}
	return l
}

func layoutOf(windows []layout.Window) layout.Layout {
	return layout.Layout{Windows: windows}.Normalized()
}

func withoutBlanks(windows []layout.Window) layout.Layout {
	l := layoutOf(windows)
	for i := range l.Windows {
		l.Windows[i].ID = 0
	}
	return l.Only(func(window, tab int) bool { return !model.Blank(l.Windows[window].Tabs[tab].URL) })
}

func matched(m layout.Matching) (n int) {
	for _, tabs := range m.Tabs {
		for _, t := range tabs {
			if t != nil {
				n++
			}
		}
	}
	return n
}

// merge returns the owed windows, each with the other tabs of the window that it
// has become, and then the run's other windows. M is owed's match in own.
func merge(owed, own layout.Layout, m layout.Matching) layout.Layout {
	b, taken := own.Browser(), map[model.TabID]bool{}
	for i, tabs := range m.Tabs {
		for j, t := range tabs {
			if t != nil {
				taken[t.ID] = true
				owed.Windows[i].Tabs[j].Used = t.LastAccessed
			}
		}
	}
	rest := func(in func(*model.Window) bool) []layout.Window {
		return own.Only(func(window, tab int) bool {
			return in(b.Windows[window]) && !taken[b.Windows[window].Tabs[tab].ID]
		}).Windows
	}
	paired := map[model.WindowID]bool{}
	for i, live := range m.Windows {
		if live == nil {
			continue
		}
		paired[live.ID] = true
		for _, others := range rest(func(w *model.Window) bool { return w.ID == live.ID }) {
			owed.Windows[i] = owed.Windows[i].Append(others)
		}
	}
	owed.Windows = append(owed.Windows, rest(func(w *model.Window) bool { return !paired[w.ID] })...)
	return owed
}

// Last returns what to recover of a run that has ended, and reports whether that
// leaves out a loss that the run has replaced.
func (r Record) Last() (l layout.Layout, replaced bool) {
	next, earlier := r.Next()
	l = layoutOf(next.Owed)
	l.Saved = next.Lost
	return l, len(earlier.Windows) > 0
}

// Present returns what to recover while the run goes on: what is owed or, failing
// that, the windows that have just been closed.
func (r Record) Present() layout.Layout {
	if owed := r.Missing(r.Open.Browser()); len(owed.Windows) > 0 {
		return owed
	}
	r.Owed = nil
	r.BeginRestore()
	return r.Missing(r.Open.Browser())
}
