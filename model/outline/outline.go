// Package outline writes tabs as text to edit, and reads the edit back.
package outline

import (
	"fmt"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/plan"
)

const help = `# Edit, save and quit. You will see the plan before anything changes.
#   Move a line to move its tab. Delete it to close the tab.
#   Indent tabs under a group line to put them in that group.
#   group blue: Reading    makes a group; add "collapsed" before the colon
#   window: Later          makes a window
#   pin 123                pins a tab
# Only the number on a tab's line counts. An empty file cancels.
`

const layoutHelp = `# Edit, save and quit. The version before is kept.
#   Move or delete a tab's line, or change its title or its <address>.
#   https://example.com A title    adds a tab
#   Indent tabs under a group line to put them in that group.
#   group blue: Reading    makes a group; add "collapsed" before the colon
#   window: Later          makes a window
#   pin 12                 pins a tab
# An empty file cancels.
`

// Outline is some of a browser's tabs, or a layout, as that stood when it was written. As JSON
// it lets an edit go on later.
type Outline struct {
	// Text is what to give the editor.
	Text string `json:"text"`

	Browser string                     `json:"browser,omitempty"`
	Run     string                     `json:"run,omitempty"`
	Base    plan.Arrangement           `json:"base"`
	Shown   map[model.TabID]model.Seen `json:"shown,omitempty"`
	// Layout is set if it is of one.
	Layout *layout.Layout `json:"layout,omitempty"`
}

// New writes out tabs, which are b's and in strip order.
func New(b *model.Browser, tabs []*model.Tab) *Outline {
	o := &Outline{Browser: b.ID, Run: b.Run, Base: plan.Of(b), Shown: model.SeenNow(tabs)}
	shown := plan.SetOf(model.IDs(tabs))
	hidden := plan.Set{}
	for t := range b.Tabs() {
		hidden[t.ID] = !shown[t.ID]
	}
	o.Base.Take(hidden)
	o.Base.Legalize()
	o.write(help, func(id model.TabID) string {
		return fmt.Sprintf("%.120s  <%.200s>", b.Tab(id).Text().Title, b.Tab(id).Text().URL)
	})
	return o
}

// write sets the Text, given what follows each tab's number.
func (o *Outline) write(help string, page func(model.TabID) string) {
	var text strings.Builder
	text.WriteString(help)
	for _, s := range o.Base.Strips {
		fmt.Fprintf(&text, "\nwindow %d:%s\n", s.Window, spaced(s.Name))
		for _, block := range plan.Blocks(s.Slots) {
			indent := "  "
			if look, grouped := o.Base.Looks[block[0].Group]; grouped {
				collapsed := ""
				if look.Collapsed {
					collapsed = " collapsed"
				}
				fmt.Fprintf(&text, "  group %d %s%s:%s\n", block[0].Group, look.Color, collapsed, spaced(look.Title))
				indent = "    "
			} else if block[0].Pinned {
				indent = "  pin "
			}
			for _, slot := range block {
				fmt.Fprintf(&text, "%s%d  %s\n", indent, slot.Tab, page(slot.Tab))
			}
		}
	}
	o.Text = text.String()
}

// written is a name as it stands in the text.
func written(name string) string { return strings.TrimSpace(model.Clean(name)) }

func spaced(name string) string { return strings.TrimRight(" "+written(name), " ") }
