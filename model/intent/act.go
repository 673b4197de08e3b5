package intent

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

func (d *drafter) close() error {
	among := model.AllProtections
	if d.in.Kind == Send {
		among = model.Edited // Sending keeps everything but typed text.
	}
	tabs, err := d.spare(d.tabs, among)
	d.Close = plan.CloseOrder(tabs)
	d.Tabs = model.IDs(tabs)
	d.Idle = "Nothing was closed"
	d.setLabel("Closed", tabs, "")
	return err
}

func (d *drafter) pin() error {
	on := d.in.Kind == Pin
	for _, tabs := range byWindow(d.tabs) {
		if err := checkNormal(d.b.Window(tabs[0].WindowID), "pin tabs"); err != nil && on {
			return err
		}
	}
	d.Each(d.chosen(), func(slot *plan.Slot) { slot.Pinned = on })
	verb := "Unpinned"
	if on {
		verb = "Pinned"
	}
	d.setLabel(verb, filter(d.tabs, func(t *model.Tab) bool { return t.Pinned != on }), "")
	return nil
}

func (d *drafter) mute() error {
	on := d.in.Kind == Mute
	d.Each(d.chosen(), func(slot *plan.Slot) { slot.Muted = on })
	verb := "Unmuted"
	if on {
		verb = "Muted"
	}
	d.setLabel(verb, filter(d.tabs, func(t *model.Tab) bool { return t.MutedInfo.Muted != on }), "")
	return nil
}

func (d *drafter) reload() error {
	tabs, err := d.spare(d.tabs, model.Edited)
	d.Tabs = model.IDs(tabs)
	d.Idle = "Nothing was reloaded"
	d.Reload = d.Tabs
	d.setLabel("Reloaded", tabs, "")
	return err
}

func (d *drafter) sleep() error {
	tabs, err := d.spare(filter(d.tabs, plan.CanSleep), model.AllProtections)
	if awake := filter(d.tabs, func(t *model.Tab) bool { return !t.Asleep() && !plan.CanSleep(t) }); len(awake) > 0 {
		d.note("Left %s awake: a tab cannot sleep while it is the one its window shows, or before its page has arrived",
			Name(awake))
	}
	d.Sleep = model.IDs(tabs)
	d.setLabel("Put", tabs, " to sleep")
	return err
}

func (d *drafter) focus() error {
	if len(d.tabs) > 1 {
		return model.Errorf(model.Usage, "%d tabs match, and only one can be shown", len(d.tabs))
	}
	d.show(d.Strip(d.tabs[0].WindowID), d.tabs[0].ID)
	d.setLabel("Showed", d.tabs, "")
	return nil
}

func (d *drafter) show(s *plan.Strip, id model.TabID) {
	s.Active = id
	d.Raise = s.Window
	if group := s.Slots[s.Index(id)].Group; group != model.NoGroup {
		look := d.Looks[group]
		look.Collapsed = false
		d.Looks[group] = look
	}
}

func (d *drafter) arrange() error {
	if e := d.in.Edit; e == nil || slices.Contains(e.From.Strips, nil) || slices.Contains(e.To.Strips, nil) {
		return model.Errorf(model.Usage, "there is no edit to make")
	}
	currentIDs := plan.NewIDs().In(d.b)
	edit := plan.Edit{
		From:  currentIDs.Arrangement(d.in.Edit.From),
		To:    currentIDs.Arrangement(d.in.Edit.To),
		Force: d.in.Edit.Force,
	}
	var conflicts plan.Conflicts
	d.Arrangement, conflicts = edit.Rebase(d.Arrangement)
	d.Notes = Explain(d.b, conflicts)
	for _, s := range d.Strips {
		w := d.b.Window(s.Window)
		for _, slot := range s.Slots {
			t := d.b.Tab(slot.Tab)
			if t == nil || t.WindowID == s.Window {
				continue
			}
			if w == nil {
				w = &model.Window{Type: "normal", Incognito: t.Incognito}
				s.Incognito = t.Incognito
			}
			d.tabs = []*model.Tab{t}
			if err := d.checkDestination(w); err != nil {
				return err
			}
		}
	}
	var closing []*model.Tab
	for _, id := range d.in.Tabs {
		if t := d.b.Tab(id); t != nil && !slices.Contains(closing, t) {
			closing = append(closing, t)
		}
	}
	closing, err := d.spare(closing, model.Edited)
	if err != nil {
		return err
	}
	d.Close = plan.CloseOrder(closing)
	d.Label = "Edited the tabs"
	if len(closing) > 0 {
		d.Label += ", closing " + Name(closing)
	}
	return nil
}

// Explain says what an edit or an undo left alone.
func Explain(b *model.Browser, c plan.Conflicts) (notes []string) {
	var moved []*model.Tab
	for _, id := range c.Moved {
		moved = append(moved, b.Tab(id))
	}
	if len(moved) > 0 {
		notes = append(notes, "Left "+Name(moved)+" alone: changed since")
	}
	if len(c.Gone) > 0 {
		notes = append(notes, "Could not move "+model.Count(len(c.Gone), "tab")+": closed since")
	}
	for _, id := range c.Groups {
		notes = append(notes, "Left the group "+b.Groups[id].Label()+" as it is: changed since")
	}
	return notes
}
