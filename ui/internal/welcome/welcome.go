// Package welcome is the pane shown while no browser is connected.
package welcome

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// aboveCenter leaves two fifths of the free rows above the text.
const aboveCenter lipgloss.Position = 0.6

// View draws the pane. Problem, if not nil, is why the hub cannot be reached. Away names the
// browsers that have been connected before.
func View(th *paint.Theme, width, height int, problem error, away []string, keys *keymap.Map) string {
	column := min(66, width-4)
	var lines []string
	paragraph := func(style lipgloss.Style, text string) {
		for _, part := range th.Wrap(text, column) {
			lines = append(lines, th.Line(column, paint.Plain).Add(style, part).String())
		}
	}
	step := func(number, before, command, after string) {
		l := th.Line(column, paint.Plain).Add(th.Dim, number).Add(th.Text, before)
		lines = append(lines, l.Add(th.Accent.Bold(true), command).Add(th.Text, after).String())
	}
	paragraph(paint.Bold, "No browser is connected")
	paragraph(th.Dim, "This screen comes alive by itself as soon as one is.")
	if problem != nil {
		paragraph(th.Bad, model.Clean(problem.Error()))
	}
	paragraph(paint.Plain, "")
	if len(away) > 0 {
		paragraph(th.Text, "Start "+model.Clean(strings.Join(away, " or "))+" again. Tabs that it does not bring back are then offered here.")
		paragraph(paint.Plain, "")
		step("", "Meanwhile ", keys.Key("jump"), " finds the tabs that it had.")
		step("", "Is it running? Ask ", "tabtiller doctor", ".")
	} else {
		step("1  ", "Run ", "tabtiller setup", ". It writes the extension's folder.")
		step("2  ", "Open ", "chrome://extensions", " and switch on Developer mode.")
		step("3  ", "Press ", "Load unpacked", " and choose that folder.")
		paragraph(paint.Plain, "")
		step("", "Done that? Start the browser, or ask ", "tabtiller doctor", ".")
		step("", "Just looking? ", "tabtiller demo", " brings a browser of its own.")
	}
	rows := max(1, height-2)
	text := lipgloss.Place(width-2, rows, lipgloss.Center, aboveCenter, strings.Join(lines, "\n"))
	return th.Box(paint.Box{Width: width, Title: "Tabs", Lines: strings.Split(text, "\n")}.Sized(rows))
}
