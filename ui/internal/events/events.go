// Package events is the pane that lists what happens in the browsers, with the
// watches and consoles that the person adds to it.
package events

import (
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Pane is the list and how it is being looked at. It listens while hidden too.
type Pane struct {
	app         *state.App
	log         log
	filter      filter
	watches     []*watch
	watchPrompt *prompt.Command
	// paused, if set, is a snapshot of the list from when it was paused.
	paused *pause
	// drawn has the record on each line as last drawn.
	drawn []*eventlog.Record
	flood flood
}

type pause struct {
	records []*eventlog.Record
	// last is the record at the bottom of the view. total is log.total at the time of the
	// pause.
	cursor, last, total int
}

// New returns the pane. Names lists the events that can be watched, and may be nil.
func New(app *state.App, names func() []string) *Pane {
	p := &Pane{app: app}
	p.watchPrompt = watchPrompt(app, names, p.watchTyped)
	app.Mirror.Observe = func(e model.Event, b *model.Browser) { p.log.add(eventlog.FromEvent(e, b)) }
	app.OnBatch = func(batch mirror.Batch) { p.log.addGaps(batch, &app.Mirror) }
	app.OnUpdate = append(app.OnUpdate, p.throttle)
	return p
}

// cursorTab is the tab under the tree's cursor, or nil.
func (p *Pane) cursorTab() (*model.Browser, *model.Tab) {
	if r := p.app.Tree.Row(); r != nil {
		return r.Browser, r.Tab
	}
	return nil, nil
}

// newest returns the last n records that pass the filter, oldest first.
func (p *Pane) newest(n int) (records []*eventlog.Record) {
	b, tab := p.cursorTab()
	for i := len(p.log.records) - 1; i >= 0 && len(records) < n; i-- {
		if r := p.log.records[i]; p.filter.matches(r, b, tab) {
			records = append(records, r)
		}
	}
	slices.Reverse(records)
	return records
}

// pause freezes the list, so that a key acts on the line that was seen.
func (p *Pane) pause() *pause {
	if p.paused == nil {
		records := p.newest(maxLines)
		p.paused = &pause{records: records, cursor: len(records) - 1, last: len(records) - 1, total: p.log.total}
	}
	return p.paused
}

// Scroll moves the cursor, which pauses the list. Past the end it follows again.
func (p *Pane) Scroll(lines int) {
	if p.paused == nil && lines > 0 {
		return
	}
	if at := p.pause(); len(at.records) == 0 || lines > 0 && at.cursor == len(at.records)-1 {
		p.paused = nil
	} else {
		at.cursor = max(0, min(at.cursor+lines, len(at.records)-1))
	}
}

// Click puts the cursor on a line of the pane, counted from its first.
func (p *Pane) Click(line int) {
	if line >= 0 && line < len(p.drawn) {
		at := p.pause()
		if i := slices.Index(at.records, p.drawn[line]); i >= 0 {
			at.cursor = i
		}
	}
}

func (p *Pane) selected() *eventlog.Record {
	records := p.newest(1)
	if at := p.paused; at != nil {
		records = at.records[:at.cursor+1]
	}
	if len(records) == 0 {
		p.app.ShowError("There is no event here yet")
		return nil
	}
	return records[len(records)-1]
}

// Do does an action, and reports whether the tree should have the focus now.
func (p *Pane) Do(action keymap.Action) (leave bool) {
	switch action {
	case "bottom":
		p.paused = nil
	case "pause":
		if p.paused == nil {
			p.pause()
		} else {
			p.paused = nil
		}
	case "accept":
		return p.jump()
	case "raw":
		p.raw()
	case "filter":
		prompt.Search(p.app, "words  !not  kind:title", p.filter.typed, p.setFilter)
	case "only_kind":
		p.pickKind()
	case "noisiest":
		p.pickNoisiest()
	case "only_tab":
		p.filter.cursor = !p.filter.cursor
		p.paused = nil
	case "console":
		p.toggleConsole()
	case "watch":
		p.watchPrompt.Open()
	case "unwatch":
		p.pickWatch()
	case "clear_events":
		p.log = log{}
		p.paused = nil
	case "back":
		return true
	default:
		if lines := action.Scroll(len(p.drawn)); lines != 0 {
			p.Scroll(lines)
		}
	}
	return false
}

func (p *Pane) setFilter(text string) error {
	p.filter.set(text)
	p.paused = nil
	return nil
}

func (p *Pane) jump() bool {
	r := p.selected()
	if r == nil {
		return false
	}
	switch b, tab := p.app.Mirror.State.Browser(r.Browser), r.SubjectTab(); {
	case tab == 0:
		p.app.ShowError("That event is about no tab")
	case b == nil || b.Run != r.Run || b.Tab(tab) == nil:
		p.app.ShowError("That event's tab has closed")
	default:
		p.app.Tree.GoToTab(b.ID, tab)
		return true
	}
	return false
}

func (p *Pane) raw() {
	r := p.selected()
	if r == nil {
		return
	}
	g := &dialog.Dialog{Title: string(r.Kind), Lines: []string{r.Text}, Wrap: true}
	if r.Name != "" {
		g.Title = r.Name
		g.Lines = r.Raw()
	}
	dialog.Open(p.app, g)
}

func (p *Pane) pickKind() {
	counts := map[eventlog.Kind]int{}
	for _, r := range p.log.records {
		counts[r.Kind] += r.Count
	}
	items := []picker.Item{{Text: "every kind", Choose: func() { _ = p.setFilter("") }}}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, picker.Item{
			Text: string(
				kind,
			),
			Detail: model.Count(counts[kind], "event"),
			Choose: func() { _ = p.setFilter("kind:" + string(kind)) },
		})
	}
	picker.Open(p.app, &picker.Picker{
		Items: items, Title: "Show only", Hint: "a kind of event", Verb: "show", Width: 48, DetailWidth: 16,
	})
}
