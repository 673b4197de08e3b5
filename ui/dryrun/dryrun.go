// Package dryrun describes what a change would do. The UI and the edit command share it.
package dryrun

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// hostColumn is where a closing tab's site starts, after the longest name.
const hostColumn = 44

// Describe returns clean text for a dry run in b: the warnings, and a line for
// each tab that would close and each other call.
func Describe(b *model.Browser, o intent.Outcome) (warnings, lines []string) {
	if o.Quits {
		warnings = append(warnings, "This closes the last tab, so "+model.Clean(b.Name)+" quits.")
	}
	if len(o.EndsShared) > 0 {
		warnings = append(warnings, "This ends a group that is shared with others: "+strings.Join(o.EndsShared, ", ")+".")
	}
	var edited []*model.Tab
	for tab := range b.Tabs() {
		if o.Shown[tab.ID].Protection&model.Edited != 0 {
			edited = append(edited, tab)
		}
	}
	if len(edited) > 0 {
		warnings = append(warnings, "What was typed into "+intent.Name(edited)+" will be lost.")
	}
	for _, note := range o.Notes {
		warnings = append(warnings, note+".")
	}
	for _, id := range o.Closed {
		if tab := b.Tab(id); tab != nil {
			name := intent.Name([]*model.Tab{tab})
			line := "close " + name + strings.Repeat(" ", max(2, hostColumn-ansi.StringWidth(name))) + tab.Text().Host
			if states := tab.Protection(); states != 0 {
				line += "  (" + states.String() + ")"
			}
			lines = append(lines, line)
		}
	}
	for _, call := range o.Calls {
		if call.Method != "tabs.remove" {
			lines = append(lines, call.Text)
		}
	}
	return warnings, lines
}
