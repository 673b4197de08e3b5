package plan

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// AwakeLimit is how many pages may load at once. More are put to sleep as
// they arrive, so that the browser neither freezes nor fills its memory.
const AwakeLimit = 20

// Page is what a tab shows: enough to open it, or to open it again.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Used is when its tab was last used, in Unix milliseconds, if that is known.
	Used float64 `json:"used,omitempty"`
	// Asleep asks for a sleeping tab.
	Asleep bool `json:"asleep,omitempty"`
	// Closed marks a page that was open before, whose history Chrome may still have.
	Closed bool `json:"closed,omitempty"`
	// Saved marks a page from a layout. Like a Closed one, it is not loaded if it is to sleep.
	Saved bool `json:"saved,omitempty"`
	// Copy, if set, is the tab to duplicate.
	Copy model.TabID `json:"copy,omitempty"`
}

// Returns reports whether the page is being brought back, and is not a new one.
func (p Page) Returns() bool { return p.Closed || p.Saved }

// Wish is an arrangement that someone wants, with the tabs to open and close
// on the way. Tabs that it does not mention are left alone.
type Wish struct {
	Arrangement
	// Open gives the page of each slot whose tab does not exist yet.
	Open                 map[model.TabID]Page
	Close, Sleep, Reload []model.TabID
	// Revisit sends open tabs to the pages that they were redirected from.
	Revisit map[model.TabID]Page
	// Reused are the tabs that an interrupted attempt at the same wish opened. They
	// count as opened by this one.
	Reused map[model.TabID]Page
	// Raise is a window to bring to the front.
	Raise model.WindowID

	placeholders int
}

// firstPlaceholder lies below the negative ids that mean something to Chrome.
const firstPlaceholder = -10

// From starts a wish that changes nothing.
func From(a Arrangement) Wish { return Wish{Arrangement: a.Clone()} }

func (w *Wish) placeholder() int {
	if w.placeholders == 0 {
		w.placeholders = firstPlaceholder
		for _, s := range w.Strips {
			w.placeholders = min(w.placeholders, int(s.Window))
			for _, slot := range s.Slots {
				w.placeholders = min(w.placeholders, int(slot.Tab), int(slot.Group))
			}
		}
	}
	w.placeholders--
	return w.placeholders
}

// NewGroup returns the placeholder id of a group to make.
func (w *Wish) NewGroup(look model.Look) model.GroupID {
	id := model.GroupID(w.placeholder())
	w.Looks[id] = look
	return id
}

// NewWindow adds the strip of a window to make.
func (w *Wish) NewWindow(incognito bool) *Strip {
	s := &Strip{Window: model.WindowID(w.placeholder()), Incognito: incognito}
	w.Strips = append(w.Strips, s)
	return s
}

// NewTab returns the slot of a tab to open, for the caller to put in a strip.
func (w *Wish) NewTab(page Page) Slot {
	id := model.TabID(w.placeholder())
	if w.Open == nil {
		w.Open = map[model.TabID]Page{}
	}
	w.Open[id] = page
	return Slot{Tab: id, Group: model.NoGroup}
}

// CloseOrder returns the ids of tabs in the order for a wish's Close: the active
// ones last. Otherwise Chrome would show, and so load, each tab just before it closes.
func CloseOrder(tabs []*model.Tab) []model.TabID {
	ids := make([]model.TabID, 0, len(tabs))
	var active []model.TabID
	for _, t := range tabs {
		if t.Active {
			active = append(active, t.ID)
		} else {
			ids = append(ids, t.ID)
		}
	}
	return append(ids, active...)
}

// Complete returns the wish as a legal arrangement of exactly the tabs that
// exist now or are to be opened. Tabs that it did not mention stay behind
// their left neighbours.
func (w Wish) Complete(now Arrangement) Wish {
	w.placeholder() // New ids must differ from those of the strips set aside below.
	w.Arrangement = w.Clone()
	w.Open = maps.Clone(w.Open)
	now.Each(SetOf(slices.Collect(maps.Keys(w.Open))), func(slot *Slot) { delete(w.Open, slot.Tab) })
	w.Close = w.existing(now, w.Close)
	w.Sleep = w.existing(now, w.Sleep)
	w.Reload = w.existing(now, w.Reload)
	// Most wishes leave most windows as they are, and those need no work.
	all := w.Strips
	looks := w.Looks
	now, w.Arrangement = Differing(now, w.Arrangement)
	untouched := slices.DeleteFunc(all, func(s *Strip) bool { return slices.Contains(w.Strips, s) })
	for id, look := range now.Looks {
		if _, ok := looks[id]; !ok {
			looks[id] = look
		}
	}
	w.Looks = maps.Clone(looks)

	live := now.places()
	mentioned := make(Set, len(live))
	for _, s := range w.Strips {
		s.Slots = slices.DeleteFunc(s.Slots, func(slot Slot) bool {
			_, exists := live[slot.Tab]
			_, opens := w.Open[slot.Tab]
			again := mentioned[slot.Tab]
			mentioned[slot.Tab] = true
			return again || !exists && !opens
		})
	}
	for _, s := range now.Strips {
		w.addUnmentioned(s, mentioned)
	}
	w.Legalize()
	w.keepGroupsAlive(now, live)
	for _, s := range untouched {
		for i, slot := range s.Slots {
			if slot.Group != model.NoGroup && !s.Splits(i) {
				w.Looks[slot.Group] = looks[slot.Group]
			}
		}
	}
	w.Strips = append(w.Strips, untouched...)
	return w
}

// existing returns those of ids that are open now or are to be opened.
func (w Wish) existing(now Arrangement, ids []model.TabID) []model.TabID {
	if len(ids) == 0 {
		return nil
	}
	missing := SetOf(ids)
	now.Each(missing, func(slot *Slot) { missing[slot.Tab] = false })
	return slices.DeleteFunc(slices.Clone(ids), func(id model.TabID) bool {
		_, opens := w.Open[id]
		return missing[id] && !opens
	})
}

func (w *Wish) addUnmentioned(now *Strip, mentioned Set) {
	if !slices.ContainsFunc(now.Slots, func(slot Slot) bool { return !mentioned[slot.Tab] }) {
		return
	}
	s := w.Strip(now.Window)
	if s == nil {
		s = &Strip{Window: now.Window, Name: now.Name, Incognito: now.Incognito}
		w.Strips = append(w.Strips, s)
	}
	here := SetOf(Tabs(s.Slots))
	behind := map[model.TabID][]Slot{}
	var neighbour model.TabID
	for _, slot := range now.Slots {
		if here[slot.Tab] {
			neighbour = slot.Tab
		} else if !mentioned[slot.Tab] {
			behind[neighbour] = append(behind[neighbour], slot)
		}
	}
	slots := behind[0]
	for _, slot := range s.Slots {
		slots = append(slots, slot)
		slots = append(slots, behind[slot.Tab]...)
	}
	s.Slots = slots
}

// keepGroupsAlive works round two ways in which Chrome ends a group. One that
// loses every tab is gone, so it is made anew. And a new window starts from one
// tab pulled out of its group, so a window of nothing but whole groups starts
// from a blank tab that closes afterwards.
func (w *Wish) keepGroupsAlive(now Arrangement, live map[model.TabID]place) {
	stays := func(slot Slot) bool { return staysGrouped(slot, live) }
	leaves := func(slot Slot) bool { return !stays(slot) }
	for _, s := range w.Strips {
		for _, block := range Blocks(s.Slots) {
			old := block[0].Group
			if _, exists := now.Looks[old]; exists && !slices.ContainsFunc(block, stays) {
				id := w.NewGroup(w.Looks[old])
				delete(w.Looks, old)
				for i := range block {
					block[i].Group = id
				}
			}
		}
		if now.Strip(s.Window) == nil && !slices.ContainsFunc(s.Slots, leaves) {
			blank := w.NewTab(Page{URL: "about:blank"})
			s.Slots = append(s.Slots, blank)
			w.Close = append(slices.Clone(w.Close), blank.Tab)
		}
	}
}

func staysGrouped(wanted Slot, live map[model.TabID]place) bool {
	at, exists := live[wanted.Tab]
	return exists && wanted.Group != model.NoGroup && at.Group == wanted.Group
}

// Shows reports whether the wish has a tab in front in its window.
func (w Wish) Shows(id model.TabID) bool {
	return slices.ContainsFunc(w.Strips, func(s *Strip) bool { return s.Active == id })
}
