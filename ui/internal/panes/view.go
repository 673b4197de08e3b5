package panes

import (
	"image"
	"time"

	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

const (
	// From this width the panes stand beside the tree, and otherwise below it.
	besideWidth = 120
	// The least room for two boxes, one above or beside the other.
	pairHeight, pairWidth = 14, 70
)

// View draws the tree and the panes that fit.
func (p *Panes) View(th *paint.Theme, body image.Rectangle) string {
	banner := p.Banner(th, body.Dx(), body.Dy()-max(3, body.Dy()*2/5))
	body.Max.Y -= paint.Height(banner)
	return paint.Stack(p.divide(th, body, banner != ""), banner)
}

func (p *Panes) divide(th *paint.Theme, body image.Rectangle, crowded bool) string {
	p.events.area = image.Rectangle{}
	p.preview.area = image.Rectangle{}
	width, height := body.Dx(), body.Dy()
	switch {
	case p.Shown() && width >= besideWidth:
		body.Min.X = body.Max.X - min(72, width*2/5)
		return paint.Beside(p.app.Tree.View(th, width-body.Dx(), height, time.Now()), p.sides(th, body, true))
	case p.Shown() && height >= pairHeight && (!crowded || height >= 2*pairHeight):
		body.Min.Y = body.Max.Y - height*9/20
		return paint.Stack(p.app.Tree.View(th, width, height-body.Dy(), time.Now()), p.sides(th, body, false))
	case p.focus != nil:
		return p.focus.view(th, body)
	}
	return p.app.Tree.View(th, width, height, time.Now())
}

// sides fills an area with both panes or, if it is too small, with the focused one or else
// the events.
func (p *Panes) sides(th *paint.Theme, area image.Rectangle, stacked bool) string {
	first, second := area, area
	switch both := p.events.shown && p.preview.shown; {
	case both && stacked && area.Dy() >= pairHeight:
		first.Max.Y = area.Min.Y + area.Dy()/2
		second.Min.Y = first.Max.Y
		return paint.Stack(p.events.view(th, first), p.preview.view(th, second))
	case both && !stacked && area.Dx() >= pairWidth:
		first.Max.X = area.Min.X + area.Dx()*11/20
		second.Min.X = first.Max.X
		return paint.Beside(p.events.view(th, first), p.preview.view(th, second))
	case p.events.shown && p.focus != p.preview:
		return p.events.view(th, area)
	}
	return p.preview.view(th, area)
}

func (s *pane) view(th *paint.Theme, area image.Rectangle) string {
	s.area = area
	return s.View(th, area.Dx(), area.Dy(), s.all.focus == s)
}
