package layout

import (
	"slices"
	"time"
)

// Entry describes a stored layout or backup, for a list.
type Entry struct {
	Name  string    `json:"name"`
	Saved time.Time `json:"saved"`
	Tabs  int       `json:"tabs"`
	// Windows and Versions are known for layouts only.
	Windows  int `json:"windows,omitempty"`
	Versions int `json:"versions,omitempty"`
	// Stashed marks a stash that has not been opened since, and Until is when it will be, or nil.
	Stashed bool       `json:"stashed,omitempty"`
	Until   *time.Time `json:"until,omitempty"`
	// Browser and Run say what a backup is of.
	Browser string `json:"browser,omitempty"`
	Run     string `json:"run,omitempty"`
	// Recovery marks what there is to recover after a crash or a quit.
	Recovery bool `json:"recovery,omitempty"`
	// Notes are clean remarks on that, and FirstRun says that its browser has no earlier run.
	Notes    []string `json:"notes,omitempty"`
	FirstRun bool     `json:"-"`
	// SetAside marks lost tabs that were dismissed, or that a later run replaced.
	SetAside bool `json:"setAside,omitempty"`
	// Problem says why it cannot be opened.
	Problem string `json:"problem,omitempty"`
	Path    string `json:"path"`
	Size    int64  `json:"size"`
}

// keptRuns is how many runs keep their last backup before any other is kept. A copy
// of a profile goes on from a run that may not be the newest.
const keptRuns = 10

// Thin returns those of one browser's backups, newest first, that can go. Older
// ones lie further apart, and all fit in a size unless those that are never let go
// do not: the newest two, of which one may be damaged, the last of the run before,
// and the newest that was set aside.
func Thin(backups []Entry, now time.Time, size int64) (surplus []Entry) {
	kept := map[int]bool{}
	keep := func(i int, always bool) {
		if i >= 0 && i < len(backups) && !kept[i] && (always || backups[i].Size <= size) {
			kept[i] = true
			size -= backups[i].Size
		}
	}
	keep(0, true)
	keep(1, true)
	keep(slices.IndexFunc(backups, func(e Entry) bool { return e.SetAside }), true)
	runs := map[string]bool{}
	for i, e := range backups {
		if !e.SetAside && !runs[e.Run] && len(runs) < keptRuns {
			runs[e.Run] = true
			keep(i, len(runs) <= 2)
		}
	}

	type period struct {
		run   string
		start int64
	}
	periodOf := func(e Entry) period {
		span := spacing(now.Sub(e.Saved))
		if span > time.Hour {
			return period{"", e.Saved.Truncate(span).Unix()}
		}
		return period{e.Run, e.Saved.Truncate(span).Unix()}
	}
	fullest := map[period]int{}
	for i, e := range backups {
		if best, ok := fullest[periodOf(e)]; !ok || e.Tabs > backups[best].Tabs {
			fullest[periodOf(e)] = i
		}
	}
	for i, e := range backups {
		if fullest[periodOf(e)] == i {
			keep(i, false)
		}
		if !kept[i] {
			surplus = append(surplus, e)
		}
	}
	return surplus
}

// spacing is how far apart backups of an age are kept.
func spacing(age time.Duration) time.Duration {
	const day = 24 * time.Hour
	switch {
	case age < 10*time.Minute:
		return time.Minute
	case age < 2*time.Hour:
		return 10 * time.Minute
	case age < 2*day:
		return time.Hour
	case age < 30*day:
		return day
	}
	return 7 * day
}
