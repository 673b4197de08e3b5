package layout

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Arranged returns the layout with its tabs placed as in an arrangement of its Browser. Tabs
// that this leaves out go. Pages has the new ones, and any other page for one that stays.
func (l Layout) Arranged(a plan.Arrangement, pages map[model.TabID]model.Page) Layout {
	var old []Tab
	for _, w := range l.Windows {
		old = append(old, w.Tabs...)
	}
	var windows []Window
	for _, s := range a.Strips {
		var w Window
		if s.Window > 0 {
			w = l.Windows[s.Window-1]
		}
		w.Name, w.Tabs, w.Groups = s.Name, nil, nil
		for i, slot := range s.Slots {
			var t Tab
			if slot.Tab > 0 {
				t = old[slot.Tab-1]
			}
			if page, changed := pages[slot.Tab]; changed {
				t.URL, t.Title = page.URL, page.Title
			}
			t.Pinned, t.Group = slot.Pinned, NoGroup
			if look, grouped := a.Looks[slot.Group]; grouped {
				if !s.Splits(i) {
					w.Groups = append(w.Groups, Group{GroupID(len(w.Groups) + 1), look.Title, look.Color, look.Collapsed})
				}
				t.Group = GroupID(len(w.Groups))
			}
			w.Tabs = append(w.Tabs, t)
		}
		windows = append(windows, w)
	}
	l.Windows = windows
	return l.Normalized()
}
