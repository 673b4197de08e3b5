package plan

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// pin pins and unpins. Either way Chrome puts the tab at the border between
// the pinned tabs and the rest, and pinning takes it out of its group.
func (p *planner) pin(s, wanted *Strip) {
	pinned := s.Slots[:s.Pins()]
	loose := &Strip{Slots: s.Slots[s.Pins():]}
	var staying, unpinned, joined []Slot
	for _, slot := range pinned {
		slot.Pinned = p.slots[slot.Tab].Pinned
		if slot.Pinned {
			staying = append(staying, slot)
		} else {
			unpinned = append(unpinned, slot)
		}
	}
	for _, slot := range slices.Backward(unpinned) {
		p.add(Step{Op: Pin, Tabs: []model.TabID{slot.Tab}})
	}
	joined = loose.take(SetOf(Tabs(wanted.Slots[:wanted.Pins()])))
	slices.SortFunc(joined, func(x, y Slot) int { return p.slots[x.Tab].index - p.slots[y.Tab].index })
	for i, slot := range joined {
		p.add(Step{Op: Pin, Tabs: []model.TabID{slot.Tab}, On: true})
		joined[i].Pinned = true
		joined[i].Group = model.NoGroup
	}
	s.Slots = slices.Concat(staying, joined, unpinned, loose.Slots)
}

// ungroup takes the leaving tabs out of their groups. Chrome does so one by
// one, and sends each to the nearer end of what is left of the group.
func (p *planner) ungroup(s *Strip, leaves func(Slot) bool) {
	var ids []model.TabID
	for _, block := range Blocks(s.Slots) {
		if block[0].Group == model.NoGroup {
			continue
		}
		var left, staying, right []Slot
		for _, slot := range block {
			if !leaves(slot) {
				staying = append(staying, slot)
				continue
			}
			ids = append(ids, slot.Tab)
			slot.Group = model.NoGroup
			if len(staying) < (len(block)-len(left)-len(right))/2 {
				left = append(left, slot)
			} else {
				right = append(right, slot)
			}
		}
		slices.Reverse(right)
		copy(block, slices.Concat(left, staying, right))
	}
	if ids != nil {
		p.add(Step{Op: Ungroup, Tabs: ids})
	}
}

// group puts tabs into their groups. A new group forms at its first tab, or
// behind the group that the tab is in. Tabs join an old one at the nearer end.
func (p *planner) group(s, wanted *Strip) {
	was := make(map[model.TabID]model.GroupID, len(s.Slots))
	for _, slot := range s.Slots {
		was[slot.Tab] = slot.Group
	}
	for _, block := range Blocks(wanted.Slots) {
		id := block[0].Group
		joining := Set{}
		for _, slot := range block {
			if id != model.NoGroup && was[slot.Tab] != id {
				joining[slot.Tab] = true
			}
		}
		if len(joining) == 0 {
			continue
		}
		step := Step{Op: Join, Group: id, Window: s.Window}
		start := slices.IndexFunc(s.Slots, func(slot Slot) bool { return slot.Group == id })
		end := s.gap(start + 1)
		if start < 0 {
			step.Op = NewGroup
			start = s.gap(slices.IndexFunc(s.Slots, func(slot Slot) bool { return joining[slot.Tab] }) + 1)
			end = start
		}
		before := &Strip{Slots: slices.Clone(s.Slots[:start])}
		after := &Strip{Slots: slices.Clone(s.Slots[end:])}
		left, right := before.take(joining), after.take(joining)
		step.Tabs = Tabs(slices.Concat(left, right))
		members := slices.Concat(left, s.Slots[start:end], right)
		for i := range members {
			members[i].Group = id
		}
		s.Slots = slices.Concat(before.Slots, members, after.Slots)
		p.add(step)
	}
}
