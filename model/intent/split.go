package intent

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// keepSplitsTogether takes the other half of a split view along into or out of
// a group, as Chrome would whatever was asked.
func (d *drafter) keepSplitsTogether() {
	for _, w := range d.b.Windows {
		for i := 1; i < len(w.Tabs); i++ {
			if left, right := w.Tabs[i-1], w.Tabs[i]; left.SplitViewID > 0 && left.SplitViewID == right.SplitViewID {
				d.takeAlong(left, right)
				d.takeAlong(right, left)
			}
		}
	}
}

func (d *drafter) takeAlong(t, partner *model.Tab) {
	s := d.Strip(t.WindowID)
	if s == nil || s.Index(t.ID) < 0 || s.Index(partner.ID) < 0 {
		return
	}
	leader := s.Slots[s.Index(t.ID)]
	follower := &s.Slots[s.Index(partner.ID)]
	followerChanges := follower.Group != partner.GroupID || follower.Pinned != partner.Pinned
	if leader.Group == t.GroupID || leader.Pinned || followerChanges {
		return
	}
	if leader.Group == model.NoGroup {
		follower.Group = model.NoGroup
	} else {
		d.join(s, leader.Group, plan.Set{partner.ID: true})
	}
	d.note("Took %s along: it is the other half of a split view", Name([]*model.Tab{partner}))
}
