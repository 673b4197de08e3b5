package intent

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

// ClosedTab is a tab that was closed, and where it stood.
type ClosedTab struct {
	Browser string `json:"browser"`
	// Run is the run in which its window's and group's ids have meaning.
	Run   string `json:"run,omitempty"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Time is when it closed. Used is when it was last used, in Unix milliseconds.
	Time       time.Time      `json:"time"`
	Used       int64          `json:"used,omitempty"`
	Window     model.WindowID `json:"windowId,omitempty"`
	WindowName string         `json:"window,omitempty"`
	Index      int            `json:"index"`
	Pinned     bool           `json:"pinned,omitempty"`
	Incognito  bool           `json:"incognito,omitempty"`
	Group      *model.Group   `json:"group,omitempty"`
	// Unplaced is as in a query.Page. It is only ever shown to a Purge.
	Unplaced bool `json:"-"`
}

// Closing returns the record of a tab of b that is closing at a time.
func Closing(b *model.Browser, t *model.Tab, at time.Time) ClosedTab {
	page := t.Page()
	closed := ClosedTab{
		Browser:    b.ID,
		Run:        b.Run,
		URL:        page.URL,
		Title:      page.Title,
		Time:       at,
		Used:       at.Add(-t.Idle(at)).UnixMilli(),
		Window:     t.WindowID,
		WindowName: b.Notes.WindowNames[t.WindowID],
		Index:      b.Window(t.WindowID).Index(t.ID),
		Incognito:  t.Incognito,
	}
	closed.Group, closed.Pinned = b.AtClose(t, at)
	return closed
}

// ClosedTabs returns a layout's tabs as if they had closed when it was saved.
func ClosedTabs(l layout.Layout) (tabs []ClosedTab) {
	for i, w := range l.Windows {
		for saved, run := range w.Runs() {
			var group *model.Group
			if saved.ID != layout.NoGroup {
				group = &model.Group{ID: model.GroupID(saved.ID), WindowID: model.WindowID(i), Look: saved.Look()}
			}
			for _, t := range run {
				tabs = append(tabs, ClosedTab{
					URL: t.URL, Title: t.Title, Time: l.Saved, Used: int64(t.Used),
					WindowName: w.Name, Pinned: t.Pinned, Group: group,
				})
			}
		}
	}
	return tabs
}

// Purge is asked about each page that something holds, and says whether to remove it.
type Purge func(*ClosedTab) bool

// Layout returns a layout without the pages to remove.
func (purge Purge) Layout(l layout.Layout) layout.Layout {
	tabs := ClosedTabs(l)
	next := -1
	return l.Only(func(int, int) bool {
		next++
		return !purge(&tabs[next])
	})
}

// Page returns the tab as a query sees it.
func (c *ClosedTab) Page() query.Page {
	page := query.Page{Text: model.NewText(c.Title, c.URL), Window: c.WindowName, Time: c.Time.UnixMilli(), Pinned: c.Pinned}
	page.Unplaced = c.Unplaced
	if c.Group != nil {
		page.Group = &c.Group.Look
	}
	return page
}

// reopen brings closed tabs back to their windows and groups, as far as those
// still exist.
func (d *drafter) reopen() error {
	remade := map[model.Group]model.GroupID{}
	for _, closed := range d.in.Closed {
		address, err := model.ParseAddress(closed.URL)
		if err != nil {
			return err
		}
		s, index, group := d.formerPlace(closed)
		slot := d.NewTab(plan.Page{
			URL:    address,
			Title:  closed.Title,
			Asleep: len(d.in.Closed) > plan.AwakeLimit,
			// With a tab of a group that has ended, Chrome may bring the whole group back.
			Closed: closed.Run == d.b.Run && (closed.Group == nil || group == closed.Group.ID),
			Saved:  true,
		})
		slot.Pinned = closed.Pinned
		s.Slots = slices.Insert(s.Slots, index, slot)
		d.Tabs = append(d.Tabs, slot.Tab)
		switch g := closed.Group; {
		case g == nil:
		case group != model.NoGroup && index > 0 && s.Slots[index-1].Group == group:
			s.Slots[index].Group = group
		case group != model.NoGroup:
			d.join(s, group, plan.Set{slot.Tab: true})
		default:
			if remade[*g] == 0 {
				remade[*g] = d.NewGroup(model.Look{Title: g.Title, Color: g.Color})
			}
			s.Slots[index].Group = remade[*g]
		}
		if d.in.Show && len(d.Tabs) == 1 {
			d.show(s, slot.Tab)
		}
	}
	d.Label = "Reopened " + model.Count(len(d.Tabs), "tab")
	if len(d.in.Closed) == 1 {
		d.setLabel("Reopened", []*model.Tab{{Title: d.in.Closed[0].Title, URL: d.in.Closed[0].URL}}, "")
	}
	return nil
}

// formerPlace returns where a closed tab belongs, and its group if that lives. The ids of
// another run may be other windows' and groups' by now, so then only names count.
func (d *drafter) formerPlace(closed ClosedTab) (s *plan.Strip, index int, group model.GroupID) {
	sameRun := closed.Run == d.b.Run
	var w *model.Window
	if sameRun {
		w = d.b.Window(closed.Window)
	}
	if w == nil && closed.WindowName != "" {
		w, _ = d.b.FindWindow(closed.WindowName) // Without it, any window will do.
	}
	group = model.NoGroup
	if g := d.livingGroup(closed, sameRun); g != nil {
		w, group = d.b.Window(g.WindowID), g.ID
	}
	if w == nil || !w.Normal() || w.Incognito != closed.Incognito || d.Strip(w.ID) == nil {
		s = d.defaultStrip(closed.Incognito)
		return s, len(s.Slots), model.NoGroup
	}
	s = d.Strip(w.ID)
	index = len(s.Slots)
	if sameRun && w.ID == closed.Window {
		index = max(0, min(closed.Index, index))
	}
	return s, index, group
}

// livingGroup returns a closed tab's group, or one that has taken its title, or nil.
func (d *drafter) livingGroup(closed ClosedTab, sameRun bool) (found *model.Group) {
	if closed.Group == nil {
		return nil
	}
	for _, g := range d.b.OrderedGroups() {
		switch {
		case d.b.Notes.Awaits(g.ID) || d.b.Window(g.WindowID).Incognito != closed.Incognito:
		case sameRun && g.ID == closed.Group.ID:
			return g
		case g.Title != "" && g.Title == closed.Group.Title && (found == nil || sameRun && g.WindowID == closed.Window):
			found = g
		}
	}
	return found
}
