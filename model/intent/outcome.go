package intent

import (
	"maps"

	"github.com/tabtiller/tabtiller/model"
)

// Outcome is what an intent did, or would do.
type Outcome struct {
	// Label says it in clean words, such as "Grouped 2 tabs as Research".
	Label string `json:"label"`
	// Changed is false when there was nothing to do.
	Changed bool `json:"changed"`
	// Undoable says that a step was added to the history.
	Undoable bool `json:"undoable"`
	// Tabs are the tabs acted on or opened, by the ids that they have now.
	Tabs []model.TabID `json:"tabs"`
	// Groups are the groups that those tabs are now in.
	Groups []model.GroupID `json:"groups,omitempty"`
	Closed []model.TabID   `json:"closed,omitempty"`
	Calls  []Call          `json:"calls"`
	// Spared are the tabs that were selected and left alone.
	Spared []Spared `json:"spared,omitempty"`
	// Unsearched counts the tabs that a text: term left out because their text is not known.
	Unsearched int `json:"unsearched,omitempty"`
	// Shown, after a dry run, is what to put in the Shown of the real one.
	Shown map[model.TabID]model.Seen `json:"shown,omitempty"`
	// Step is the step of the history that it added, or that an undo or a redo is about.
	Step int `json:"step,omitempty"`
	// Notes are clean remarks for the person: what was skipped, and why.
	Notes []string `json:"notes,omitempty"`
	// Quits says that it closes the browser's last tab.
	Quits bool `json:"quits,omitempty"`
	// EndsShared names the shared groups that it ends.
	EndsShared []string `json:"endsShared,omitempty"`
}

// Merge adds another outcome to o, which may be the zero Outcome. The Label joins
// those of the outcomes that changed something, and is the latest if none did.
// Step stays as it is, since several outcomes have no one step.
func (o *Outcome) Merge(other Outcome) {
	switch {
	case !o.Changed:
		o.Label = other.Label
	case other.Changed:
		o.Label += "; " + other.Label
	}
	o.Changed = o.Changed || other.Changed
	o.Undoable = o.Undoable || other.Undoable
	o.Quits = o.Quits || other.Quits
	o.Tabs = append(o.Tabs, other.Tabs...)
	o.Groups = append(o.Groups, other.Groups...)
	o.Closed = append(o.Closed, other.Closed...)
	o.Calls = append(o.Calls, other.Calls...)
	o.Spared = append(o.Spared, other.Spared...)
	o.Unsearched += other.Unsearched
	o.Notes = append(o.Notes, other.Notes...)
	o.EndsShared = append(o.EndsShared, other.EndsShared...)
	if o.Shown == nil {
		o.Shown = maps.Clone(other.Shown)
	} else {
		maps.Copy(o.Shown, other.Shown)
	}
}

// NewOutcome returns an outcome in which nothing has changed. Its lists are empty, and not null, in JSON.
func NewOutcome(label string) Outcome {
	return Outcome{Label: label, Tabs: []model.TabID{}, Calls: []Call{}}
}

// AddSpared adds tabs of b that were left alone, with a note that says so.
func (o *Outcome) AddSpared(b *model.Browser, spared []Spared) {
	if len(spared) > 0 {
		o.Spared = append(o.Spared, spared...)
		o.Notes = append(o.Notes, DescribeSpared(b, spared))
	}
}
