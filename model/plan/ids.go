package plan

import "github.com/tabtiller/tabtiller/model"

// IDs maps placeholders, and the ids of things that were made anew, to the
// ids that Chrome gave them.
type IDs struct {
	Tabs    map[model.TabID]model.TabID       `json:"tabs,omitempty"`
	Groups  map[model.GroupID]model.GroupID   `json:"groups,omitempty"`
	Windows map[model.WindowID]model.WindowID `json:"windows,omitempty"`
}

// NewIDs returns an empty mapping.
func NewIDs() IDs {
	return IDs{map[model.TabID]model.TabID{}, map[model.GroupID]model.GroupID{}, map[model.WindowID]model.WindowID{}}
}

// Add takes in those of other's entries that stand for real ids. Placeholders
// mean nothing outside their own wish.
func (m IDs) Add(other IDs) {
	addReal(m.Tabs, other.Tabs)
	addReal(m.Groups, other.Groups)
	addReal(m.Windows, other.Windows)
}

func addReal[ID ~int](to, from map[ID]ID) {
	for old, id := range from {
		if old > 0 && old != id {
			to[old] = id
		}
	}
}

// Renaming rewrites every id in an arrangement, a wish, a change or a step.
type Renaming struct {
	Tab    func(model.TabID) model.TabID
	Group  func(model.GroupID) model.GroupID
	Window func(model.WindowID) model.WindowID
}

// In returns the renaming that leads through m, and through the replacements
// of sleeping tabs, to the current ids in b.
func (m IDs) In(b *model.Browser) Renaming {
	return Renaming{
		Tab:    func(id model.TabID) model.TabID { return resolveID(m.Tabs, id, b.Follow) },
		Group:  func(id model.GroupID) model.GroupID { return resolveID(m.Groups, id, same) },
		Window: func(id model.WindowID) model.WindowID { return resolveID(m.Windows, id, same) },
	}
}

// EndedRun is the renaming for ids of a run that has ended. They become
// placeholders, so none can be taken for the same id in the current run.
func EndedRun() Renaming {
	return Renaming{toPlaceholder[model.TabID], toPlaceholder[model.GroupID], toPlaceholder[model.WindowID]}
}

func toPlaceholder[ID ~int](id ID) ID {
	if id > 0 {
		return -id - 1_000_000
	}
	return id
}

func same[ID any](id ID) ID { return id }

// resolveID maps id through m and follow for as long as either leads on.
func resolveID[ID comparable](m map[ID]ID, id ID, follow func(ID) ID) ID {
	for range len(m) + 1 {
		next, bound := m[id]
		if !bound {
			id = follow(id)
			next, bound = m[id]
			if !bound {
				break
			}
		}
		id = next
	}
	return id
}

// Arrangement returns a renamed copy of a.
func (r Renaming) Arrangement(a Arrangement) Arrangement {
	a = a.Clone()
	a.Looks = rekey(a.Looks, r.Group)
	for _, s := range a.Strips {
		s.Window = r.Window(s.Window)
		s.Active = r.Tab(s.Active)
		for i, slot := range s.Slots {
			s.Slots[i].Tab = r.Tab(slot.Tab)
			if slot.Group != model.NoGroup {
				s.Slots[i].Group = r.Group(slot.Group)
			}
		}
	}
	return a
}

// Wish returns a renamed copy of w.
func (r Renaming) Wish(w Wish) Wish {
	w.Arrangement = r.Arrangement(w.Arrangement)
	w.Open = rekey(w.Open, r.Tab)
	w.Raise = r.Window(w.Raise)
	w.Revisit = rekey(w.Revisit, r.Tab)
	w.Reused = rekey(w.Reused, r.Tab)
	w.Close = r.Tabs(w.Close)
	w.Sleep = r.Tabs(w.Sleep)
	w.Reload = r.Tabs(w.Reload)
	return w
}

// Change returns a renamed copy of c.
func (r Renaming) Change(c Change) Change {
	return Change{
		Before: r.Arrangement(c.Before), After: r.Arrangement(c.After),
		Closed: rekey(c.Closed, r.Tab), Opened: rekey(c.Opened, r.Tab),
		Slept: r.Tabs(c.Slept), Woke: r.Tabs(c.Woke), Landmarks: rekey(c.Landmarks, r.Tab),
		Newest: c.Newest,
	}
}

// Step returns a renamed copy of s.
func (r Renaming) Step(s Step) Step {
	s.Tabs = r.Tabs(s.Tabs)
	s.Group = r.Group(s.Group)
	s.Window = r.Window(s.Window)
	return s
}

// Tabs returns a renamed copy of ids.
func (r Renaming) Tabs(ids []model.TabID) (renamed []model.TabID) {
	for _, id := range ids {
		renamed = append(renamed, r.Tab(id))
	}
	return renamed
}

func rekey[K comparable, V any](m map[K]V, rename func(K) K) map[K]V {
	renamed := make(map[K]V, len(m))
	for key, value := range m {
		renamed[rename(key)] = value
	}
	return renamed
}
