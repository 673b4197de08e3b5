package layout

import (
	"cmp"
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
	// Browser and Run say what a backup is of.
	Browser string `json:"browser,omitempty"`
	Run     string `json:"run,omitempty"`
	// Recovery marks the backup to go back to after a crash or a quit.
	Recovery bool `json:"recovery,omitempty"`
	// Problem says why it cannot be opened.
	Problem string `json:"problem,omitempty"`
	Path    string `json:"path"`
	Size    int64  `json:"size"`
}

const (
	// windingDown is how long before a run's end its windows may have been
	// closing one by one.
	windingDown = 10 * time.Minute
	// FewTabs is as many as a browser shows when it starts afresh.
	FewTabs = 3
)

// Recovery picks from one browser's backups, newest first, the last full copy
// from before its present run, or from that run if it has just lost half its
// tabs or is the only one. It passes over runs
// in which the browser only started and ended again. It returns -1 for none.
func Recovery(backups []Entry, present string) int {
	best := -1
	for i, last := range backups {
		if i > 0 && backups[i-1].Run == last.Run {
			continue
		}
		full := i
		for j := i; j < len(backups) && backups[j].Run == last.Run && last.Saved.Sub(backups[j].Saved) <= windingDown; j++ {
			if backups[j].Tabs > backups[full].Tabs {
				full = j
			}
		}
		if (last.Run != present || backups[full].Tabs >= 2*last.Tabs) && backups[full].Tabs > FewTabs {
			return full
		}
		if best < 0 || backups[full].Tabs > backups[best].Tabs {
			best = full
		}
	}
	return best
}

// Thin returns those of one browser's backups, newest first, that can go. Older
// ones lie further apart, and all fit in a size unless the three that are never
// let go do not: the newest, the Recovery, and the newest with at least half the
// tabs of the largest.
func Thin(backups []Entry, now time.Time, size int64) (surplus []Entry) {
	if len(backups) == 0 {
		return nil
	}
	most := slices.MaxFunc(backups, func(x, y Entry) int { return cmp.Compare(x.Tabs, y.Tabs) }).Tabs
	sacred := map[int]bool{
		0: true, Recovery(backups, backups[0].Run): true,
		slices.IndexFunc(backups, func(e Entry) bool { return 2*e.Tabs >= most }): true,
	}
	for i := range sacred {
		size -= backups[i].Size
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
		if kept, ok := fullest[periodOf(e)]; !ok || e.Tabs > backups[kept].Tabs {
			fullest[periodOf(e)] = i
		}
	}
	for i, e := range backups {
		if sacred[i] {
			continue
		}
		if fullest[periodOf(e)] == i {
			if size -= e.Size; size >= 0 {
				continue
			}
		}
		surplus = append(surplus, e)
	}
	return surplus
}

// spacing is how far apart backups of an age are kept.
func spacing(age time.Duration) time.Duration {
	const day = 24 * time.Hour
	switch {
	case age < windingDown:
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
