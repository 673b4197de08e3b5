package plan

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Change records what a plan did to one browser: enough to reverse it.
// Reversing is a change like any other, so redo is the undo of an undo.
type Change struct {
	Before Arrangement          `json:"before"`
	After  Arrangement          `json:"after"`
	Closed map[model.TabID]Page `json:"closed,omitempty"`
	Opened map[model.TabID]Page `json:"opened,omitempty"`
	Slept  []model.TabID        `json:"slept,omitempty"`
	Woke   []model.TabID        `json:"woke,omitempty"`
	// Landmarks has a hash of the page of each tab around the closed and opened
	// ones. Locate finds their window by it once the browser has restarted.
	Landmarks map[model.TabID]uint32 `json:"landmarks,omitempty"`
	// Newest is the highest tab id when the tabs were closed. Chrome's ids only grow, so
	// Reopened can tell by it which tabs have come since.
	Newest model.TabID `json:"newest,omitempty"`
}

// PageOf returns what it takes to bring a tab back once it is closed.
func PageOf(t *model.Tab) Page {
	page := t.Page()
	return Page{URL: page.URL, Title: page.Title, Used: t.LastAccessed, Asleep: t.Asleep(), Closed: true}
}

// Record returns the change that a Complete wish will make to b, which is in
// the arrangement now.
func Record(b *model.Browser, now Arrangement, want Wish) Change {
	c := Change{Closed: map[model.TabID]Page{}, Opened: map[model.TabID]Page{}, Slept: want.Sleep}
	maps.Copy(c.Opened, want.Open)
	if len(want.Reused) > 0 {
		maps.Copy(c.Opened, want.Reused)
		now = now.Clone()
		now.Take(SetOf(slices.Collect(maps.Keys(want.Reused))))
		now.Legalize()
	}
	for _, id := range want.Close {
		if t := b.Tab(id); t != nil {
			c.Closed[id] = PageOf(t)
		}
		delete(c.Opened, id)
	}
	for _, id := range want.Reload {
		if t := b.Tab(id); t != nil && t.Asleep() {
			c.Woke = append(c.Woke, id)
		}
	}
	after := want.Clone()
	after.Take(SetOf(want.Close))
	after.Legalize()
	c.Before, c.After = Differing(now, after)
	c.Before = c.Before.Clone()
	for _, s := range c.Before.Strips {
		if other := c.After.Strip(s.Window); other != nil {
			trimEnds(s, other)
		}
	}
	c.trimLooks()
	c.noteLandmarks(b)
	return c
}

// landmarks is how many unchanged tabs a record keeps on each side of a change,
// to find its place again even if some of them have gone.
const landmarks = 25

// trimEnds drops the slots that two strips share at each end, apart from the landmarks.
func trimEnds(a, b *Strip) {
	shorter := min(len(a.Slots), len(b.Slots))
	head := 0
	tail := 0
	for head < shorter && a.Slots[head] == b.Slots[head] {
		head++
	}
	for head+tail < shorter && a.Slots[len(a.Slots)-1-tail] == b.Slots[len(b.Slots)-1-tail] {
		tail++
	}
	head, tail = max(0, head-landmarks), max(0, tail-landmarks)
	a.Slots = slices.Clone(a.Slots[head : len(a.Slots)-tail])
	b.Slots = slices.Clone(b.Slots[head : len(b.Slots)-tail])
}

// trimLooks forgets the groups that the change has nothing to do with.
func (c *Change) trimLooks() {
	involved := map[model.GroupID]bool{}
	for id, look := range c.Before.Looks {
		involved[id] = look != c.After.Looks[id]
	}
	for _, s := range slices.Concat(c.Before.Strips, c.After.Strips) {
		for _, block := range Blocks(s.Slots) {
			involved[block[0].Group] = true
		}
	}
	for _, a := range []*Arrangement{&c.Before, &c.After} {
		a.Looks = maps.Clone(a.Looks)
		maps.DeleteFunc(a.Looks, func(id model.GroupID, _ model.Look) bool { return !involved[id] })
	}
}

// Empty reports whether there is nothing to reverse. Showing a tab is not a change.
func (c Change) Empty() bool {
	return len(c.Slept)+len(c.Woke) == 0 && maps.Equal(c.Before.Looks, c.After.Looks) &&
		slices.EqualFunc(c.Before.Strips, c.After.Strips, func(x, y *Strip) bool {
			return x.Window == y.Window && x.Name == y.Name && slices.Equal(x.Slots, y.Slots)
		})
}

// Public returns the change without anything from an incognito window of b, and
// whether that is all of it.
func (c Change) Public(b *model.Browser) (public Change, whole bool) {
	incognito := Set{}
	for _, s := range slices.Concat(c.Before.Strips, c.After.Strips) {
		for _, slot := range s.Slots {
			if s.Incognito {
				incognito[slot.Tab] = true
			}
		}
	}
	hidden := func(id model.TabID) bool {
		t := b.Tab(id)
		return incognito[id] || t != nil && t.Incognito
	}
	whole = len(incognito) == 0 && !slices.ContainsFunc(slices.Concat(c.Slept, c.Woke), hidden)
	public = Renaming{same[model.TabID], same[model.GroupID], same[model.WindowID]}.Change(c)
	for _, a := range []*Arrangement{&public.Before, &public.After} {
		open := map[model.GroupID]bool{}
		a.Strips = slices.DeleteFunc(a.Strips, func(s *Strip) bool { return s.Incognito })
		for _, s := range a.Strips {
			for _, slot := range s.Slots {
				open[slot.Group] = true
			}
		}
		maps.DeleteFunc(a.Looks, func(id model.GroupID, _ model.Look) bool {
			g := b.Groups[id]
			drop := !open[id] && (g == nil || b.Window(g.WindowID) == nil || b.Window(g.WindowID).Incognito)
			whole = whole && !drop
			return drop
		})
	}
	maps.DeleteFunc(public.Closed, func(id model.TabID, _ Page) bool { return incognito[id] })
	maps.DeleteFunc(public.Opened, func(id model.TabID, _ Page) bool { return incognito[id] })
	maps.DeleteFunc(public.Landmarks, func(id model.TabID, _ uint32) bool { return incognito[id] })
	public.Slept = slices.DeleteFunc(public.Slept, hidden)
	public.Woke = slices.DeleteFunc(public.Woke, hidden)
	return public, whole
}
