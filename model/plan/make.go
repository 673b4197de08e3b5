package plan

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// planner plays each step on its own copy of the browser, as Chrome would, so
// that the next step's indexes are right without waiting for an answer.
type planner struct {
	now   Arrangement
	want  Wish
	slots map[model.TabID]place // where each tab is wanted
	steps []Step
}

// Make returns the steps that take a browser from now to a Complete wish.
// Tabs open first and close last, so no window vanishes on the way and nothing
// is closed unless all else is in place.
func Make(now Arrangement, want Wish) []Step {
	now, want.Arrangement = Differing(now, want.Arrangement)
	p := &planner{now: now.Clone(), want: want, slots: want.places()}
	for _, s := range want.Strips {
		p.open(s)
	}
	p.moveBetweenWindows()
	for _, wanted := range want.Strips {
		s := p.now.Strip(wanted.Window)
		p.pin(s, wanted)
		p.ungroup(s, func(slot Slot) bool { return p.slots[slot.Tab].Group == model.NoGroup })
		p.group(s, wanted)
		p.order(s, wanted)
		p.setStates(s, wanted)
	}
	p.restyle()
	for _, id := range want.Sleep {
		p.add(Step{Op: Sleep, Tabs: []model.TabID{id}})
	}
	for _, id := range want.Reload {
		p.add(Step{Op: Reload, Tabs: []model.TabID{id}})
	}
	for _, id := range slices.Sorted(maps.Keys(want.Revisit)) {
		p.add(Step{Op: Revisit, Tabs: []model.TabID{id}, Page: want.Revisit[id]})
	}
	if want.Raise != 0 {
		p.add(Step{Op: Raise, Window: want.Raise})
	}
	if len(want.Close) > 0 {
		p.add(Step{Op: Close, Tabs: want.Close})
	}
	return p.steps
}

func (p *planner) add(s Step) { p.steps = append(p.steps, s) }

// setStates sets what has no effect on positions: muting, the active tab and the name.
func (p *planner) setStates(s, wanted *Strip) {
	for i, slot := range wanted.Slots {
		if s.Slots[i].Muted != slot.Muted {
			p.add(Step{Op: Mute, Tabs: []model.TabID{slot.Tab}, On: slot.Muted})
		}
	}
	if wanted.Active != s.Active && wanted.Index(wanted.Active) >= 0 && !slices.Contains(p.want.Close, wanted.Active) {
		p.add(Step{Op: Activate, Tabs: []model.TabID{wanted.Active}})
	}
	if wanted.Name != s.Name {
		p.add(Step{Op: NameWindow, Window: s.Window, Name: wanted.Name})
	}
}

// restyle comes late because showing or adding an active tab expands a group.
func (p *planner) restyle() {
	var ids []model.GroupID
	for id, look := range p.want.Looks {
		if look != p.now.Looks[id] {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		p.add(Step{Op: Restyle, Group: id, Look: p.want.Looks[id]})
	}
}
