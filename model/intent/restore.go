package intent

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Restoring is the draft of a layout's return.
type Restoring struct {
	Draft
	// Refused says which pages cannot be opened, and why. The rest go on.
	Refused []string

	name string
}

// Restore drafts a layout into b, which is in arrangement base. It closes
// nothing, and opens only the pages that are not open already. With enter it also switches to it.
func Restore(b *model.Browser, base plan.Arrangement, l layout.Layout, enter bool) (Restoring, error) {
	r := restorer{drafter: &drafter{Draft: Draft{Wish: plan.From(base)}, b: b}, taken: map[model.GroupID]bool{}}
	m := l.Match(b)
	// A tab on its way to another window must not hold a place in this one.
	leaving := plan.Set{}
	for i, tabs := range m.Tabs {
		for _, t := range tabs {
			if t != nil && b.Window(t.WindowID).Normal() {
				leaving[t.ID] = m.Windows[i] == nil || m.Windows[i].ID != t.WindowID
			}
		}
	}
	r.Take(leaving)
	for i, saved := range l.Windows {
		var s *plan.Strip
		if w := m.Windows[i]; w != nil {
			s = r.Strip(w.ID)
		}
		if s == nil {
			s = r.NewWindow(false)
		}
		if saved.Name != "" && !saved.Part {
			s.Name = saved.Name
		}
		// A window that the person has filled keeps its size and place.
		if len(saved.Tabs) > 2*len(s.Slots) && !saved.Part {
			s.Popup = saved.Type != ""
			s.Bounds = saved.Bounds
		}
		// Parts that come to one window share its group of a title.
		if saved.Part {
			clear(r.taken)
		}
		mergeSlots(s, r.slots(s, saved, m.Tabs[i], true))
	}
	if enter && len(r.Tabs) > 0 {
		r.enterRestored()
	}
	restoring, err := r.result()
	restoring.name = l.Title()
	restoring.Label = restoring.Describe(len(r.Open))
	restoring.Idle = restoring.name + " is open already"
	return restoring, err
}

// Describe says what the restore did, given how many of its new tabs are open.
func (r Restoring) Describe(opened int) string {
	label := "Restored " + r.name + ": opened " + model.Count(opened, "tab")
	if reused := len(r.Tabs) - len(r.Open); reused > 0 {
		label += " and reused " + strconv.Itoa(reused)
	}
	if len(r.Revisit) > 0 {
		label += ", asking again for " + model.Count(len(r.Revisit), "page") + " that had redirected"
	}
	return label
}

// Receive drafts the opening of all a layout's tabs, with their pins and
// groups, at the end of b's current window. Copies are the tabs that an
// interrupted attempt opened; they are used in place of new ones.
func Receive(b *model.Browser, base plan.Arrangement, l layout.Layout, copies []*model.Tab) (Restoring, error) {
	r := restorer{drafter: &drafter{Draft: Draft{Wish: plan.From(base)}, b: b}, taken: map[model.GroupID]bool{}}
	r.Reused = map[model.TabID]plan.Page{}
	spare := map[string][]*model.Tab{}
	for _, t := range copies {
		spare[t.Page().URL] = append(spare[t.Page().URL], t)
	}
	s := r.defaultStrip(false)
	for _, saved := range l.Windows {
		open := make([]*model.Tab, len(saved.Tabs))
		moving := plan.Set{}
		for i, tab := range saved.Tabs {
			if found := spare[tab.URL]; len(found) > 0 {
				open[i] = found[0]
				spare[tab.URL] = found[1:]
				r.Reused[found[0].ID] = plan.PageOf(found[0])
				moving[found[0].ID] = true
			}
		}
		slots := r.slots(s, saved, open, false)
		r.Take(moving)
		s.Slots = append(s.Slots, slots...)
	}
	for id, page := range r.Open {
		page.Asleep = len(r.Open) > plan.AwakeLimit
		r.Open[id] = page
	}
	return r.result()
}

type restorer struct {
	*drafter
	refused []string
	// taken holds the open groups that already stand for a saved one.
	taken map[model.GroupID]bool
	// last is the tab that was used last before the layout was stashed, if any.
	last model.TabID
}

// enterRestored shows the tab that was used last, or else the first.
func (r *restorer) enterRestored() {
	id := cmp.Or(r.last, r.Tabs[0])
	for _, s := range r.Strips {
		if at := s.Index(id); at >= 0 && s.Slots[at].Group != model.NoGroup {
			r.enter(s, id)
		} else if at >= 0 {
			r.show(s, id)
		}
	}
	r.Tabs = append([]model.TabID{id}, slices.DeleteFunc(r.Tabs, func(other model.TabID) bool { return other == id })...)
}

func (r *restorer) result() (Restoring, error) {
	if len(r.Open) > MaxOpen {
		return Restoring{}, model.Errorf(model.LimitExceeded,
			"that would open %d tabs, and the limit is %d: restore a part with --query", len(r.Open), MaxOpen)
	}
	return Restoring{Draft: r.Draft, Refused: r.refused}, nil
}

// slots returns a saved window's tabs as slots of s, given those that are open.
func (r *restorer) slots(s *plan.Strip, saved layout.Window, open []*model.Tab, show bool) (slots []plan.Slot) {
	for g, tabs := range saved.Runs() {
		group := model.NoGroup
		if g.ID != layout.NoGroup {
			group = r.groupFor(s, g, open[:len(tabs)])
		}
		for i, tab := range tabs {
			var slot plan.Slot
			if t := open[i]; t != nil && !r.b.Window(t.WindowID).Normal() {
				// Taking it would close its popup or app, which nothing can make again.
				continue
			} else if t != nil {
				slot = plan.Slot{Tab: t.ID, Muted: t.MutedInfo.Muted}
				r.revisit(t, tab)
			} else if address, err := model.ParseAddress(tab.URL); err == nil {
				slot = r.NewTab(plan.Page{URL: address, Title: tab.Title, Used: tab.Used, Asleep: true, Saved: true})
			} else {
				r.refused = append(r.refused, model.Clean(err.Error()))
				continue
			}
			slot.Group = group
			slot.Pinned = tab.Pinned
			// A window that was open keeps showing what it shows, unless that was missing.
			if tab.Active && show && (s.Active == 0 || open[i] == nil) {
				s.Active = slot.Tab
			}
			if tab.Last || tab.Active && r.last == 0 {
				r.last = slot.Tab
			}
			slots = append(slots, slot)
			r.Tabs = append(r.Tabs, slot.Tab)
		}
		open = open[len(tabs):]
	}
	return slots
}

// revisit asks again for a page that was restored before and redirected, as to a
// login page. The person may have signed in since.
func (r *restorer) revisit(t *model.Tab, saved layout.Tab) {
	if !t.Redirected() || t.Loading() || plan.InUse(t) || model.PageKey(t.Address()) == model.PageKey(saved.URL) {
		return
	}
	if r.Revisit == nil {
		r.Revisit = map[model.TabID]plan.Page{}
	}
	r.Revisit[t.ID] = plan.Page{URL: t.Restored.URL, Title: saved.Title, Asleep: t.Asleep(), Saved: true}
}

// groupFor returns the group that a saved one becomes: that of its open tabs if
// it has the same title, or else the window's group of that title, or a new one.
func (r *restorer) groupFor(s *plan.Strip, saved layout.Group, open []*model.Tab) model.GroupID {
	candidates := []model.GroupID{r.groupTitled(s, saved.Title)}
	for _, t := range slices.Backward(open) {
		if t != nil && t.WindowID == s.Window {
			candidates = append(candidates, t.GroupID)
		}
	}
	for _, id := range slices.Backward(candidates) {
		if look, exists := r.Looks[id]; exists && look.Title == saved.Title && !r.taken[id] && !r.b.Notes.Awaits(id) {
			r.taken[id] = true
			r.Looks[id] = saved.Look()
			return id
		}
	}
	id := r.NewGroup(saved.Look())
	r.taken[id] = true
	return id
}

// mergeSlots puts slots into a strip in their order. Those that are in it already
// are reordered among the positions that they hold, so its other tabs do not move.
func mergeSlots(s *plan.Strip, slots []plan.Slot) {
	ours := plan.SetOf(plan.Tabs(slots))
	here := plan.SetOf(plan.Tabs(s.Slots))
	var merged []plan.Slot
	for _, slot := range s.Slots {
		if !ours[slot.Tab] {
			merged = append(merged, slot)
			continue
		}
		// This position takes the next slot that was in the strip, and the new ones around it.
		n := slices.IndexFunc(slots, func(slot plan.Slot) bool { return here[slot.Tab] }) + 1
		for n < len(slots) && !here[slots[n].Tab] {
			n++
		}
		merged = append(merged, slots[:n]...)
		slots = slots[n:]
	}
	s.Slots = slices.Concat(merged, slots)
}
