package plan

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

func pageHash(address string) uint32 { return crc32.ChecksumIEEE([]byte(address)) }

func (c *Change) noteLandmarks(b *model.Browser) {
	if len(c.Closed)+len(c.Opened) == 0 {
		return
	}
	for t := range b.Tabs() {
		c.Newest = max(c.Newest, t.ID)
	}
	c.Landmarks = map[model.TabID]uint32{}
	for _, s := range c.After.Strips {
		for _, slot := range s.Slots {
			if t := b.Tab(slot.Tab); t != nil && !model.Blank(t.Page().URL) {
				c.Landmarks[t.ID] = pageHash(t.Page().URL)
			}
		}
	}
}

// Locate finds in b, by their pages, the windows, groups and tabs of a change
// from an earlier run. The change's ids must have been renamed with EndedRun.
func (c Change) Locate(b *model.Browser) IDs {
	type match struct {
		saved *Strip
		live  *model.Window
		tabs  map[model.TabID]*model.Tab
	}
	var matches []match
	for _, s := range c.stripsToLocate() {
		for _, w := range b.Windows {
			tabs := c.tabsIn(s, w)
			named := s.Name != "" && s.Name == b.Notes.WindowNames[w.ID]
			// One page in common does not make two windows the same, but half of either does.
			alike := len(tabs) > 0 && 2*len(tabs) >= min(len(s.Slots), len(w.Tabs))
			if !w.Incognito && (named || alike) {
				matches = append(matches, match{s, w, tabs})
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return len(y.tabs) - len(x.tabs) })
	ids := NewIDs()
	taken := map[model.WindowID]bool{}
	for _, m := range matches {
		if taken[m.saved.Window] || taken[m.live.ID] {
			continue
		}
		taken[m.saved.Window] = true
		taken[m.live.ID] = true
		ids.Windows[m.saved.Window] = m.live.ID
		for _, slot := range m.saved.Slots {
			t := m.tabs[slot.Tab]
			if t == nil {
				continue
			}
			ids.Tabs[slot.Tab] = t.ID
			if slot.Group != model.NoGroup && t.GroupID != model.NoGroup {
				ids.Groups[slot.Group] = t.GroupID
			}
		}
	}
	return ids
}

// stripsToLocate returns each window with the tabs that it was left with, and
// then its closed ones: of two copies of a page, the one that stayed comes first.
func (c Change) stripsToLocate() []*Strip {
	all := c.After.Clone()
	for _, before := range c.Before.Strips {
		s := all.Strip(before.Window)
		if s == nil {
			s = &Strip{Window: before.Window, Name: before.Name}
			all.Strips = append(all.Strips, s)
		}
		for _, slot := range before.Slots {
			if _, closed := c.Closed[slot.Tab]; closed {
				s.Slots = append(s.Slots, slot)
			}
		}
	}
	return all.Strips
}

// tabsIn pairs a strip's tabs with those of a window that show the same pages.
func (c Change) tabsIn(s *Strip, w *model.Window) map[model.TabID]*model.Tab {
	open := map[uint32][]*model.Tab{}
	for _, t := range w.Tabs {
		if address := t.Page().URL; !model.Blank(address) {
			open[pageHash(address)] = append(open[pageHash(address)], t)
		}
	}
	found := map[model.TabID]*model.Tab{}
	for _, slot := range s.Slots {
		hash, known := c.Landmarks[slot.Tab]
		if !known {
			hash = pageHash(cmp.Or(c.Closed[slot.Tab].URL, c.Opened[slot.Tab].URL))
		}
		if tabs := open[hash]; len(tabs) > 0 {
			found[slot.Tab] = tabs[0]
			open[hash] = tabs[1:]
		}
	}
	return found
}

// Reopened finds the closed tabs that the person has since brought back themselves:
// newer tabs of the same window that show the same pages. Remade has the ids of what
// tabtiller has made anew in the change's run, which must be b's.
func (c Change) Reopened(b *model.Browser, remade IDs) IDs {
	found := NewIDs()
	if c.Newest == 0 || len(c.Closed) == 0 {
		return found
	}
	current := remade.In(b)
	// These are older tabs under new ids.
	accounted := Set{}
	for _, id := range slices.Concat(slices.Collect(maps.Values(remade.Tabs)), slices.Collect(maps.Keys(c.Landmarks))) {
		accounted[current.Tab(id)] = true
	}
	for _, s := range c.Before.Strips {
		w := b.Window(current.Window(s.Window))
		if w == nil {
			continue
		}
		newer := map[string][]model.TabID{}
		for _, t := range w.Tabs {
			if t.ID > c.Newest && !accounted[t.ID] && !t.Asleep() && !model.Blank(t.Page().URL) {
				newer[t.Page().URL] = append(newer[t.Page().URL], t.ID)
			}
		}
		for _, slot := range s.Slots {
			address := c.Closed[slot.Tab].URL
			if ids := newer[address]; len(ids) > 0 && b.Tab(current.Tab(slot.Tab)) == nil {
				found.Tabs[slot.Tab] = ids[0]
				newer[address] = ids[1:]
			}
		}
	}
	return found
}
