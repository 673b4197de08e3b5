// Package dialog shows lines that can be scrolled, and may ask yes or no.
package dialog

import (
	"cmp"
	"strings"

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

	app   *state.App
	view  viewport.Model
	width int
}

// Open shows a dialog. Its text need not be clean.
func Open(app *state.App, g *Dialog) {
	g.app = app
	g.view = viewport.New()
	g.Title = model.Clean(g.Title)
	g.width = max(52, len(g.Title)+8)
	for _, lines := range [][]string{g.Warnings, g.Lines} {
		for i, line := range lines {
			lines[i] = model.Clean(line)
			g.width = max(g.width, min(len(line)+4, 140))
		}
	}
	app.Push(g)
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
	default:
		g.view.SetYOffset(g.view.YOffset() + action.Scroll(g.view.Height()))
	}
}

func (g *Dialog) answer(then func()) {
	g.app.Close(g)
	if then != nil {
		then()
	}
}

// setWidth gives the viewport the lines as they fit in a width, which includes its padding.
func (g *Dialog) setWidth(th *paint.Theme, width int) {
	if g.view.Width() == width {
		return
	}
	var lines []string
	for _, line := range g.Lines {
		if g.Wrap {
			lines = append(lines, th.Wrap(line, width-2)...)
		} else {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		lines[i] = th.Truncate(line, width-2)
	}
	g.view.Style = paint.Plain.Padding(0, 1)
	g.view.SetWidth(width)
	g.view.SetContentLines(lines)
}

// Draw implements state.Mode.
func (g *Dialog) Draw(f *paint.Frame) {
	keys := g.app.Keys
	box := paint.Box{Width: f.OverlayArea(g.width, 0).Dx(), Title: g.Title}
	inner := box.Width - 2
	g.setWidth(f.Theme, inner)
	for _, warning := range g.Warnings {
		box.Lines = append(box.Lines, f.Paragraph(f.Warn, warning, inner)...)
	}
	if len(g.Warnings) > 0 && len(g.Lines) > 0 {
		box.Lines = append(box.Lines, strings.Repeat(" ", inner))
	}
	box.Total = len(box.Lines) + g.view.TotalLineCount()
	area := f.OverlayArea(g.width, 2+box.Total)
	g.view.SetHeight(max(1, area.Dy()-2-len(box.Lines)))
	g.view.SetYOffset(g.view.YOffset()) // The new height may have put it out of range.
	box.Offset = g.view.YOffset()
	if len(g.Lines) > 0 {
		box.Lines = append(box.Lines, strings.Split(g.view.View(), "\n")...)
	}
	var hints []keymap.Hint
	last := keys.Hint("close", "back")
	if g.Yes != nil {
		refusal := cmp.Or(g.Refusal, "cancel")
		hints = append(hints, keys.Hint(g.Verb, "yes", "accept"))
		last = keys.Hint(refusal, "no", "back")
		box.BottomRight = keys.Key("yes") + " " + g.Verb + " · " + keys.Key("no") + " " + refusal
	}
	if box.Total > len(box.Lines) {
		hints = append(hints, keys.Hint("scroll", "down", "up"))
	}
	f.DrawOverlay(area.Min, box)
	f.Footer(append(hints, last)...)
}
