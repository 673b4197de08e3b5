package suggest

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Proposal is suggested groups as the person works on them.
type Proposal struct {
	Groups []*Draft
	// Strays stay loose.
	Strays []Tab
	// dropped holds the tabs that the person has taken out of a group.
	dropped plan.Set
}

// Draft is a Group of a Proposal.
type Draft struct {
	Group
	// Skipped leaves its tabs loose.
	Skipped bool
	// Edited says that the person has changed it, so that another grain leaves it as it is.
	Edited bool
}

// Take replaces what the person has not touched with newly suggested groups.
func (p *Proposal) Take(groups []Group, strays []Tab) {
	p.Groups = slices.DeleteFunc(p.Groups, func(d *Draft) bool { return !d.Edited && !d.Skipped })
	settled := plan.Set{}
	for _, d := range p.Groups {
		for _, t := range d.Tabs {
			settled[t.ID] = true
		}
	}
	p.Strays = nil
	// unsettled returns the tabs that are still to be placed.
	unsettled := func(tabs []Tab) (left []Tab) {
		for _, t := range tabs {
			if p.dropped[t.ID] && !settled[t.ID] {
				p.Strays = append(p.Strays, t)
			} else if !settled[t.ID] {
				left = append(left, t)
			}
		}
		return left
	}
	for _, g := range groups {
		g.Tabs = unsettled(g.Tabs)
		switch same := p.titled(g.Title); {
		case same != nil && !same.Skipped:
			same.Tabs = append(same.Tabs, g.Tabs...)
		case len(g.Tabs) > 1 || len(g.Tabs) == 1 && g.Into != 0:
			p.Groups = append(p.Groups, &Draft{Group: g})
		default:
			p.Strays = append(p.Strays, g.Tabs...)
		}
	}
	loose := unsettled(strays)
	p.Strays = append(p.Strays, loose...)
}

// Touched reports whether the person has changed anything.
func (p *Proposal) Touched() bool {
	return len(p.dropped) > 0 || slices.ContainsFunc(p.Groups, func(d *Draft) bool { return d.Edited || d.Skipped })
}

func (p *Proposal) titled(title string) *Draft {
	for _, d := range p.Groups {
		if title != "" && model.Fold(d.Title) == model.Fold(title) {
			return d
		}
	}
	return nil
}

// Rename gives a draft a title, and returns the draft that then has its tabs: it joins
// another of that title. An addition becomes a group of its own.
func (p *Proposal) Rename(d *Draft, title string) *Draft {
	if same := p.titled(title); same != nil && same != d {
		p.Merge(d, same)
		return same
	}
	if title != d.Title {
		d.Into = 0
	}
	d.Title = title
	d.Edited = true
	return d
}

// Merge moves all of a draft's tabs into another.
func (p *Proposal) Merge(from, into *Draft) {
	into.Tabs = append(into.Tabs, from.Tabs...)
	into.Edited = true
	into.Skipped = false
	p.Remove(from)
}

// Remove takes a draft and its tabs out of the proposal.
func (p *Proposal) Remove(d *Draft) {
	p.Groups = slices.DeleteFunc(p.Groups, func(other *Draft) bool { return other == d })
}

// Add adds an empty draft, for a tab to be moved to.
func (p *Proposal) Add(g Group) *Draft {
	if same := p.titled(g.Title); same != nil {
		return same
	}
	if g.Color == "" {
		var used []model.Color
		for _, d := range p.Groups {
			used = append(used, d.Color)
		}
		g.Color = model.LeastUsedColor(used)
	}
	p.Groups = append(p.Groups, &Draft{Group: g})
	return p.Groups[len(p.Groups)-1]
}

// Move puts a tab in a draft or, with nil, among the strays.
func (p *Proposal) Move(t Tab, into *Draft) {
	same := func(other Tab) bool { return other.ID == t.ID }
	p.Strays = slices.DeleteFunc(p.Strays, same)
	for _, d := range p.Groups {
		d.Tabs = slices.DeleteFunc(d.Tabs, same)
	}
	t.Why = "you put it here"
	if into != nil {
		into.Tabs = append(into.Tabs, t)
		into.Edited = true
	} else {
		if p.dropped == nil {
			p.dropped = plan.Set{}
		}
		p.dropped[t.ID] = true
		p.Strays = append(p.Strays, t)
	}
	p.Groups = slices.DeleteFunc(p.Groups, func(d *Draft) bool { return len(d.Tabs) == 0 })
}

// Accepted returns the groups that are not skipped.
func (p *Proposal) Accepted() (groups []Group) {
	for _, d := range p.Groups {
		if !d.Skipped {
			groups = append(groups, d.Group)
		}
	}
	return groups
}
