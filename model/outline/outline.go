// Package outline writes tabs as text to edit, and reads the edit back.
package outline

import (
	"fmt"
	"strings"

	"github.com/tabtiller/tabtiller/model"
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

// Outline is some of a browser's tabs as they stood when it was written.
type Outline struct {
	// Text is what to give the editor.
	Text string

	browser, run string
	base         plan.Arrangement
	shown        map[model.TabID]model.Seen
}

// New writes out tabs, which are b's and in strip order.
func New(b *model.Browser, tabs []*model.Tab) *Outline {
	o := &Outline{browser: b.ID, run: b.Run, base: plan.Of(b), shown: model.SeenNow(tabs)}
	shown := plan.SetOf(model.IDs(tabs))
	hidden := plan.Set{}
	for t := range b.Tabs() {
		hidden[t.ID] = !shown[t.ID]
	}
	o.base.Take(hidden)
	o.base.Legalize()

	var text strings.Builder
	text.WriteString(help)
	for _, s := range o.base.Strips {
		fmt.Fprintf(&text, "\nwindow %d:%s\n", s.Window, spaced(s.Name))
		for _, block := range plan.Blocks(s.Slots) {
			indent := "  "
			if look, grouped := o.base.Looks[block[0].Group]; grouped {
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
				words := b.Tab(slot.Tab).Text()
				fmt.Fprintf(&text, "%s%d  %.120s  <%.200s>\n", indent, slot.Tab, words.Title, words.URL)
			}
		}
	}
	o.Text = text.String()
	return o
}

// written is a name as it stands in the text.
func written(name string) string { return strings.TrimSpace(model.Clean(name)) }

func spaced(name string) string { return strings.TrimRight(" "+written(name), " ") }
