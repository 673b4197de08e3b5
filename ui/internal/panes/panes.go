// Package panes divides the main screen between the tree, the events and the preview, and
// moves the focus between them.
package panes

import (
	"image"
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/events"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/preview"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// autoShowWidth is the width from which both panes are shown by default.
const autoShowWidth = 140

// content is what a pane beside the tree shows.
type content interface {
	View(th *paint.Theme, width, height int, focused bool) string
	// Do reports whether the tree should have the focus now.
	Do(keymap.Action) (leave bool)
	Scroll(lines int)
	Click(line int)
	Hints() []keymap.Hint
}

// pane is the mode in which keys go to some content.
type pane struct {
	content
	all  *Panes
	keys keymap.Mode
	// toggled says that the person has shown or hidden it, so Resize leaves it alone.
	shown, toggled bool
	area           image.Rectangle
}

// Panes is the main screen.
type Panes struct {
	// Banner draws the pending requests under the tree, in at most height rows.
	Banner func(th *paint.Theme, width, height int) string

	app             *state.App
	general         func(keymap.Action)
	events, preview *pane
	// focus is the pane that has the focus; nil for the tree.
	focus *pane
}

// New returns the panes. Names lists the events that can be watched, and general
// does the actions that are the same in every pane.
func New(app *state.App, names func() []string, general func(keymap.Action)) *Panes {
	p := &Panes{app: app, general: general}
	page := preview.New(app)
	p.events = &pane{content: events.New(app, names), all: p, keys: keymap.Events}
	p.preview = &pane{content: page, all: p, keys: keymap.Preview}
	app.OnUpdate = append(app.OnUpdate, func() { page.Track(p.preview.shown) })
	app.PaneAt = p.paneAt
	return p
}

// Resize shows or hides the panes that the person has not decided on.
func (p *Panes) Resize(cols int) {
	for _, side := range []*pane{p.events, p.preview} {
		if !side.toggled {
			side.shown = cols >= autoShowWidth || side == p.focus
		}
	}
}

// Shown reports whether there is a pane beside the tree.
func (p *Panes) Shown() bool { return p.events.shown || p.preview.shown }

// Focused reports whether a pane beside the tree has the focus.
func (p *Panes) Focused() bool { return p.focus != nil }

// Leave gives the focus to the tree.
func (p *Panes) Leave() { p.enter(nil) }

func (p *Panes) enter(side *pane) {
	if p.focus != nil {
		p.app.Close(p.focus)
	}
	p.focus = side
	if side != nil {
		side.toggled = side.toggled || !side.shown
		side.shown = true
		p.app.Push(side)
	}
}

// Do does an action of the panes, wherever the keys are.
func (p *Panes) Do(binding keymap.Binding) {
	side := p.events
	if binding.Action == "preview" || binding.Modes == keymap.Preview {
		side = p.preview
	}
	switch binding.Action {
	case "events", "preview":
		side.shown = !side.shown
		side.toggled = true
		if p.focus == side {
			p.Leave()
		}
	case "next_pane":
		p.step(1)
	case "previous_pane":
		p.step(-1)
	default:
		p.enter(side)
		side.Do(binding.Action)
	}
}

// step goes round the panes that are shown. With none, it shows the events.
func (p *Panes) step(direction int) {
	hidden := func(side *pane) bool { return side != nil && !side.shown }
	round := slices.DeleteFunc([]*pane{nil, p.events, p.preview}, hidden)
	if len(round) == 1 {
		round = append(round, p.events)
	}
	p.enter(round[(slices.Index(round, p.focus)+direction+len(round))%len(round)])
}

func (p *Panes) paneAt(x, y int, click bool) state.Mode {
	for _, side := range []*pane{p.events, p.preview} {
		if image.Pt(x, y).In(side.area) {
			if click {
				p.enter(side)
			}
			return side
		}
	}
	if click {
		p.Leave()
	}
	return nil
}

func (s *pane) Keys() keymap.Mode { return s.keys }

func (s *pane) Do(action keymap.Action) {
	switch action {
	case "events", "preview", "next_pane", "previous_pane", "answer", "command", "help", "quit":
		s.all.general(action)
	default:
		if s.content.Do(action) {
			s.all.Leave()
		}
	}
}

func (s *pane) Click(_, y int) { s.content.Click(y - s.area.Min.Y - 1) }

func (s *pane) Draw(f *paint.Frame) {
	keys := s.all.app.Keys
	f.Footer(append(s.Hints(), keys.Hint("next pane", "next_pane"), keys.Hint("tree", "back"))...)
}
