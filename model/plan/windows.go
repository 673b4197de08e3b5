package plan

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// open makes the strip's new tabs, each as near its place as a loose tab can be.
func (p *planner) open(wanted *Strip) {
	if len(p.want.Open) == 0 {
		return
	}
	s := p.now.Strip(wanted.Window)
	if s == nil {
		s = p.openWindow(wanted)
		if s == nil {
			return
		}
	}
	at := newCursor(s)
	for _, slot := range wanted.Slots {
		page, opens := p.want.Open[slot.Tab]
		if !opens || at.here[slot.Tab] {
			at.pass(slot.Tab)
			continue
		}
		step := Step{Op: OpenTab, Tabs: []model.TabID{slot.Tab}, Window: wanted.Window, Page: page, On: slot.Pinned}
		opened := Slot{Tab: slot.Tab, Group: model.NoGroup, Pinned: slot.Pinned}
		switch {
		case page.Copy != 0 && at.here[page.Copy]:
			step.Op = CopyTab
			step.Index = s.Index(page.Copy) + 1
			opened.Group = s.Slots[step.Index-1].Group
			opened.Pinned = s.Slots[step.Index-1].Pinned
		case slot.Pinned:
			step.Index = min(at.next(), s.Pins())
		default:
			step.Index = s.gap(at.next())
		}
		p.add(step)
		at.insert(step.Index, opened)
	}
}

// openWindow makes a window from one of its new tabs, if it has any. That tab
// is in front and so stays awake: it is the one to be shown if that is new.
func (p *planner) openWindow(wanted *Strip) *Strip {
	for _, id := range append([]model.TabID{wanted.Active}, Tabs(wanted.Slots)...) {
		if page, opens := p.want.Open[id]; opens && p.slots[id].window == wanted.Window {
			p.add(Step{
				Op: OpenWindow, Tabs: []model.TabID{id}, Window: wanted.Window, Page: page,
				Incognito: wanted.Incognito, Popup: wanted.fitsPopup(),
			})
			return p.newStrip(wanted, Slot{Tab: id, Group: model.NoGroup})
		}
	}
	return nil
}

// fitsPopup reports whether the strip is a popup's, and holds no more than one can.
func (s *Strip) fitsPopup() bool {
	return s.Popup && len(s.Slots) == 1 && !s.Slots[0].Pinned && s.Slots[0].Group == model.NoGroup
}

func (p *planner) newStrip(wanted *Strip, first Slot) *Strip {
	s := &Strip{Window: wanted.Window, Incognito: wanted.Incognito, Active: first.Tab, Slots: []Slot{first}}
	p.now.Strips = append(p.now.Strips, s)
	return s
}

// cursor is where the next wanted tab goes in a strip: behind the last one that was
// passed or inserted.
type cursor struct {
	strip *Strip
	here  Set
	last  model.TabID
	index int // behind last; -1 until it is needed
}

func newCursor(s *Strip) *cursor {
	return &cursor{strip: s, here: SetOf(Tabs(s.Slots))}
}

func (c *cursor) pass(id model.TabID) {
	if c.here[id] {
		c.last = id
		c.index = -1
	}
}

func (c *cursor) next() int {
	if c.index < 0 {
		c.index = c.strip.Index(c.last) + 1
	}
	return c.index
}

func (c *cursor) insert(index int, slots ...Slot) {
	c.strip.Slots = slices.Insert(c.strip.Slots, index, slots...)
	c.index = index + len(slots)
	for _, slot := range slots {
		c.here[slot.Tab] = true
	}
}

// moveBetweenWindows brings every tab to its window. A group that changes window goes whole,
// which keeps its id and Chrome's saved copy of it.
func (p *planner) moveBetweenWindows() {
	home := map[model.GroupID]model.WindowID{}
	for _, at := range p.slots {
		if at.Group != model.NoGroup {
			home[at.Group] = at.window
		}
	}
	for _, s := range p.now.Strips {
		p.ungroup(s, func(slot Slot) bool {
			to, kept := home[slot.Group]
			return kept && to != s.Window && p.slots[slot.Tab].window != to
		})
	}
	// A window closes with its last tab, so those that keep none are filled first.
	var first, later []*Strip
	for _, wanted := range p.want.Strips {
		s := p.now.Strip(wanted.Window)
		if s != nil && !slices.ContainsFunc(s.Slots, func(slot Slot) bool { return p.slots[slot.Tab].window == s.Window }) {
			first = append(first, wanted)
		} else {
			later = append(later, wanted)
		}
	}
	from := p.now.places()
	for _, wanted := range append(first, later...) {
		p.fillWindow(wanted, from, home)
	}
}

// fillWindow brings a strip's tabs to its window, which it makes if need be. from has
// where each tab stands, and home the window that each group is wanted in.
func (p *planner) fillWindow(wanted *Strip, from map[model.TabID]place, home map[model.GroupID]model.WindowID) {
	s := p.now.Strip(wanted.Window)
	if s == nil {
		// The tab that starts a window loses its group, so prefer one whose group does not come along.
		comesAlone := func(slot Slot) bool { return home[from[slot.Tab].Group] != wanted.Window }
		firstTab := wanted.Slots[max(0, slices.IndexFunc(wanted.Slots, comesAlone))].Tab
		p.add(Step{
			Op: TearOff, Tabs: []model.TabID{firstTab}, Window: wanted.Window,
			Incognito: wanted.Incognito, Popup: wanted.fitsPopup(),
		})
		s = p.newStrip(wanted, p.takeLoose([]model.TabID{firstTab}, from)[0])
	}
	// When a window's active tab leaves, Chrome shows the next one and so wakes
	// it. Those tabs, and the groups that they travel in, therefore go last.
	last := Set{}
	lastGroups := map[model.GroupID]bool{}
	for _, source := range p.now.Strips {
		last[source.Active] = true
		lastGroups[from[source.Active].Group] = true
	}
	goesLast := func(at place) bool { return last[at.Tab] || home[at.Group] == s.Window && lastGroups[at.Group] }
	p.moveIn(s, wanted, from, home, goesLast)
	p.moveIn(s, wanted, from, home, func(place) bool { return false })
}

// maxTabsPerMove is how many tabs one call takes to another window. Chrome needs
// milliseconds for each, and answers only when it has moved them all.
const maxTabsPerMove = 50

// moveIn moves a strip's tabs to it from other windows, except those that skip accepts.
func (p *planner) moveIn(
	s, wanted *Strip, from map[model.TabID]place, home map[model.GroupID]model.WindowID, skip func(place) bool,
) {
	at := newCursor(s)
	var run []model.TabID
	flush := func() {
		if len(run) > 0 {
			index := s.gap(at.next())
			p.add(Step{Op: MoveTabs, Tabs: run, Window: s.Window, Index: index, Across: true})
			at.insert(index, p.takeLoose(run, from)...)
			run = nil
		}
	}
	for _, slot := range wanted.Slots {
		origin := from[slot.Tab]
		switch {
		case at.here[slot.Tab]:
			flush()
			at.pass(slot.Tab)
		case skip(origin):
		case home[origin.Group] == s.Window:
			flush()
			index := s.gap(at.next())
			source := p.now.Strip(origin.window)
			p.add(Step{Op: MoveGroup, Group: origin.Group, Window: s.Window, Index: index, Across: true})
			members := slices.DeleteFunc(slices.Clone(source.Slots), func(member Slot) bool {
				return member.Group != origin.Group
			})
			at.insert(index, p.takeFrom(source, SetOf(Tabs(members)))...)
		default:
			run = append(run, slot.Tab)
			if len(run) == maxTabsPerMove {
				flush()
			}
		}
	}
	flush()
}

// takeLoose takes tabs out of their windows. Like Chrome, it unpins and ungroups them.
func (p *planner) takeLoose(ids []model.TabID, from map[model.TabID]place) []Slot {
	sources := map[model.WindowID]bool{}
	slots := make([]Slot, len(ids))
	for i, id := range ids {
		sources[from[id].window] = true
		slots[i] = Slot{Tab: id, Group: model.NoGroup, Muted: from[id].Muted}
	}
	leaving := SetOf(ids)
	for window := range sources {
		p.takeFrom(p.now.Strip(window), leaving)
	}
	return slots
}

func (p *planner) takeFrom(s *Strip, tabs Set) []Slot {
	taken := s.take(tabs)
	if tabs[s.Active] {
		s.Active = 0
	}
	if len(s.Slots) == 0 {
		p.now.Strips = slices.DeleteFunc(p.now.Strips, func(other *Strip) bool { return other == s })
	}
	return taken
}
