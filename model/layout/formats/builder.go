package formats

import "github.com/tabtiller/tabtiller/model/layout"

// builder assembles a layout from a file that is read from top to bottom.
type builder struct {
	layout.Layout
	report *Report
	window layout.Window
	// group is where the next tab goes.
	group layout.GroupID
}

func (b *builder) startWindow(name string) {
	if len(b.window.Tabs) > 0 {
		b.Windows = append(b.Windows, b.window)
	}
	b.window = layout.Window{Name: name}
	b.group = layout.NoGroup
}

func (b *builder) startGroup(g layout.Group) {
	g.ID = layout.GroupID(len(b.window.Groups) + 1)
	b.window.Groups = append(b.window.Groups, g)
	b.group = g.ID
}

// addTab adds a tab to the current group, or reports why its line was skipped.
func (b *builder) addTab(line int, t layout.Tab) {
	if reason := refusal(t.URL); reason != "" {
		b.report.skipLine(line, t.URL, reason)
		return
	}
	t.Group = b.group
	b.window.Tabs = append(b.window.Tabs, t)
}

func (b *builder) finish() layout.Layout {
	b.startWindow("")
	return b.Layout
}
