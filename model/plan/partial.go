package plan

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
)

// CutShort returns the change as it really turned out, for a plan that ended in
// the arrangement now before it had sent its close. What others did meanwhile is
// no part of it.
func (c Change) CutShort(now Arrangement) Change {
	before := c.Before.places()
	planned := c.After.places()
	notOurs := Set{}
	for id, at := range now.places() {
		from, old := before[id]
		to, stays := planned[id]
		if !stays {
			to = from
		}
		_, opened := c.Opened[id]
		notOurs[id] = !opened && (!old || !at.between(from, to))
	}
	after := now.Clone()
	after.Take(notOurs)
	after.Strips = slices.DeleteFunc(after.Strips, func(s *Strip) bool { return len(s.Slots) == 0 })
	for id, was := range c.Before.Looks {
		look, exists := after.Looks[id]
		if exists && look != c.After.Looks[id] {
			after.Looks[id] = was
		}
	}
	c.Before = c.Before.Clone()
	c.Before.Take(notOurs)
	c.After = after
	c.Closed = nil
	c.trimLooks()
	return c
}

// Sparing returns the change without the closing of those Closed tabs that are still open.
func (c Change) Sparing(open func(model.TabID) bool) Change {
	settled := Set{}
	for id := range c.After.places() {
		settled[id] = true
	}
	closed := map[model.TabID]Page{}
	for id, page := range c.Closed {
		if !open(id) {
			closed[id] = page
			settled[id] = true
		}
	}
	if len(closed) == len(c.Closed) {
		return c
	}
	after := From(c.After)
	for _, s := range c.Before.Strips {
		after.addUnmentioned(s, settled)
		for _, slot := range s.Slots {
			if _, kept := after.Looks[slot.Group]; !kept && !settled[slot.Tab] && slot.Group != model.NoGroup {
				after.Looks[slot.Group] = c.Before.Looks[slot.Group]
			}
		}
	}
	c.After = after.Arrangement
	c.Closed = closed
	return c
}

// Without returns the change as if some tabs had had no part in it.
func (c Change) Without(tabs Set) Change {
	c = Renaming{same[model.TabID], same[model.GroupID], same[model.WindowID]}.Change(c)
	for _, a := range []*Arrangement{&c.Before, &c.After} {
		a.Take(tabs)
		a.Legalize()
	}
	for id := range tabs {
		delete(c.Closed, id)
		delete(c.Opened, id)
		delete(c.Landmarks, id)
	}
	return c
}
