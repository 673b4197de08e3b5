package intent

import (
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

// Rule sends the tabs that match a query to a group.
type Rule struct {
	Query string `json:"query" toml:"query"`
	Group string `json:"group" toml:"group"`
	// Color applies when the group has to be made.
	Color string `json:"color,omitempty" toml:"color"`
}

// Check reports what is wrong with the rule.
func (r Rule) Check() error {
	_, _, err := r.parse()
	return err
}

func (r Rule) parse() (q query.Query, color model.Color, err error) {
	if q, err = query.Parse(r.Query); err != nil {
		return q, "", err
	}
	if q.Empty() || r.Group == "" {
		return q, "", model.Errorf(model.Usage, "a rule needs a query and a group")
	}
	if r.Color != "" {
		color, err = model.ParseColor(r.Color)
	}
	return q, color, err
}

// regroupDelay is how long rules leave alone a tab that was taken out of a group.
const regroupDelay = 10 * time.Minute

func (d *drafter) loose() []*model.Tab {
	return filter(d.tabs, func(t *model.Tab) bool { return Loose(d.b, t) })
}

func (d *drafter) tidy() error {
	if len(d.in.Rules) == 0 {
		d.Idle = "There are no rules: add a [[rules]] table with a query and a group to config.toml"
		return nil
	}
	left := d.loose()
	var placed []*model.Tab
	for i, rule := range d.in.Rules {
		q, color, err := rule.parse()
		if err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
		judge := q.Judge(d.b, d.now)
		matches := func(t *model.Tab) bool { return judge(t) == query.Match }
		d.Unsearched = max(d.Unsearched, len(filter(left, func(t *model.Tab) bool { return judge(t) == query.Unsearched })))
		tabs := filter(left, func(t *model.Tab) bool { return matches(t) && !d.justLeft(t, rule.Group) })
		for _, run := range byWindow(tabs) {
			d.groupInWindow(run, rule.Group, color)
		}
		left = slices.DeleteFunc(left, matches)
		placed = append(placed, tabs...)
	}
	d.Tabs = model.IDs(placed)
	d.setLabel("Grouped", placed, " by rule")
	d.Idle = "No loose tab matches a rule"
	return nil
}

func (d *drafter) justLeft(t *model.Tab, title string) bool {
	left := t.Left()
	return left != nil && left.Group.Title == title && left.By != string(Undo) && d.now.Sub(left.At) < regroupDelay
}

// groupBySite groups the loose tabs of each site that has two or more in a
// window, or a group there already.
func (d *drafter) groupBySite() error {
	d.Tabs = nil
	groups := 0
	for _, tabs := range byWindow(filter(d.loose(), func(t *model.Tab) bool { return model.Web(t.Text().Inner) })) {
		var sites []string
		bySite := map[string][]*model.Tab{}
		for _, t := range tabs {
			site := model.Site(t.Text().Host)
			if bySite[site] == nil {
				sites = append(sites, site)
			}
			bySite[site] = append(bySite[site], t)
		}
		for _, site := range sites {
			if same := bySite[site]; len(same) > 1 || d.groupTitled(d.Strip(same[0].WindowID), site) != model.NoGroup {
				d.groupInWindow(same, site, "")
				d.Tabs = append(d.Tabs, model.IDs(same)...)
				groups++
			}
		}
	}
	d.Label = "Grouped " + model.Count(len(d.Tabs), "tab") + " by site into " + model.Count(groups, "group")
	d.Idle = "No two loose tabs in a window share a site"
	return nil
}

func (d *drafter) dedupe() error {
	surplus, protected := d.b.Copies(d.tabs)
	_, d.Spared = Spare(protected, func(t *model.Tab) string { return t.Protection().String() })
	tabs := d.AsShown(d.b, filter(d.tabs, func(t *model.Tab) bool { return surplus[t.ID] != nil }), d.in.Shown)
	d.Close = plan.CloseOrder(tabs)
	d.Tabs = d.Close
	d.Label = "Closed " + model.Count(len(tabs), "duplicate")
	d.Idle = "There are no duplicates"
	if len(d.Spared) > 0 {
		d.Idle += " to close"
	}
	return nil
}
