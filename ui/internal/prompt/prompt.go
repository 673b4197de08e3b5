// Package prompt asks for one line of text, in place of the status line.
package prompt

import (
	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/input"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Prompt is a mode that takes a line.
type Prompt struct {
	App *state.App
	input.Field
	// Label comes before the text, Hint stands in for it while it is empty, and
	// Verb is what accepting does.
	Label, Hint, Verb string
	// Check, if set, keeps the prompt open while it returns an error.
	Check  func(text string) error
	Accept func(text string)
	// Changed, if set, is called as the text changes, and Cancel if the prompt is cancelled.
	Changed func(text string) error
	Cancel  func()
	// Problem is shown above it until the text changes.
	Problem error
}

// Keys implements state.Mode.
func (p *Prompt) Keys() keymap.Mode { return keymap.Typing }

// Do implements state.Mode.
func (p *Prompt) Do(action keymap.Action) {
	switch action {
	case "back":
		p.App.Close(p)
		if p.Cancel != nil {
			p.Cancel()
		}
	case "accept":
		if p.Check != nil {
			p.Problem = p.Check(p.Text())
		}
		if p.Problem == nil {
			p.App.Close(p)
			if p.Accept != nil {
				p.Accept(p.Text())
			}
		}
	}
}

// Type implements state.TextHandler.
func (p *Prompt) Type(msg tea.Msg) {
	if p.Field.Type(msg) {
		p.Problem = nil
		if p.Changed != nil {
			p.Problem = p.Changed(p.Text())
		}
	}
}

// Search opens a prompt that applies a filter as it is typed. Esc puts the old one back.
func Search(app *state.App, hint, old string, apply func(text string) error) {
	p := &Prompt{App: app, Label: "/", Hint: hint, Verb: "keep", Changed: apply}
	p.Cancel = func() { _ = apply(old) } // It was accepted before.
	p.SetSelected(old)
	app.Push(p)
}

// Draw implements state.Mode.
func (p *Prompt) Draw(f *paint.Frame) { p.draw(f, "") }

func (p *Prompt) draw(f *paint.Frame, rightText string, hints ...keymap.Hint) {
	l := f.Line(f.Cols, paint.Plain).Fit(f.Accent.Bold(true), " "+p.Label, f.Cols/3, nil).Add(paint.Plain, " ")
	p.Field.Draw(f, l, f.Cols, f.StatusRow(), len(rightText)+2, p.Hint)
	f.Lines[f.StatusRow()] = l.Right(f.Dim, rightText+" ").String()
	if p.Problem != nil {
		lines := f.Wrap(model.Clean(p.Problem.Error()), f.Cols-4)
		lines = lines[:min(len(lines), 3)]
		for i, line := range lines {
			lines[i] = f.Line(f.Cols, paint.Plain).Add(f.Bad, "   "+line).String()
		}
		f.SetRows(f.StatusRow()-len(lines), lines)
	}
	keys := p.App.Keys
	f.Footer(append(append([]keymap.Hint{keys.Hint(p.Verb, "accept")}, hints...), keys.Hint("cancel", "back"))...)
}
