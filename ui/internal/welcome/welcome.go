// Package welcome is the pane shown while no browser is connected.
package welcome

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// View draws the pane. Problem, if not nil, is why the hub cannot be reached.
func View(th *paint.Theme, width, height int, problem error) []string {
	inner := width - 2
	column := min(66, inner-2)
	var lines []string
	line := func() *paint.Line { return th.Line(inner, paint.Plain).Pad((inner + column) / 2) }
	say := func(style paint.Style, text string) {
		for _, part := range th.Wrap(text, column) {
			lines = append(lines, line().Add(style, part).String())
		}
	}
	step := func(number, before, command, after string) {
		lines = append(lines, line().Add(th.Dim, number).Add(th.Text, before).Add(th.Accent+paint.Bold, command).Add(th.Text, after).String())
	}
	say(paint.Bold, "No browser is connected")
	say(th.Dim, "This screen comes alive by itself as soon as one is.")
	if problem != nil {
		say(th.Bad, model.Clean(problem.Error()))
	}
	say(paint.Plain, "")
	step("1  ", "Run ", "tabtiller setup", ". It writes the extension's folder.")
	step("2  ", "Open ", "chrome://extensions", " and switch on Developer mode.")
	step("3  ", "Press ", "Load unpacked", " and choose that folder.")
	say(paint.Plain, "")
	step("", "Done that? Start the browser, or ask ", "tabtiller doctor", ".")
	step("", "Just looking? ", "tabtiller demo", " brings a browser of its own.")

	box := paint.Box{Width: width, Title: "Tabs", Lines: make([]string, max(1, height-2))}
	top := max(0, (len(box.Lines)-len(lines))*2/5)
	for i := range box.Lines {
		if box.Lines[i] = line().String(); i >= top && i-top < len(lines) {
			box.Lines[i] = lines[i-top]
		}
	}
	return th.Box(box)
}
