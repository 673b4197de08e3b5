package proposal

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Body implements state.FullScreen.
func (s *screen) Body(th *paint.Theme, width, height int) string {
	const pairWidth = 70
	switch {
	case width >= pairWidth:
		s.listWidth = min(40, max(30, width/3))
		return paint.Beside(s.drawGroups(th, s.listWidth, height), s.drawTabs(th, width-s.listWidth, height))
	case s.inTabs:
		s.listWidth = 0
		return s.drawTabs(th, width, height)
	}
	s.listWidth = width
	return s.drawGroups(th, width, height)
}

// box returns the box of a list of so many rows, drawing those that are in view.
func (l *list) box(th *paint.Theme, width, height, rows int, cursor bool, draw func(*paint.Line, int)) paint.Box {
	l.height = height - 2
	l.top = max(0, l.cursor+1-l.height, min(l.top, l.cursor, rows-l.height))
	box := paint.Box{Width: width, Offset: l.top, Total: rows}
	for i := l.top; i < min(rows, l.top+l.height); i++ {
		line := th.ListRow(width-2, cursor && i == l.cursor)
		draw(line, i)
		box.Lines = append(box.Lines, line.String())
	}
	return box.Sized(l.height)
}

func (s *screen) drawGroups(th *paint.Theme, width, height int) string {
	box := s.groups.box(th, width, height, len(s.Groups)+1, true, func(l *paint.Line, i int) {
		if i == len(s.Groups) {
			l.Add(th.Dim, " Stay loose").Right(th.Dim, strconv.Itoa(len(s.Strays))+" ")
			return
		}
		d := s.Groups[i]
		style, count := th.GroupLabel(d.Color), strconv.Itoa(len(d.Tabs))+" "
		switch {
		case d.Skipped:
			style, count = th.Dim, "skipped "
		case d.Into != 0:
			count = "+" + count
		}
		l.Fit(style, " "+model.Look{Title: d.Title, Color: d.Color}.Label()+" ", len(count)+1, nil).Right(th.Dim, count)
	})
	box.Title, box.Focused = "Groups by topic", !s.inTabs
	if s.grain < 0 {
		box.BottomLeft = "coarser " + strings.Repeat("•", -s.grain)
	} else if s.grain > 0 {
		box.BottomLeft = "finer " + strings.Repeat("•", s.grain)
	}
	return th.Box(box)
}

func (s *screen) drawTabs(th *paint.Theme, width, height int) string {
	d, tabs := s.current(), s.currentTabs()
	style, bar := th.Text, th.Dim
	if d != nil && !d.Skipped {
		bar = th.GroupText(d.Color)
	} else {
		style = th.Dim
	}
	box := s.tabs.box(th, width, height, len(tabs), s.inTabs, func(l *paint.Line, i int) {
		why := min(40, l.Room()*2/5)
		if d == nil || l.Room() < 50 {
			why = 0
		}
		l.Add(bar, "┃ ").Fit(style, tabs[i].Title, why+2, nil).Pad(why).Fit(th.Dim, tabs[i].Why, 1, nil)
	})
	box.Focused = s.inTabs
	switch {
	case d == nil:
		box.Title = "These fit no group"
	case d.Into != 0:
		box.Title = "Add to " + d.Title
	default:
		box.Title = d.Title
	}
	if s.inTabs {
		box.BottomLeft = cmp.Or(tabs[s.tabs.cursor].Why, tabs[s.tabs.cursor].URL)
		box.BottomRight = model.SiteLabel(tabs[s.tabs.cursor].URL)
	}
	return th.Box(box)
}

func (s *screen) Draw(f *paint.Frame) {
	keys := s.app.Keys
	hints := []keymap.Hint{keys.Hint("make "+model.Count(len(s.Accepted()), "group"), "accept")}
	if s.inTabs {
		hints = append(hints, keys.Hint("drop", "skip"), keys.Hint("move", "move_proposed"), keys.Hint("groups", "fold"))
	} else {
		hints = append(hints, keys.Hint("its tabs", "unfold"), keys.Hint("skip", "skip"), keys.Hint("merge", "move_proposed"))
	}
	f.Footer(append(hints,
		keys.Hint("rename", "rename_proposed"),
		keys.Hint("coarser/finer", "coarser", "finer"),
		keys.Hint("only this", "accept_group"),
		keys.Hint("color", "color_proposed"),
		keys.Hint("back", "back"),
	)...)
}
