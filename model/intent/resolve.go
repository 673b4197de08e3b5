package intent

import (
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

// Draft is an intent worked out against one browser.
type Draft struct {
	plan.Wish
	// Label says what it does, and Idle why there is nothing to do if so.
	Label, Idle string
	// Tabs are the tabs that it is about.
	Tabs  []model.TabID
	Notes []string
	// Spared are the tabs that it leaves alone although they were selected.
	Spared []Spared
	// Unsearched counts the tabs that it leaves out because their text is not known.
	Unsearched int
	// Seen has the tabs to close or put to sleep as the person saw them, if they did.
	Seen map[model.TabID]model.Seen
}

// scope says which tabs a kind takes when none are given.
type scope int

const (
	mustName scope = iota
	noTabs
	allTabs
	currentWindow
)

type definition struct {
	scope scope
	draft func(*drafter) error
}

func define(kind Kind) (definition, bool) {
	d, ok := map[Kind]definition{
		Group:       {mustName, (*drafter).group},
		MakeGroups:  {noTabs, (*drafter).makeGroups},
		Collapse:    {mustName, (*drafter).collapse},
		Switch:      {noTabs, (*drafter).switchProject},
		Ungroup:     {mustName, (*drafter).ungroup},
		Set:         {noTabs, (*drafter).set},
		Move:        {mustName, (*drafter).move},
		Nudge:       {mustName, (*drafter).nudge},
		Merge:       {allTabs, (*drafter).merge},
		Open:        {noTabs, (*drafter).open},
		Reopen:      {noTabs, (*drafter).reopen},
		Duplicate:   {mustName, (*drafter).duplicate},
		Close:       {mustName, (*drafter).close},
		Send:        {mustName, (*drafter).close},
		Pin:         {mustName, (*drafter).pin},
		Unpin:       {mustName, (*drafter).pin},
		Mute:        {mustName, (*drafter).mute},
		Unmute:      {mustName, (*drafter).mute},
		Reload:      {mustName, (*drafter).reload},
		Sleep:       {mustName, (*drafter).sleep},
		Focus:       {mustName, (*drafter).focus},
		Sort:        {currentWindow, (*drafter).sort},
		GroupBySite: {allTabs, (*drafter).groupBySite},
		Dedupe:      {allTabs, (*drafter).dedupe},
		Tidy:        {allTabs, (*drafter).tidy},
		Arrange:     {noTabs, (*drafter).arrange},
	}[kind]
	return d, ok
}

// SpansBrowsers reports whether the intent looks for its tabs in every browser, as a
// query does, instead of being about things that lie in one.
func (in Intent) SpansBrowsers() bool {
	d, _ := define(in.Kind)
	pointed := len(in.Tabs) > 0 || in.Group != "" || in.Window != "" || in.Into != "" || in.To != "" && in.To != NewWindow
	return !pointed && in.Kind != Focus && (d.scope == allTabs || in.Query != "")
}

// drafter edits a copy of the browser's arrangement into the one wanted.
type drafter struct {
	Draft
	in   Intent
	b    *model.Browser
	now  time.Time
	tabs []*model.Tab
}

// Resolve works out what the intent wants of b, which is in arrangement base.
func Resolve(b *model.Browser, base plan.Arrangement, in Intent, now time.Time) (Draft, error) {
	def, ok := define(in.Kind)
	if !ok {
		return Draft{}, model.Errorf(model.Usage, "%q is not something that can be done to tabs", in.Kind)
	}
	d := &drafter{Draft: Draft{Wish: plan.From(base), Idle: "Nothing to change"}, in: in, b: b, now: now}
	if in.Kind == Focus && in.Previous {
		def = definition{noTabs, (*drafter).focusPrevious}
	}
	if def.scope != noTabs {
		var err error
		if d.tabs, d.Unsearched, err = in.Select(b, now); err != nil {
			return Draft{}, err
		}
		d.Tabs = model.IDs(d.tabs)
		if len(d.tabs) == 0 {
			d.Idle = "No tab matches"
			return d.Draft, nil
		}
	}
	err := def.draft(d)
	if err == nil {
		d.keepSplitsTogether()
	}
	return d.Draft, err
}

// Select returns the tabs that the intent is about, in strip order. Naming no
// tabs never means all of them, except to the kinds that tidy. It also counts the
// tabs that are left out because their text is not known.
func (in Intent) Select(b *model.Browser, now time.Time) (tabs []*model.Tab, unsearched int, err error) {
	q, err := query.Parse(in.Query)
	if err == nil {
		err = q.Check(b)
	}
	if err != nil {
		return nil, 0, err
	}
	tests, err := in.tests(b, q)
	if err != nil {
		return nil, 0, err
	}
	judge := q.Judge(b, now)
	for t := range b.Tabs() {
		if slices.ContainsFunc(tests, func(test func(*model.Tab) bool) bool { return !test(t) }) {
			continue
		}
		switch judge(t) {
		case query.Match:
			tabs = append(tabs, t)
		case query.Unsearched:
			unsearched++
		}
	}
	return tabs, unsearched, nil
}

// SearchesText reports whether the intent depends on what pages say.
func (in Intent) SearchesText() bool {
	return query.SearchesText(in.Query) ||
		slices.ContainsFunc(in.Rules, func(r Rule) bool { return query.SearchesText(r.Query) })
}

// tests returns what a tab must pass besides the intent's query.
func (in Intent) tests(b *model.Browser, q query.Query) (tests []func(*model.Tab) bool, err error) {
	if len(in.Tabs) > 0 {
		named := make(plan.Set, len(in.Tabs))
		for _, id := range in.Tabs {
			if b.Tab(id) == nil {
				return nil, model.NoTab(id)
			}
			named[b.Follow(id)] = true
		}
		tests = append(tests, func(t *model.Tab) bool { return named[t.ID] })
	}
	if in.Group != "" {
		g, err := b.FindGroup(in.Group)
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(t *model.Tab) bool { return t.GroupID == g.ID })
	}
	def, _ := define(in.Kind)
	unnamed := len(tests) == 0 && q.Empty() && in.Window == ""
	if unnamed && (def.scope == mustName || in.Query != "") {
		return nil, model.Errorf(model.Usage,
			"say which tabs: give their ids, - to read ids from stdin, or a --query that is not empty")
	}
	if in.Window != "" || unnamed && def.scope == currentWindow {
		w, err := findWindow(b, in.Window)
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(t *model.Tab) bool { return t.WindowID == w.ID })
	}
	return tests, nil
}

func findWindow(b *model.Browser, ref string) (*model.Window, error) {
	if ref != "" {
		return b.FindWindow(ref)
	}
	if w := b.CurrentWindow(); w != nil {
		return w, nil
	}
	return nil, model.Errorf(model.WindowNotFound, "the browser has no window open")
}

// setLabel sets Label, naming a single tab by its title.
func (d *drafter) setLabel(verb string, tabs []*model.Tab, rest string) {
	d.Label = verb + " " + Name(tabs) + rest
}

// Name writes one tab as its title and several as their number.
func Name(tabs []*model.Tab) string {
	if len(tabs) != 1 {
		return model.Count(len(tabs), "tab")
	}
	title := []rune(tabs[0].Text().Title)
	if len(title) > 40 {
		title = append(title[:39], '…')
	}
	return "“" + string(title) + "”"
}

// Describe writes a tab as its Name and site, with the states that protect it.
func Describe(t *model.Tab) string {
	text := Name([]*model.Tab{t}) + "  " + t.Text().Host
	if states := t.Protection(); states != 0 {
		text += "  (" + states.String() + ")"
	}
	return text
}

func (d *drafter) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func (d *drafter) chosen() plan.Set { return plan.SetOf(d.Tabs) }

// byWindow cuts tabs, which are in strip order, into one run for each window.
func byWindow(tabs []*model.Tab) (runs [][]*model.Tab) {
	for start, i := 0, 1; i <= len(tabs); i++ {
		if i == len(tabs) || tabs[i].WindowID != tabs[start].WindowID {
			runs = append(runs, tabs[start:i:i])
			start = i
		}
	}
	return runs
}

func filter(tabs []*model.Tab, keep func(*model.Tab) bool) []*model.Tab {
	return slices.DeleteFunc(slices.Clone(tabs), func(t *model.Tab) bool { return !keep(t) })
}

func checkNormal(w *model.Window, what string) error {
	if !w.Normal() {
		return model.Errorf(model.BrowserError, "a %s window cannot %s: use a normal window", w.Type, what)
	}
	return nil
}
