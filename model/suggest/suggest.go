// Package suggest gives a browser's tabs to package topics, and its proposals back as groups.
package suggest

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/topics"
)

// Group is a group to make, or an addition to one. Its text is clean.
type Group struct {
	Title string      `json:"title"`
	Color model.Color `json:"color"`
	// Into is the group that it adds to, or 0.
	Into model.GroupID `json:"groupId,omitempty"`
	Tabs []Tab         `json:"tabs"`
}

// Tab is a tab of a Group, and Why it is there.
type Tab struct {
	ID    model.TabID `json:"id"`
	URL   string      `json:"url"`
	Title string      `json:"title"`
	Why   string      `json:"why,omitempty"`
}

// Plans returns what to put in an intent.MakeGroups.
func Plans(groups []Group) (plans []intent.GroupPlan) {
	for _, g := range groups {
		plan := intent.GroupPlan{Title: g.Title, Color: g.Color, Into: g.Into}
		for _, t := range g.Tabs {
			plan.Tabs = append(plan.Tabs, t.ID)
		}
		plans = append(plans, plan)
	}
	return plans
}

// Tabs is a copy of what matters of a browser, so that it can be analyzed while that changes.
type Tabs struct {
	tabs   []topics.Tab
	ids    []model.TabID
	groups []model.Group
	colors []model.Color
}

// Of copies the groups of b that can be joined, and those of chosen that are to be placed. Lead
// gives the start of a page's text, and may be nil.
func Of(b *model.Browser, chosen []*model.Tab, lead func(*model.Tab) string) *Tabs {
	s := &Tabs{}
	groups := map[model.GroupID]int{}
	for _, g := range b.OrderedGroups() {
		s.colors = append(s.colors, g.Color)
		if intent.Joinable(b, g) {
			s.groups = append(s.groups, *g)
			groups[g.ID] = len(s.groups)
		}
	}
	placed := plan.SetOf(model.IDs(chosen))
	var tabs []*model.Tab
	numbers := map[model.TabID]int{}
	for t := range b.Tabs() {
		if placed[t.ID] || groups[t.GroupID] != 0 {
			tabs = append(tabs, t)
			numbers[t.ID] = len(tabs)
		}
	}
	s.ids = model.IDs(tabs)
	s.tabs = make([]topics.Tab, len(tabs))
	for i, t := range tabs {
		tab := topics.Tab{Title: t.Text().Title, URL: t.Text().Inner, Window: int(t.WindowID)}
		tab.Opened, tab.Used = timeOf(t.Opened), timeOf(t.LastAccessed)
		if !placed[t.ID] {
			tab.Group = groups[t.GroupID]
		}
		if opener := b.Follow(t.Opener); opener != 0 {
			tab.Opener = numbers[opener]
			// The first tab that was opened from one that has closed stands in for that.
			if b.Tab(opener) == nil && tab.Opener == 0 {
				numbers[opener] = i + 1
			}
		}
		if lead != nil {
			tab.Text = lead(t)
		}
		s.tabs[i] = tab
	}
	return s
}

// Loose returns those of tabs that groups may be proposed for.
func Loose(b *model.Browser, tabs []*model.Tab) []*model.Tab {
	return slices.DeleteFunc(slices.Clone(tabs), func(t *model.Tab) bool { return t.Incognito || !intent.Loose(b, t) })
}

func timeOf(millis float64) time.Time {
	if millis <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(millis))
}

func (s *Tabs) analyze() *topics.Analysis {
	titles := make([]string, len(s.groups))
	for i, g := range s.groups {
		titles[i] = g.Title
	}
	return topics.Analyze(s.tabs, titles)
}

// For returns the work of proposing groups at a grain or, if a group of b is named, only the
// addition to that. The work does not look at b.
func (s *Tabs) For(b *model.Browser, group string, grain int) func() ([]Group, []Tab, error) {
	var id model.GroupID
	var err error
	if grain < topics.Coarsest || grain > topics.Finest {
		err = model.Errorf(model.Usage, "the grain is from %d (coarsest) to %d (finest)", topics.Coarsest, topics.Finest)
	} else if group != "" {
		var g *model.Group
		if g, err = b.FindGroup(group); err == nil {
			id = g.ID
		}
	}
	return func() ([]Group, []Tab, error) {
		switch {
		case err != nil:
			return nil, nil, err
		case id != 0:
			addition, err := s.belonging(id)
			return []Group{addition}, nil, err
		}
		groups, strays := s.propose(grain)
		return groups, strays, nil
	}
}

// propose returns groups for the chosen tabs, the largest first, and the tabs that fit none.
// Grain is as for topics.Analysis.Propose.
func (s *Tabs) propose(grain int) (groups []Group, strays []Tab) {
	used := slices.Clone(s.colors)
	grouped := make([]bool, len(s.tabs))
	for _, p := range s.analyze().Propose(grain) {
		g := s.group(p.Into, p.Members)
		if p.Into == 0 {
			g.Title, g.Color = model.Clean(p.Title), model.LeastUsedColor(used)
			used = append(used, g.Color)
		}
		for _, m := range p.Members {
			grouped[m.Tab] = true
		}
		groups = append(groups, g)
	}
	for i, t := range s.tabs {
		if t.Group == 0 && !grouped[i] {
			strays = append(strays, s.tab(topics.Member{Tab: i}))
		}
	}
	return groups, strays
}

// belonging returns the addition of the chosen tabs that belong in a group. It may have none.
func (s *Tabs) belonging(id model.GroupID) (Group, error) {
	number := 1 + slices.IndexFunc(s.groups, func(g model.Group) bool { return g.ID == id })
	if number == 0 {
		return Group{}, model.Errorf(model.Usage, "no tabs are suggested for a group that is shared, incognito or a session's")
	}
	return s.group(number, s.analyze().Belonging(number)), nil
}

// Home returns, without its tabs, the likeliest group for some of the chosen ones, or else a new one.
func (s *Tabs) Home(ids []model.TabID) Group {
	wanted := plan.SetOf(ids)
	var tabs []int
	for i, id := range s.ids {
		if wanted[id] {
			tabs = append(tabs, i)
		}
	}
	if tabs == nil {
		return Group{}
	}
	analysis := s.analyze()
	if number := analysis.LikeliestGroup(tabs); number != 0 {
		return s.group(number, nil)
	}
	return Group{Title: model.Clean(analysis.Name(tabs))}
}

// group returns members as a Group, which adds to the one with a number unless that is 0.
func (s *Tabs) group(number int, members []topics.Member) Group {
	g := Group{Tabs: make([]Tab, len(members))}
	if number != 0 {
		into := s.groups[number-1]
		g.Title, g.Color, g.Into = model.Clean(into.Title), into.Color, into.ID
	}
	for i, m := range members {
		g.Tabs[i] = s.tab(m)
	}
	return g
}

func (s *Tabs) tab(m topics.Member) Tab {
	return Tab{ID: s.ids[m.Tab], URL: s.tabs[m.Tab].URL, Title: s.tabs[m.Tab].Title, Why: m.Why}
}
