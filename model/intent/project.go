package intent

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Project is a group, or else a named window.
type Project struct {
	Group  *model.Group
	Window *model.Window
	Name   string
	// Last is the tab that was used last, and Tabs counts them all.
	Last *model.Tab
	Tabs int
}

// Intent returns the switch to the project.
func (p Project) Intent() Intent {
	if p.Group != nil {
		return Intent{Kind: Switch, Group: strconv.Itoa(int(p.Group.ID))}
	}
	return Intent{Kind: Switch, Window: strconv.Itoa(int(p.Window.ID))}
}

// Projects lists b's projects, the one that was used last first. A tab counts for its group, and
// only a loose one for its window.
func Projects(b *model.Browser) (projects []Project) {
	for _, w := range b.Windows {
		var loose *model.Tab
		for _, t := range w.Tabs {
			g := b.Groups[t.GroupID]
			last := len(projects) - 1
			switch {
			case g == nil:
				loose = laterShown(b, loose, t)
			case last >= 0 && projects[last].Group == g:
				projects[last].Last = laterShown(b, projects[last].Last, t)
				projects[last].Tabs++
			default:
				projects = append(projects, Project{Group: g, Window: w, Name: g.Title, Last: t, Tabs: 1})
			}
		}
		if name := b.Notes.WindowNames[w.ID]; name != "" && len(w.Tabs) > 0 {
			// With no loose tab it ranks behind its groups.
			projects = append(projects, Project{Window: w, Name: name, Last: cmp.Or(loose, &model.Tab{}), Tabs: len(w.Tabs)})
		}
	}
	projects = slices.DeleteFunc(projects, func(p Project) bool { return p.Group != nil && b.Notes.Awaits(p.Group.ID) })
	slices.SortStableFunc(projects, func(x, y Project) int { return cmp.Compare(b.LastShown(y.Last), b.LastShown(x.Last)) })
	return projects
}

// laterShown returns whichever tab was in front last. The first may be nil.
func laterShown(b *model.Browser, x, y *model.Tab) *model.Tab {
	if x == nil || b.LastShown(y) > b.LastShown(x) {
		return y
	}
	return x
}

// Current reports whether the person is in the project now.
func (p Project) Current(b *model.Browser) bool { return b.InFront(p.Last) }

func (d *drafter) switchProject() error {
	if d.in.Group == "" {
		w, err := d.b.FindWindow(d.in.Window)
		if err != nil {
			return err
		}
		s := d.Strip(w.ID)
		d.show(s, cmp.Or(s.Active, s.Slots[0].Tab))
		d.Tabs = []model.TabID{s.Active}
		d.Label = "Switched to " + d.b.WindowLabel(w.ID)
		return nil
	}
	g, err := d.b.FindGroup(d.in.Group)
	if err != nil {
		return err
	}
	var last *model.Tab
	for _, t := range d.b.Members(g) {
		last = laterShown(d.b, last, t)
	}
	d.Tabs = []model.TabID{last.ID}
	d.enter(d.Strip(g.WindowID), last.ID)
	d.Label = "Switched to " + g.Label()
	return nil
}

// enter shows a tab, and collapses its window's other groups.
func (d *drafter) enter(s *plan.Strip, id model.TabID) {
	for _, slot := range s.Slots {
		// Collapsing freezes pages, which a session may be working in.
		if look, grouped := d.Looks[slot.Group]; grouped && !d.sessionsOwn(slot.Group) {
			look.Collapsed = true
			d.Looks[slot.Group] = look
		}
	}
	d.show(s, id)
}

func (d *drafter) sessionsOwn(id model.GroupID) bool {
	for tab := range d.b.Notes.Claims {
		if t := d.b.Tab(tab); t != nil && t.GroupID == id {
			return true
		}
	}
	return d.b.Notes.Awaits(id)
}

func (d *drafter) focusPrevious() error {
	var previous *model.Tab
	for t := range d.b.Tabs() {
		if !d.b.InFront(t) {
			previous = laterShown(d.b, previous, t)
		}
	}
	if previous == nil {
		d.Idle = "There is no other tab"
		return nil
	}
	d.tabs = []*model.Tab{previous}
	d.Tabs = model.IDs(d.tabs)
	return d.focus()
}
