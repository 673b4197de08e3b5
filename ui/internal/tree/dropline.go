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
	g := t.DropLine
	b := t.DropLine.Browser
	after := b.Tab(g.After)
	if after == nil || g.Group != model.NoGroup && after.GroupID != g.Group {
		// At the start of a window or a group, it comes right under the heading.
		return 1 + t.nearest(b.ID, &model.Tab{WindowID: g.Window, GroupID: g.Group})
	}
	line := 1 + t.nearest(b.ID, after)
	if after.GroupID == g.Group {
		return line
	}
	// Outside that tab's group, it comes after the group's last row.
	for line < len(t.rows) && t.rows[line].Group != nil && t.rows[line].Group.ID == after.GroupID {
		line++
	}
	return line
}

func (t *Tree) drawDropLine(th *paint.Theme, width int) string {
	l := t.gutter(th, width, th.Cursor, true, WindowRow)
	style := th.Accent
	if g := t.DropLine.Browser.Groups[t.DropLine.Group]; g != nil {
		style = th.GroupText(g.Color)
		l.Add(style, "  ┣━▶ ")
	} else {
		l.Add(style, "  ━━▶ ")
	}
	return l.Fit(style.Bold(true), t.DropLine.Label, 4, nil).Add(style, " ").Fill(style, "━", 1).String()
}

// moving reports whether a row is one of the tabs being moved.
func (t *Tree) moving(r *Row) bool {
	return r.Kind == TabRow && t.DropLine != nil && t.DropLine.Browser == r.Browser && t.DropLine.Moving[r.Tab.ID]
}
