package intent

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// MaxOpen is the most tabs that one intent opens.
const MaxOpen = 20000

func (d *drafter) open() error {
	if len(d.in.URLs) == 0 || len(d.in.URLs) > MaxOpen {
		return model.Errorf(model.Usage, "give between 1 and %d URLs to open", MaxOpen)
	}
	var block []plan.Slot
	var reused []*model.Tab
	open := d.reusable()
	for _, typed := range d.in.URLs {
		address, err := model.ParseAddress(typed)
		if err != nil {
			return err
		}
		if t := open[model.KeyOf(address)]; t != nil {
			reused = append(reused, t)
			d.Tabs = append(d.Tabs, t.ID)
			continue
		}
		block = append(block, d.NewTab(plan.Page{URL: address, Asleep: len(block) >= plan.AwakeLimit}))
		d.Tabs = append(d.Tabs, block[len(block)-1].Tab)
	}
	if block != nil {
		if err := d.place(block); err != nil {
			return err
		}
	} else {
		d.setLabel("Showed", reused, ", which was open already")
		d.Idle = "Open already"
	}
	for _, s := range d.Strips {
		if s.Index(d.Tabs[0]) >= 0 && !d.in.Background {
			d.show(s, d.Tabs[0])
		}
	}
	return nil
}

// reusable returns the person's tabs by their pages, if the intent may take those.
func (d *drafter) reusable() map[string]*model.Tab {
	open := map[string]*model.Tab{}
	for t := range d.b.Tabs() {
		if !d.in.Reuse {
			break
		}
		if _, owned := d.b.Notes.Claims[t.ID]; !owned && !t.Incognito {
			open[t.Text().Key()] = laterShown(d.b, open[t.Text().Key()], t)
		}
	}
	return open
}

// place puts new tabs where the intent wants them.
func (d *drafter) place(block []plan.Slot) error {
	s, group, err := d.destination(false)
	if model.CodeOf(err) == model.GroupNotFound && !numeric(d.in.Into) {
		title := d.in.Into
		d.Strips = slices.DeleteFunc(d.Strips, func(s *plan.Strip) bool { return len(s.Slots) == 0 })
		d.in.Into = ""
		d.in.Title = &title
		s, group, err = d.destination(false)
	}
	if err != nil {
		return err
	}
	if s == nil {
		s = d.defaultStrip(false)
	} else if w := d.b.Window(s.Window); w != nil && !w.Normal() {
		return checkNormal(w, "take in tabs")
	}
	index, group, err := d.dropPlace(s, block, group, nil)
	if err != nil {
		return err
	}
	if d.in.Title != nil && group == model.NoGroup {
		group = d.NewGroup(model.Look{Title: *d.in.Title, Color: d.freeColor(s)})
	}
	d.drop(s, block, index, group, nil)
	d.Label = "Opened " + model.Count(len(block), "tab")
	if len(block) == 1 {
		d.Label = "Opened " + model.Clean(model.Redact(d.Open[block[0].Tab].URL))
	}
	return nil
}

func numeric(ref string) bool {
	return !slices.ContainsFunc([]byte(ref), func(c byte) bool { return c < '0' || c > '9' })
}

// defaultStrip returns the strip where a tab with no place of its own belongs.
func (d *drafter) defaultStrip(incognito bool) *plan.Strip {
	if w := d.b.CurrentWindow(); w != nil && w.Incognito == incognito && d.Strip(w.ID) != nil {
		return d.Strip(w.ID)
	}
	for _, s := range slices.Backward(d.Strips) {
		if w := d.b.Window(s.Window); s.Incognito == incognito && (w == nil || w.Normal()) {
			return s
		}
	}
	return d.NewWindow(incognito)
}

func (d *drafter) duplicate() error {
	d.Tabs = nil
	for _, t := range d.tabs {
		s := d.Strip(t.WindowID)
		copied := d.NewTab(plan.Page{URL: t.Address(), Copy: t.ID})
		if d.b.Window(t.WindowID).Normal() {
			copied.Group = t.GroupID
			copied.Pinned = t.Pinned
			s.Slots = slices.Insert(s.Slots, s.Index(t.ID)+1, copied)
		} else {
			s = d.defaultStrip(t.Incognito)
			s.Slots = append(s.Slots, copied)
		}
		d.Tabs = append(d.Tabs, copied.Tab)
	}
	d.setLabel("Duplicated", d.tabs, "")
	return nil
}
