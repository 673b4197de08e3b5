package model

import (
	"cmp"
	"slices"
)

// Duplicates returns those of tabs that can be closed with no page lost, each
// with the copy that stays. Pinned, active, playing, edited and owned copies
// stay, and so does one copy in each group; failing those, the one used last.
func (b *Browser) Duplicates(tabs []*Tab) map[TabID]*Tab {
	surplus, _ := b.Copies(tabs)
	return surplus
}

// Copies returns the Duplicates, and the further copies that stay only because of
// their Protection.
func (b *Browser) Copies(tabs []*Tab) (surplus map[TabID]*Tab, protectedCopies []*Tab) {
	type page struct {
		url       string
		incognito bool
	}
	copies := make(map[page][]*Tab, len(tabs))
	for _, t := range tabs {
		// A tab on its way to another page is no copy of the one it is leaving,
		// and reopened tabs that all landed on a login page are no copies of it.
		if t.URL != "" && t.PendingURL == "" && !t.Redirected() {
			p := page{Canonical(Unwrap(t.URL)), t.Incognito}
			copies[p] = append(copies[p], t)
		}
	}
	const loose, grouped, protected = 0, 1, 2
	priority := func(t *Tab) int {
		if _, owned := b.Notes.Claims[t.ID]; owned || t.Shown() || t.Protection() != 0 {
			return protected
		}
		if t.GroupID != NoGroup {
			return grouped
		}
		return loose
	}
	surplus = map[TabID]*Tab{}
	for _, same := range copies {
		if len(same) == 1 {
			continue
		}
		slices.SortStableFunc(same, func(x, y *Tab) int {
			return cmp.Or(priority(y)-priority(x), cmp.Compare(y.LastAccessed, x.LastAccessed))
		})
		kept := map[GroupID]*Tab{NoGroup: same[0], same[0].GroupID: same[0]}
		for _, t := range same[1:] {
			if original := kept[t.GroupID]; original == nil {
				kept[t.GroupID] = t
			} else if priority(t) != protected {
				surplus[t.ID] = original
			} else if t.Protection() != 0 {
				protectedCopies = append(protectedCopies, t)
			}
		}
	}
	slices.SortFunc(protectedCopies, func(x, y *Tab) int { return cmp.Compare(x.ID, y.ID) })
	return surplus, protectedCopies
}

// LastUse is a number that grows with how recently a tab was used. The tab in
// front of the person is in use now, whenever it was brought there.
func (b *Browser) LastUse(t *Tab) float64 {
	if b.InFront(t) {
		return 1 << 62
	}
	return t.LastAccessed
}

// InFront reports whether a tab is the one in front of the person.
func (b *Browser) InFront(t *Tab) bool { return t.Active && t.WindowID == b.LastFocused }

// LastShown is LastUse, but 0 for a tab that was opened in the background and never looked at.
func (b *Browser) LastShown(t *Tab) float64 {
	if t.Opened > 0 && t.LastAccessed <= t.Opened && t.Opened-t.LastAccessed < 1000 && !t.Active {
		return 0
	}
	return b.LastUse(t)
}

// ByRecency orders tabs with the most recently used first.
func (b *Browser) ByRecency(x, y *Tab) int { return cmp.Compare(b.LastUse(y), b.LastUse(x)) }
