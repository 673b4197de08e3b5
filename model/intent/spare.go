package intent

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

// Spared is a tab that a close, a sleep or a reload left alone.
type Spared struct {
	Tab model.TabID `json:"tabId"`
	// Reason is model.Navigated, or the states that protect it, such as "edited, pinned".
	Reason string `json:"reason"`
}

// BlindNote is what a confirmation says where the extension has no access to pages.
const BlindNote = "tabtiller cannot read this browser's pages, so it cannot tell whether typed text would be lost"

// Spare divides tabs into those that may be taken and the others. Reason says why
// a tab is spared, and is empty for one that is not.
func Spare(tabs []*model.Tab, reason func(*model.Tab) string) (taken []*model.Tab, spared []Spared) {
	for _, t := range tabs {
		if why := reason(t); why != "" {
			spared = append(spared, Spared{t.ID, why})
		} else {
			taken = append(taken, t)
		}
	}
	return taken, spared
}

// DescribeSpared says in clean words which of b's tabs were spared, and why.
func DescribeSpared(b *model.Browser, spared []Spared) string {
	counts := map[string]int{}
	for _, s := range spared {
		first, _, _ := strings.Cut(s.Reason, ",")
		counts[first]++
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, strconv.Itoa(counts[reason])+" "+reason)
	}
	if t := b.Tab(spared[0].Tab); len(spared) == 1 && t != nil {
		return "Spared " + Name([]*model.Tab{t}) + ": " + spared[0].Reason
	}
	return "Spared " + model.Count(len(spared), "tab") + ": " + strings.Join(parts, ", ")
}

// spare returns those of tabs that the intent may close, discard or reload. A query
// spares the states in among that it does not ask for. A group or a window spares
// edited tabs, and from sleep playing ones. An edited tab that is named refuses the
// whole intent.
func (d *drafter) spare(tabs []*model.Tab, among model.Protection) ([]*model.Tab, error) {
	spares := model.Edited
	if d.in.Kind == Sleep && len(d.in.Tabs) == 0 {
		spares |= model.Playing
	}
	if d.in.Force {
		spares = 0
	} else if d.in.Query != "" {
		q, _ := query.Parse(d.in.Query) // Select has refused one that cannot be read.
		spares = q.Spares() & among
	}
	tabs = d.AsShown(d.b, tabs, d.in.Shown)
	namedByID := d.in.Query == "" && len(d.in.Tabs) > 0
	edited := filter(tabs, func(t *model.Tab) bool { return t.Edited })
	if len(edited) > 0 && namedByID && !d.in.Force {
		return nil, model.Errorf(model.TabEdited,
			"nothing was done, because what was typed into %s would be lost: --force does it anyway", Name(edited))
	}
	taken, spared := Spare(tabs, func(t *model.Tab) string { return (t.Protection() & spares).String() })
	d.Spared = append(d.Spared, spared...)
	return taken, nil
}

// AsShown returns those of tabs that are still as the person was shown them, and
// notes the others as spared. With shown nil, that is all of them.
func (d *Draft) AsShown(b *model.Browser, tabs []*model.Tab, shown map[model.TabID]model.Seen) []*model.Tab {
	if shown == nil {
		return tabs
	}
	d.Seen = make(map[model.TabID]model.Seen, len(shown))
	for id, seen := range shown {
		d.Seen[b.Follow(id)] = seen
	}
	tabs = filter(tabs, func(t *model.Tab) bool {
		_, listed := d.Seen[t.ID]
		return listed
	})
	taken, spared := Spare(tabs, func(t *model.Tab) string { return d.Seen[t.ID].Changed(t) })
	d.Spared = append(d.Spared, spared...)
	return taken
}

// Narrow holds the intent to what its dry run showed. A tab that the dry run spared
// for having changed is spared, and reported, again.
func (in *Intent) Narrow(dryRun Outcome) {
	shown := maps.Collect(maps.All(dryRun.Shown))
	for _, spared := range dryRun.Spared {
		if seen, ok := in.Shown[spared.Tab]; ok {
			shown[spared.Tab] = seen
		}
	}
	in.Step = dryRun.Step
	in.Shown = shown
}
