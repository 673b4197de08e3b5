package tree

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// DropLine is a drop point, drawn as a line between two rows.
type DropLine struct {
	intent.Drop
	Browser *model.Browser
	// Moving are the tabs that would land there, and Label names them.
	Moving map[model.TabID]bool
	Label  string
}

// FoldedOver returns the heading that is folded over a drop point, if any.
func (t *Tree) FoldedOver(b *model.Browser, drop intent.Drop) (Key, bool) {
	for _, r := range []Row{
		{Kind: WindowRow, Browser: b, Window: b.Window(drop.Window)},
		{Kind: GroupRow, Browser: b, Group: b.Groups[drop.Group]},
	} {
		if (r.Window != nil || r.Group != nil) && t.folded(&r) {
			return r.Key(), true
		}
	}
	return Key{}, false
}

// dropLineIndex returns how many rows come before the DropLine.
func (t *Tree) dropLineIndex() int {
	g, b := t.DropLine, t.DropLine.Browser
	after := b.Tab(g.After)
	if after == nil || g.Group != model.NoGroup && after.GroupID != g.Group {
		// At the start of a window or a group, it comes right under the heading.
		return 1 + t.nearest(b.ID, &model.Tab{WindowID: g.Window, GroupID: g.Group})
	}
	line := 1 + t.nearest(b.ID, after)
	for line < len(t.rows) && after.GroupID != g.Group && t.rows[line].Group != nil && t.rows[line].Group.ID == after.GroupID {
		line++
	}
	return line
}

func (t *Tree) drawDropLine(th *paint.Theme, width int) string {
	l, style := t.gutter(th, width, th.Cursor, true, WindowRow), th.Accent
	if g := t.DropLine.Browser.Groups[t.DropLine.Group]; g != nil {
		style = th.GroupText(g.Color)
		l.Add(style, "  ┣━▶ ")
	} else {
		l.Add(style, "  ━━▶ ")
	}
	return l.Fit(style.Bold(true), t.DropLine.Label, 4, nil).Add(style, " ").Fill(style, "━", 1).String()
}
