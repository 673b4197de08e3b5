// Package plan turns how a browser is and how it should be into few native
// calls. All of Chrome's index and membership rules live here, and it is pure.
package plan

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// Slot is one tab's place in a strip.
type Slot struct {
	Tab    model.TabID   `json:"t"`
	Group  model.GroupID `json:"g"`
	Pinned bool          `json:"p,omitempty"`
	Muted  bool          `json:"m,omitempty"`
}

// Strip is one window's tabs, in order.
type Strip struct {
	Window    model.WindowID `json:"window"`
	Name      string         `json:"name,omitempty"`
	Incognito bool           `json:"incognito,omitempty"`
	Active    model.TabID    `json:"active,omitempty"`
	// Popup and Bounds are for making the window again.
	Popup  bool         `json:"popup,omitempty"`
	Bounds model.Bounds `json:"bounds"`
	Slots  []Slot       `json:"slots"`
}

// Arrangement says where tabs stand. In a wanted arrangement, a window or group
// whose id is not live is one to make.
type Arrangement struct {
	Strips []*Strip                     `json:"strips"`
	Looks  map[model.GroupID]model.Look `json:"looks"`
}

// Of returns the arrangement that b is in.
func Of(b *model.Browser) Arrangement {
	a := Arrangement{Looks: make(map[model.GroupID]model.Look, len(b.Groups))}
	for id, g := range b.Groups {
		a.Looks[id] = g.Look
	}
	for _, w := range b.Windows {
		if len(w.Tabs) == 0 {
			continue
		}
		s := &Strip{
			Window: w.ID, Name: b.Notes.WindowNames[w.ID], Incognito: w.Incognito, Popup: !w.Normal(), Bounds: w.Bounds,
		}
		s.Slots = make([]Slot, len(w.Tabs))
		for i, t := range w.Tabs {
			s.Slots[i] = Slot{Tab: t.ID, Group: t.GroupID, Pinned: t.Pinned, Muted: t.MutedInfo.Muted}
			if t.Active {
				s.Active = t.ID
			}
		}
		a.Strips = append(a.Strips, s)
	}
	return a
}

// Clone returns a copy that shares nothing with a.
func (a Arrangement) Clone() Arrangement {
	c := Arrangement{Strips: make([]*Strip, len(a.Strips)), Looks: make(map[model.GroupID]model.Look, len(a.Looks))}
	maps.Copy(c.Looks, a.Looks)
	for i, s := range a.Strips {
		copied := *s
		copied.Slots = slices.Clone(s.Slots)
		c.Strips[i] = &copied
	}
	return c
}

// Strip returns a window's strip, or nil.
func (a Arrangement) Strip(id model.WindowID) *Strip {
	for _, s := range a.Strips {
		if s.Window == id {
			return s
		}
	}
	return nil
}

// Set is a set of tabs.
type Set map[model.TabID]bool

// SetOf makes a Set.
func SetOf(ids []model.TabID) Set {
	set := make(Set, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Each calls change on the slot of each of the tabs, in strip order.
func (a Arrangement) Each(tabs Set, change func(*Slot)) {
	for _, s := range a.Strips {
		for i := range s.Slots {
			if tabs[s.Slots[i].Tab] {
				change(&s.Slots[i])
			}
		}
	}
}

// Take removes the tabs and returns their slots in strip order.
func (a Arrangement) Take(tabs Set) (taken []Slot) {
	for _, s := range a.Strips {
		taken = append(taken, s.take(tabs)...)
	}
	return taken
}

func (s *Strip) take(tabs Set) (taken []Slot) {
	s.Slots = slices.DeleteFunc(s.Slots, func(slot Slot) bool {
		if tabs[slot.Tab] {
			taken = append(taken, slot)
		}
		return tabs[slot.Tab]
	})
	return taken
}

// Index returns a tab's position in the strip, or -1.
func (s *Strip) Index(id model.TabID) int {
	return slices.IndexFunc(s.Slots, func(slot Slot) bool { return slot.Tab == id })
}

// Pins counts the pinned tabs at the front.
func (s *Strip) Pins() (n int) {
	for n < len(s.Slots) && s.Slots[n].Pinned {
		n++
	}
	return n
}

// Splits reports whether position i lies between two tabs of one group.
func (s *Strip) Splits(i int) bool {
	return i > 0 && i < len(s.Slots) && s.Slots[i].Group != model.NoGroup && s.Slots[i].Group == s.Slots[i-1].Group
}

// gap returns the first position from i on where a loose tab or a group may go.
func (s *Strip) gap(i int) int {
	for i = max(i, s.Pins()); s.Splits(i); {
		i++
	}
	return i
}

// Blocks cuts slots into the units that move as one: loose tabs and groups.
func Blocks(slots []Slot) (blocks [][]Slot) {
	for start, i := 0, 1; i <= len(slots); i++ {
		if i == len(slots) || slots[i].Group == model.NoGroup || slots[i].Group != slots[start].Group {
			blocks = append(blocks, slots[start:i:i])
			start = i
		}
	}
	return blocks
}

// Legalize makes the arrangement one that Chrome can hold: pinned tabs first
// and in no group, each group together where its first tab stands, and no
// empty window or group.
func (a *Arrangement) Legalize() {
	members := make(map[model.GroupID][]Slot, len(a.Looks))
	for _, s := range a.Strips {
		for i, slot := range s.Slots {
			if slot.Pinned {
				s.Slots[i].Group = model.NoGroup
			} else if slot.Group != model.NoGroup {
				members[slot.Group] = append(members[slot.Group], slot)
			}
		}
	}
	maps.DeleteFunc(a.Looks, func(id model.GroupID, _ model.Look) bool { return members[id] == nil })
	for _, s := range a.Strips {
		var pinned []Slot
		rest := make([]Slot, 0, len(s.Slots))
		for _, slot := range s.Slots {
			switch {
			case slot.Pinned:
				pinned = append(pinned, slot)
			case slot.Group == model.NoGroup:
				rest = append(rest, slot)
			default:
				rest = append(rest, members[slot.Group]...)
				delete(members, slot.Group)
			}
		}
		s.Slots = slices.Insert(rest, 0, pinned...)
	}
	a.Strips = slices.DeleteFunc(a.Strips, func(s *Strip) bool { return len(s.Slots) == 0 })
}

// place is where a tab stands.
type place struct {
	Slot
	window model.WindowID
	index  int
}

// sameApartFromIndex reports whether two places have the same window, group and pin.
func (p place) sameApartFromIndex(q place) bool {
	return p.window == q.window && p.Group == q.Group && p.Pinned == q.Pinned
}

// between reports whether a tab that a plan takes from one place to another could
// stand at p on the way. If not, someone else has put it there. A placeholder may
// have become any window or group.
func (p place) between(from, to place) bool {
	crosses := from.window != to.window
	window := p.window == from.window || p.window == to.window || min(from.window, to.window) < 0
	group := p.Group == from.Group || p.Group == to.Group || min(from.Group, to.Group) < model.NoGroup ||
		p.Group == model.NoGroup && (crosses || from.Group != to.Group)
	pin := p.Pinned == from.Pinned || p.Pinned == to.Pinned || !p.Pinned && crosses
	return window && group && pin
}

func (a Arrangement) places() map[model.TabID]place {
	n := 0
	for _, s := range a.Strips {
		n += len(s.Slots)
	}
	places := make(map[model.TabID]place, n)
	for _, s := range a.Strips {
		for i, slot := range s.Slots {
			places[slot.Tab] = place{slot, s.Window, i}
		}
	}
	return places
}

func (s *Strip) same(other *Strip) bool {
	return other != nil && s.Name == other.Name && s.Active == other.Active && slices.Equal(s.Slots, other.Slots)
}

// Differing returns a and b without the strips that are the same in both. The
// work that follows then grows with the change, not with the browser.
func Differing(a, b Arrangement) (Arrangement, Arrangement) {
	same := map[model.WindowID]bool{}
	for _, s := range a.Strips {
		other := b.Strip(s.Window)
		same[s.Window] = s.same(other)
	}
	isSame := func(s *Strip) bool { return same[s.Window] }
	a.Strips = slices.DeleteFunc(slices.Clone(a.Strips), isSame)
	b.Strips = slices.DeleteFunc(slices.Clone(b.Strips), isSame)
	return a, b
}

// Tabs lists the tabs of slots.
func Tabs(slots []Slot) []model.TabID {
	ids := make([]model.TabID, len(slots))
	for i, slot := range slots {
		ids[i] = slot.Tab
	}
	return ids
}
