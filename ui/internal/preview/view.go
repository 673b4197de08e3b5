package preview

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// body is the part of the pane that scrolls. A page can have thousands of lines,
// so paragraphs go into the viewport only as the scrolling nears them.
type body struct {
	view viewport.Model
	// offset is the first line to show. It may be beyond the lines rendered so far.
	offset int
	// lines are the first done paragraphs, rendered in theme.
	lines []string
	done  int
	theme *paint.Theme
}

// layOut sizes and scrolls the viewport, and renders the paragraphs that it needs.
func (b *body) layOut(th *paint.Theme, paragraphs []paragraph, width, height int) {
	changed := b.theme != th || b.view.Width() != width
	if changed {
		*b = body{view: b.view, offset: b.offset, theme: th}
	}
	b.view.SetWidth(width)
	b.view.SetHeight(height)
	if needed := b.offset + height; len(b.lines) < needed {
		// Twice as many, because the viewport measures every line when it gets more.
		for ; b.done < len(paragraphs) && len(b.lines) < needed+b.offset; b.done++ {
			b.lines = append(b.lines, render(th, paragraphs[b.done], width)...)
			changed = true
		}
	}
	if changed {
		b.view.SetContentLines(b.lines)
	}
	b.view.SetYOffset(b.offset)
	b.offset = b.view.YOffset()
}

func render(th *paint.Theme, p paragraph, width int) []string {
	style := th.Text
	switch p.role {
	case heading:
		style = th.Owned.Bold(true)
	case note:
		style = th.Dim
	case warning:
		style = th.Warn
	case entry:
		column := min(th.Width(p.detail), width/2) + 1
		l := th.Line(width, paint.Plain).Fit(th.Text, " "+p.text, column+2, nil)
		return []string{l.Pad(column).Fit(th.Dim, p.detail, 1, nil).String()}
	}
	return th.Paragraph(style, p.text, width)
}

// View draws the pane, border included.
func (p *Pane) View(th *paint.Theme, width, height int, focused bool) string {
	box := paint.Box{Width: width, Title: "Preview", BottomRight: p.text.count, Focused: focused}
	inner := width - 2
	add := func(style lipgloss.Style, text string) {
		box.Lines = append(box.Lines, th.Line(inner, paint.Plain).Fit(style, " "+text, 1, nil).String())
	}
	if r := p.app.Tree.Row(); r != nil {
		add(th.Text.Bold(true), r.Label())
		add(th.Accent, location(r))
		if height > 10 {
			add(paint.Plain, "")
		}
	}
	b := &p.body
	b.layOut(th, p.text.paragraphs, inner, max(1, height-2-len(box.Lines)))
	box.Offset = b.offset
	// A paragraph that has not been rendered counts as one line.
	box.Total = len(box.Lines) + len(b.lines) + len(p.text.paragraphs) - b.done
	box.Lines = append(box.Lines, strings.Split(b.view.View(), "\n")...)
	return th.Box(box.Sized(height - 2))
}

func location(r *tree.Row) string {
	switch r.Kind {
	case tree.TabRow:
		return r.Tab.Text().Readable()
	case tree.GroupRow:
		return "A " + string(r.Group.Color) + " group in " + r.Browser.WindowLabel(r.Window.ID)
	case tree.StashRow:
		return "A stash of " + model.Count(r.Stash.Tabs, "tab")
	case tree.WindowRow:
		return "A window of " + model.Clean(r.Browser.Name)
	}
	return model.Count(len(r.Browser.Windows), "window")
}
