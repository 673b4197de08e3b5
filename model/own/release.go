package own

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Places returns where each tab stands. The members of one group are left out,
// also as neighbours.
func Places(b *model.Browser, without model.GroupID) map[model.TabID]model.Place {
	places := make(map[model.TabID]model.Place, b.TabCount())
	for _, w := range b.Windows {
		tabs := slices.DeleteFunc(slices.Clone(w.Tabs), func(t *model.Tab) bool { return t.GroupID == without })
		for i, t := range tabs {
			place := model.Place{Window: w.ID, Index: i, Pinned: t.Pinned, Group: model.NoGroup}
			if g := b.Groups[t.GroupID]; g != nil {
				place.Group = g.ID
				place.Look = g.Look
			}
			if i > 0 {
				place.Left = tabs[i-1].ID
			}
			if i+1 < len(tabs) {
				place.Right = tabs[i+1].ID
			}
			places[t.ID] = place
		}
		if first := slices.IndexFunc(w.Tabs, func(t *model.Tab) bool { return t.GroupID == without }); first > 0 {
			place := places[w.Tabs[first-1].ID]
			place.BeforeGroup = true
			places[w.Tabs[first-1].ID] = place
		}
	}
	return places
}

// Returner adds to a wish the return of tabs to the person.
type Returner struct {
	Wish    *plan.Wish
	Browser *model.Browser
	// remade maps windows and groups that have gone to the placeholders of their replacements.
	remade plan.IDs
}

// Release gives back held tabs: each is unmuted if the session muted it, goes
// back where it came from unless it has been moved since, and otherwise leaves
// the session's group.
func (r *Returner) Release(tabs []*model.Tab) {
	b := r.Browser
	// The newest goes back first, so that each finds the neighbours that it left.
	tabs = slices.Clone(tabs)
	slices.SortFunc(tabs, func(x, y *model.Tab) int { return b.Notes.Claims[y.ID].Order - b.Notes.Claims[x.ID].Order })
	for _, t := range tabs {
		claim := b.Notes.Claims[t.ID]
		managed := Managed(b, claim.Session)
		inManaged := managed != nil && managed.ID == t.GroupID
		r.Wish.Each(plan.Set{t.ID: true}, func(slot *plan.Slot) {
			slot.Muted = slot.Muted && !claim.AutoMuted
			if inManaged {
				slot.Group = model.NoGroup
			}
		})
		back := claim.ReturnPlace
		unmoved := back != nil && back.Group == t.GroupID && back.Window == t.WindowID
		if unmoved && (inManaged || !r.lastOfGroup(t)) {
			r.PutBack(t, back.From)
		}
	}
}

// lastOfGroup reports whether taking t out would end its group.
func (r *Returner) lastOfGroup(t *model.Tab) bool {
	return !slices.ContainsFunc(r.Wish.Strip(t.WindowID).Slots, func(slot plan.Slot) bool {
		return slot.Group == t.GroupID && slot.Tab != t.ID && !slices.Contains(r.Wish.Close, slot.Tab)
	})
}

// PutBack sends a tab to a place, making its window and group anew if they have
// gone. With no place, the tab only leaves its group.
func (r *Returner) PutBack(t *model.Tab, to model.Place) {
	w := r.Wish
	if to.Window == 0 {
		w.Each(plan.Set{t.ID: true}, func(slot *plan.Slot) { slot.Group = model.NoGroup })
		return
	}
	taken := w.Take(plan.Set{t.ID: true})
	if len(taken) == 0 {
		return // The person is dragging it between two windows.
	}
	if r.remade.Tabs == nil {
		r.remade = plan.NewIDs()
	}
	if g := r.Browser.Groups[to.Group]; g != nil {
		to.Window = g.WindowID
	} else if to.Group != model.NoGroup {
		if r.remade.Groups[to.Group] == 0 {
			r.remade.Groups[to.Group] = w.NewGroup(to.Look)
		}
		to.Group = r.remade.Groups[to.Group]
	}
	s := w.Strip(to.Window)
	if s == nil {
		if r.remade.Windows[to.Window] == 0 {
			r.remade.Windows[to.Window] = w.NewWindow(t.Incognito).Window
		}
		s = w.Strip(r.remade.Windows[to.Window])
	}
	taken[0].Group = to.Group
	taken[0].Pinned = to.Pinned
	s.Slots = slices.Insert(s.Slots, r.index(s, to, t.GroupID), taken[0])
}

// index returns where a Place now is in a strip: beside one of its neighbours, or else
// at its old index. Neighbours in the group that the tab is leaving are ignored.
func (r *Returner) index(s *plan.Strip, to model.Place, leaving model.GroupID) int {
	find := func(id model.TabID) int {
		id = r.Browser.Follow(id)
		return slices.IndexFunc(s.Slots, func(slot plan.Slot) bool { return slot.Tab == id && slot.Group != leaving })
	}
	at := min(to.Index, len(s.Slots))
	if left := find(to.Left); left >= 0 {
		at = left + 1
	} else if right := find(to.Right); right >= 0 {
		at = right
		for to.BeforeGroup && at > 0 && s.Slots[at-1].Group == leaving {
			at--
		}
	}
	if start, end := span(s, to.Group); to.Group != model.NoGroup && start >= 0 {
		return max(start, min(at, end))
	}
	return at
}
