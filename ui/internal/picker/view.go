package picker

import (
	"fmt"
	"image"
	"slices"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Draw implements state.Mode.
func (p *Picker) Draw(f *paint.Frame) {
	head := 2
	if p.Menu != 0 {
		head = 0
	}
	area := f.OverlayArea(p.Width, 2+head+max(1, p.length()))
	if p.FullScreen {
		area = image.Rect(0, 0, f.Cols, f.StatusRow())
	}
	inner := area.Dx() - 2
	height := max(1, area.Dy()-2-head)
	p.list = image.Rect(area.Min.X, area.Min.Y+1+head, area.Max.X, area.Min.Y+1+head+height)
	p.top = max(p.cursor+1-height, min(p.top, p.cursor))
	box := paint.Box{Width: area.Dx(), Title: p.Title, BottomLeft: p.Note, Offset: p.top, Total: head + p.length()}
	hints, empty := p.hints(), "Nothing matches."
	if p.Menu == 0 {
		l := f.Line(inner, paint.Plain).Add(paint.Plain, "  ")
		p.field.Draw(f, l, area.Max.X-1, area.Min.Y+1, 1, p.Hint)
		box.Lines = []string{l.String(), f.Line(inner, paint.Plain).Fill(f.Border, "─", 0).String()}
		if len(p.Items) > 0 && p.FromInput == nil {
			box.TopRight = fmt.Sprintf("%d of %d", len(p.order), len(p.Items))
		}
	}
	if p.Remote != nil {
		hints, empty = p.Remote.Decorate(&box, p.cursor)
	}
	for line := p.top; line < p.top+height; line++ {
		l := f.ListRow(inner, line == p.cursor && line < p.length())
		switch {
		case line < p.length() && p.Remote != nil:
			p.Remote.DrawItem(f, l, line)
		case line < p.length():
			p.drawItem(f, l, p.item(line), p.FromInput == nil || p.InputLast || line > 0)
		case line == 0:
			l.Add(f.Dim, empty)
		}
		box.Lines = append(box.Lines, l.String())
	}
	f.DrawOverlay(area.Min, box)
	f.Footer(hints...)
}

func (p *Picker) hints() []keymap.Hint {

	keys := p.app.Keys
	hints := []keymap.Hint{keys.Hint(p.Verb, "accept"), keys.Hint("choose", "next", "previous")}
	if p.Menu != 0 {
		hints[1] = keys.Hint("choose", "down", "up")
	}
	return append(slices.Insert(hints, 1, p.Hints...), keys.Hint("cancel", "back"))
}

func (p *Picker) drawItem(f *paint.Frame, l *paint.Line, item Item, highlight bool) {
	const suffixWidth = 5
	var find paint.Finder
	if highlight {
		find = p.matcher.words.Highlights
	}
	if reserve := l.Room() - p.KeysWidth; p.KeysWidth > 0 {
		l.Fit(f.Accent.Bold(true), item.Keys, reserve+1, nil).Pad(reserve)
	}
	style := f.Text
	suffix := 1
	detail := min(p.DetailWidth, l.Room()/2)
	if item.Color != "" {
		l.Add(f.GroupText(item.Color), "┃ ")
	} else if p.ColorColumn {
		l.Add(paint.Plain, "  ")
	}
	if item.Dim {
		style = f.Dim
	}
	if item.Suffix != "" {
		suffix = suffixWidth + 1
	}
	if item.Detail == "" || l.Room() < 30 || p.HideDetailIfNarrow && l.Room() < 80 {
		detail = 0
	}
	l.Fit(style, item.Text, suffix+detail+1, find)
	l.Pad(suffix+detail).Fit(f.Dim, item.Detail, suffix, find).Right(f.Dim, item.Suffix+" ")
}
