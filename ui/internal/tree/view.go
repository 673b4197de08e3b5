package tree

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// View draws the pane, border included. Only the rows in view cost anything.
func (t *Tree) View(th *paint.Theme, width, height int, now time.Time) string {
	t.height = max(1, height-2)
	inner := width - 2
	total := len(t.rows)
	dropAt := keymap.Far
	if t.DropLine != nil {
		dropAt = t.dropLineIndex()
		total++
		t.scrollTo(dropAt, total)
	} else {
		t.scrollTo(t.cursor, total)
	}
	box := paint.Box{
		Width:   width,
		Title:   t.title(),
		Focused: t.Focused,
		Offset:  t.top,
		Total:   total,
		Lines:   make([]string, t.height),
	}
	for i := range box.Lines {
		switch line := t.top + i; {
		case line == dropAt:
			box.Lines[i] = t.drawDropLine(th, inner)
		case line > dropAt && line < total:
			box.Lines[i] = t.drawRow(th, inner, line-1, now)
		case line < total:
			box.Lines[i] = t.drawRow(th, inner, line, now)
		default:
			box.Lines[i] = strings.Repeat(" ", inner)
		}
	}
	if t.filterText != "" {
		box.TopRight = "/" + t.filterText
	}
	if t.unsearched > 0 {
		box.TopRight += " · " + model.Count(t.unsearched, "tab") + " not searched"
	}
	if r := t.Row(); r == nil {
		empty := "No tab is open."
		if t.filterText != "" {
			empty = "No tab matches the filter."
		}
		box.Lines[t.height/3] = th.Line(inner, paint.Plain).Pad((inner+len(empty))/2).Add(th.Dim, empty).String()
	} else if r.Kind == TabRow && t.DropLine == nil && (t.Status == nil || t.Focused) {
		box.BottomLeft = r.Tab.Text().Readable()
		box.BottomRight = fmt.Sprintf("%d of %d", r.to, len(t.shown))
	}
	return th.Box(box)
}

// title names the headings that have scrolled out of view above the first row.
func (t *Tree) title() string {
	title := t.Name
	if t.top == 0 || t.top >= len(t.rows) || t.rows[t.top].Kind == StashRow {
		return title
	}
	r := &t.rows[t.top]
	if r.Kind > BrowserRow && len(t.state.Browsers) > 1 {
		title += " › " + (&Row{Browser: r.Browser}).Label()
	}
	if r.Kind > WindowRow {
		title += " › " + r.Browser.WindowLabel(r.Window.ID)
	}
	if r.Kind > GroupRow && r.Group != nil {
		title += " › " + r.Group.Label()
	}
	return title
}

func (t *Tree) drawRow(th *paint.Theme, width, at int, now time.Time) string {
	r := &t.rows[at]
	base := paint.Plain
	here := at == t.cursor && t.DropLine == nil && (t.Status == nil || t.Focused)
	marked := t.marks.count(r.Browser, t.shown[r.from:r.to])
	switch {
	case here:
		base = th.Cursor
	case t.moving(r) && th.Faded != nil:
		th = th.Faded
	case r.Kind == TabRow && marked > 0:
		base = th.Marked
	case t.tints[r.Key()].After(now):
		base = th.Tint
	}
	l := t.gutter(th, width, base, here, r.Kind)
	switch r.Kind {
	case TabRow:
		t.drawTab(th, l, r, marked > 0, now)
	case StashRow:
		drawStash(th, l, r)
	default:
		t.drawHeading(th, l, r, marked)
	}
	return l.String()
}

// gutter starts a row with the cursor's sign, and the indent under a browser.
func (t *Tree) gutter(th *paint.Theme, width int, base lipgloss.Style, here bool, kind Kind) *paint.Line {
	l := th.FastLine(width, base)
	if here {
		l.Add(th.Accent.Bold(true), "›")
	}
	if kind > BrowserRow && len(t.state.Browsers) > 1 {
		return l.Pad(width - 3)
	}
	return l.Pad(width - 1)
}
