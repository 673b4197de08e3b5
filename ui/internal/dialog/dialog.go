// Package dialog shows lines that can be scrolled, and may ask yes or no.
package dialog

import (
	"cmp"

	"charm.land/bubbles/v2/viewport"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Dialog is a mode that shows text over the tree.
type Dialog struct {
	Title string
	// Warnings stay in view above the lines, and are wrapped. Lines are cut,
	// unless Wrap is set.
	Warnings, Lines []string
	Wrap            bool
	// Verb is what Yes does. Without Yes there is nothing to answer.
	Verb string
	// Refusal is what No does, if that is more than to cancel.
	Refusal string
	Yes     func()
	// No, if set, runs when the dialog is left any other way.
	No func()

	desk  *state.Desk
	view  viewport.Model
	width int
	// shown is Lines as they fit in a width of fitted.
	shown  []string
	fitted int
}

// Open shows a dialog. Its text need not be clean.
func Open(d *state.Desk, g *Dialog) {
	g.desk, g.view, g.Title = d, viewport.New(), model.Clean(g.Title)
	g.width = max(52, len(g.Title)+8)
	for _, lines := range [][]string{g.Warnings, g.Lines} {
		for i, line := range lines {
			lines[i] = model.Clean(line)
			g.width = max(g.width, min(len(line)+4, 140))
		}
	}
	d.Push(g)
}

// Keys implements state.Mode.
func (g *Dialog) Keys() keymap.Mode { return keymap.Dialog }

// Overlay implements state.Overlay.
func (g *Dialog) Overlay() {}

// Do implements state.Mode.
func (g *Dialog) Do(action keymap.Action) {
	switch action {
	case "yes", "accept":
		g.answer(g.Yes)
	case "no", "back":
		g.answer(g.No)
	case "down":
		g.view.ScrollDown(1)
	case "up":
		g.view.ScrollUp(1)
	case "page_down":
		g.view.HalfPageDown()
	case "page_up":
		g.view.HalfPageUp()
	case "top":
		g.view.GotoTop()
	case "bottom":
		g.view.GotoBottom()
	}
}

func (g *Dialog) answer(then func()) {
	if g.desk.Close(g); then != nil {
		then()
	}
}

func (g *Dialog) fit(th *paint.Theme, width int) {
	if g.fitted == width {
		return
	}
	if g.fitted, g.shown = width, g.Lines; g.Wrap {
		g.shown = nil
		for _, line := range g.Lines {
			g.shown = append(g.shown, th.Wrap(line, width)...)
		}
	}
	g.view.SetContentLines(g.shown)
}

// Draw implements state.Mode.
func (g *Dialog) Draw(f *paint.Frame) {
	keys, width := g.desk.Keys, f.Overlay(g.width, 0).Dx()
	box := paint.Box{Width: width, Title: g.Title}
	g.fit(f.Theme, width-4)
	add := func(style paint.Style, text string) {
		box.Lines = append(box.Lines, f.Line(width-2, paint.Plain).Fit(style, " "+text, 1, nil).String())
	}
	for _, warning := range g.Warnings {
		for _, line := range f.Wrap(warning, width-4) {
			add(f.Warn, line)
		}
	}
	if len(g.Warnings) > 0 && len(g.Lines) > 0 {
		add(paint.Plain, "")
	}
	area := f.Overlay(g.width, 2+len(box.Lines)+len(g.shown))
	g.view.SetHeight(max(1, area.Dy()-2-len(box.Lines)))
	g.view.SetYOffset(g.view.YOffset())
	box.Top, box.Total = g.view.YOffset(), len(box.Lines)+len(g.shown)
	for _, line := range g.shown[box.Top:min(len(g.shown), box.Top+g.view.Height())] {
		add(f.Text, line)
	}
	var hints []keymap.Hint
	last := keys.Hint("close", "back")
	if g.Yes != nil {
		refusal := cmp.Or(g.Refusal, "cancel")
		hints, last = append(hints, keys.Hint(g.Verb, "yes", "accept")), keys.Hint(refusal, "no", "back")
		box.Count = keys.Key("yes") + " " + g.Verb + " · " + keys.Key("no") + " " + refusal
	}
	if box.Total > len(box.Lines) {
		hints = append(hints, keys.Hint("scroll", "down", "up"))
	}
	f.Float(area.Min, box)
	f.Footer(append(hints, last)...)
}
