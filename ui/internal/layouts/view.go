package layouts

import (
	"slices"
	"strconv"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

func isBackup(e layout.Entry) bool { return e.Run != "" }

// title is an entry's clean name. A backup's is its time.
func title(e layout.Entry) string {
	if isBackup(e) {
		return e.Saved.Local().Format("Mon 2 Jan 15:04")
	}
	return model.Clean(model.Redact(e.Name))
}

// Body implements state.FullScreen.
func (s *screen) Body(th *paint.Theme, width, height int) string {
	const pairWidth = 76
	switch {
	case width >= pairWidth:
		s.listWidth = min(52, max(37, width*2/5))
		return paint.Beside(s.drawList(th, s.listWidth, height), s.drawContents(th, width-s.listWidth, height))
	case s.treeFocused:
		s.listWidth = 0
		return s.drawContents(th, width, height)
	}
	s.listWidth = width
	return s.drawList(th, width, height)
}

func (s *screen) drawList(th *paint.Theme, width, height int) string {
	s.height = height - 2
	s.top = max(0, s.cursor+1-s.height, min(s.top, s.cursor, len(s.shown)-s.height))
	box := paint.Box{
		Width:      width,
		Title:      "Layouts and backups",
		Focused:    !s.treeFocused,
		Offset:     s.top,
		Total:      len(s.shown),
		BottomLeft: "no backup yet",
	}
	if at := slices.IndexFunc(s.entries, isBackup); at >= 0 {
		box.BottomLeft = "newest backup: just now"
		if time.Since(s.entries[at].Saved) >= time.Minute {
			box.BottomLeft = "newest backup: " + model.Age(time.Since(s.entries[at].Saved)) + " ago"
		}
	}
	empty := "Nothing is saved yet. " + s.app.Keys.Key("save") + " saves open tabs as a layout."
	if s.search != "" {
		box.TopRight = "/" + s.search
		empty = "No layout has that in its name or its tabs."
	}
	if len(s.shown) == 0 {
		box.Lines = th.Paragraph(th.Dim, empty, width-2)
	}
	for i := s.top; i < min(len(s.shown), s.top+s.height); i++ {
		const ageWidth = 6
		e := s.shown[i]
		l := th.ListRow(width-2, i == s.cursor)
		size := " " + model.Count(e.Tabs, "tab")
		badge := ""
		style := th.Good
		if e.Problem != "" {
			size = ""
			badge = " unreadable"
			style = th.Bad
		} else if e.Recovery {
			badge = " ★"
		}
		reserve := ageWidth + len(size)
		if isBackup(e) {
			l.Add(th.Dim, "↺ ")
		} else {
			l.Add(th.Accent, "≡ ")
		}
		l.Fit(th.Text, title(e), reserve+th.Width(badge), nil).Fit(style, badge, reserve, nil)
		if l.Room() > reserve+6 {
			l.Fit(th.Dim, "  "+model.Clean(e.Browser), reserve, nil)
		}
		l.Pad(reserve).Add(th.Dim, size)
		box.Lines = append(box.Lines, l.Right(th.Dim, model.Age(time.Since(e.Saved))+" ").String())
	}
	return th.Box(box.Sized(s.height))
}

func (s *screen) drawContents(th *paint.Theme, width, height int) string {
	c := s.open
	box := paint.Box{Width: width}
	if c == nil || c.tree == nil {
		if c != nil && c.err != nil {
			box.Title = title(c.entry)
			box.Lines = th.Paragraph(th.Bad, model.Clean(c.err.Error()), width-2)
		}
		return th.Box(box.Sized(height - 2))
	}
	box.Title = "Compared with what is open"
	box.Lines = th.Paragraph(th.Text, c.summary, width-2)
	if len(s.app.Mirror.State.Browsers) > 1 {
		box.Title = "Restores to " + model.Clean(s.app.CurrentBrowser().Name) + ", the cursor's browser"
	}
	if c.entry.Recovery {
		const note = "★ What there is to recover after a crash or a quit"
		box.Lines = append(box.Lines, th.Paragraph(th.Good, note, width-2)...)
	}
	c.tree.Focused = s.treeFocused
	if rest := height - len(box.Lines) - 2; rest >= 5 {
		return paint.Stack(c.tree.View(th, width, rest, time.Now()), th.Box(box))
	}
	return c.tree.View(th, width, height, time.Now())
}

// Click implements state.Clicker.
func (s *screen) Click(x, y int) {
	const firstRow = 2
	if line := s.top + y - firstRow; x < s.listWidth && y >= firstRow && line < min(len(s.shown), s.top+s.height) {
		s.treeFocused = false
		s.step(line - s.cursor)
	} else if x >= s.listWidth && s.open != nil && s.open.tree != nil {
		s.treeFocused = s.open.tree.Click(y-firstRow) || s.treeFocused
	}
}

func (s *screen) Draw(f *paint.Frame) {
	keys := s.app.Keys
	hints := []keymap.Hint{keys.Hint("save", "save"), keys.Hint("stash", "stash")}
	if c := s.open; c != nil && c.tree != nil {
		restore := keys.Hint("restore", "restore")
		if marked, _ := c.tree.Marked(); marked > 0 {
			restore.Text += " " + strconv.Itoa(marked) + " marked"
		} else if c.tree.Filter() != "" {
			restore.Text += " " + strconv.Itoa(c.tree.ShownCount()) + " shown"
		}
		hints = slices.Insert(hints, 0, restore, keys.Hint("its tabs", "accept"))
		hints = append(hints, keys.Hint("search", "filter"), keys.Hint("delete", "delete_layout"))
		hints = append(hints, keys.Hint("rename", "rename_layout"), keys.Hint("edit", "edit_layout"))
		if s.treeFocused {
			hints = []keymap.Hint{
				restore,
				keys.Hint("mark", "mark"),
				keys.Hint("filter", "filter"),
				keys.Hint("fold", "fold", "unfold"),
			}
		}
		if c.entry.Versions > 1 {
			hints = append(hints, keys.Hint("versions", "earlier", "later"))
		}
		hints = append(hints, keys.Hint("other open tabs", "others"))
	} else if c != nil {
		hints = append(hints, keys.Hint("delete", "delete_layout"))
	}
	f.Footer(append(hints, keys.Hint("back", "back"))...)
}
