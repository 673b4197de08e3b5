package act

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// outdatedNote is said while the extension is one that knows nothing of typed text.
const outdatedNote = "This browser's extension is too old to tell which tabs hold typed text: " +
	"run `tabtiller setup`, and reload it"

// warn notes in the outcome what the person should know before a part runs.
func (a *Action) warn(m *model.Browser, p *Part) {
	o := &a.Outcome
	if closed := len(p.change.Closed); closed > 0 && closed == m.TabCount() && len(p.change.Opened) == 0 {
		o.Quits = true
	}
	var ended []string
	for id := range p.change.Before.Looks {
		if _, stays := p.change.After.Looks[id]; stays {
			continue
		}
		if g := m.Groups[id]; g.Shared {
			o.EndsShared = append(o.EndsShared, g.Label())
		} else if g.Title != "" && !a.Unrecorded && a.Reverses == nil && a.Kind != intent.Nudge {
			ended = append(ended, g.Label())
		}
	}
	slices.Sort(ended)
	if len(ended) > 3 {
		ended = []string{model.Count(len(ended), "group")}
	}
	if len(ended) > 0 {
		o.Notes = append(o.Notes, "This ends "+strings.Join(ended, ", ")+", and any copy that Chrome had saved")
	}

	awake := func(t *model.Tab) bool { return !t.Asleep() }
	switch {
	case m.SeesTyping || !slices.ContainsFunc(m.Lookup(slices.Collect(maps.Keys(p.Seen))), awake):
	case p.Conn.Can.ReadPages:
		o.Notes = append(o.Notes, outdatedNote)
	case a.DryRun:
		o.Notes = append(o.Notes, intent.BlindNote)
	}
}

// describe adds a part's plan to the outcome of a dry run.
func (a *Action) describe(m *model.Browser, p *Part) {
	o := &a.Outcome
	if o.Shown == nil {
		o.Shown = map[model.TabID]model.Seen{}
	}
	for id := range p.Seen {
		o.Shown[id] = m.Tab(id).Seen()
	}
	for _, step := range p.steps {
		call := runner.Describe(m, p.Wish, step)
		if len(step.Tabs) > 1 {
			for _, t := range m.Lookup(step.Tabs) {
				call.Tabs = append(call.Tabs, intent.Describe(t))
			}
		}
		o.Calls = append(o.Calls, call)
	}
	o.Tabs = append(o.Tabs, realIDs(p.Tabs)...)
	o.Closed = append(o.Closed, realIDs(p.Close)...)
}

// realIDs leaves out the placeholders of tabs that have not been made.
func realIDs(ids []model.TabID) []model.TabID {
	return slices.DeleteFunc(slices.Clone(ids), func(id model.TabID) bool { return id <= 0 })
}

// summarize fills in the outcome from the mirror, and tells every client.
func (a *Action) summarize(tx *browsers.Tx, failure error) {
	o := &a.Outcome
	for _, p := range a.parts {
		if p.job != nil {
			p.summarize(p.Conn.Mirror(tx), o)
		}
	}
	if failure != nil {
		o.Changed = slices.ContainsFunc(o.Calls, func(c intent.Call) bool { return c.Error == "" })
		o.Label = "Not finished: " + o.Label
	}
	if len(a.parts) > 0 {
		e := model.NewEvent(model.Acted, o)
		e.Time = time.Now().UnixMilli()
		e.By = string(a.Kind)
		e.Who = a.who
		tx.Publish(a.parts[0].Conn.Browser, e)
	}
}

func (p *Part) summarize(m *model.Browser, o *intent.Outcome) {
	o.Calls = append(o.Calls, p.job.Calls...)
	o.Notes = append(o.Notes, p.job.Notes...)
	o.AddSpared(m, p.job.Spared)
	tabs := realIDs(p.job.IDs.In(m).Tabs(p.Tabs))
	o.Tabs = append(o.Tabs, tabs...)
	listed := map[model.GroupID]bool{model.NoGroup: true}
	for _, t := range m.Lookup(tabs) {
		if !listed[t.GroupID] {
			listed[t.GroupID] = true
			o.Groups = append(o.Groups, t.GroupID)
		}
	}
	for _, id := range realIDs(p.Close) {
		if (m.Tab(id) == nil || p.failure == nil) && !p.spared(m, id) {
			o.Closed = append(o.Closed, id)
		}
	}
}
