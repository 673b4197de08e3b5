package ui

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/welcome"
)

func (r *root) View() tea.View {
	f := paint.NewFrame(r.theme, r.cols, r.rows)
	if !r.options.Pick {
		r.drawHeader(f)
	}
	if r.app.Mirror.Answered {
		if !r.options.Pick {
			r.drawPanes(f)
		}
		r.app.DrawStatus(f)
		r.app.Mode().Draw(f)
	}
	view := tea.View{Content: f.String(), AltScreen: true}
	if r.options.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if f.Caret != nil {
		view.Cursor = tea.NewCursor(f.Caret.X, f.Caret.Y)
	}
	return view
}

// hubError is why the hub cannot be reached, unless it is only not set up yet.
func (r *root) hubError() error {
	if err := r.app.Mirror.Err; !errors.Is(err, r.options.NotSetUp) {
		return err
	}
	return nil
}

// drawPanes fills the body, faded if it is stale or behind an overlay.
func (r *root) drawPanes(f *paint.Frame) {
	body := f.Body()
	mirrored := &r.app.Mirror
	theme := f.Theme
	if _, covered := r.app.Mode().(state.Overlay); covered || mirrored.Err != nil && len(mirrored.State.Browsers) > 0 {
		theme = theme.Faded
	}
	var panes string
	switch fullScreen := r.app.FullScreen(); {
	case fullScreen != nil:
		panes = fullScreen.Body(theme, body.Dx(), body.Dy())
	case len(mirrored.State.Browsers) == 0 && !r.browse.Panes.Focused():
		panes = welcome.View(theme, body.Dx(), body.Dy(), r.hubError(), mirrored.State.Away, r.app.Keys)
	default:
		panes = r.browse.Panes.View(theme, body)
	}
	f.SetRows(body.Min.Y, strings.Split(panes, "\n"))
}

func (r *root) drawHeader(f *paint.Frame) {
	mirrored := &r.app.Mirror
	marks := ""
	if all, hidden := r.app.Tree.Marked(); hidden > 0 {
		marks = fmt.Sprintf(" %d marked, %d hidden ", all, hidden)
	} else if all > 0 {
		marks = fmt.Sprintf(" %d marked ", all)
	}
	var names []string
	var windows, groups, tabs, leftOver int
	for _, b := range mirrored.State.Browsers {
		names = append(names, model.Clean(b.Name))
		windows += len(b.Windows)
		groups += len(b.Groups)
		tabs += b.TabCount()
		for _, s := range b.Notes.Sessions {
			if s.LeftOver() {
				leftOver++
			}
		}
	}
	l := f.Line(f.Cols, paint.Plain).Fit(f.Brand, " tabtiller ", len(marks), nil)
	add := func(style lipgloss.Style, text string) { l.Fit(style, text, len(marks), nil) }
	switch {
	case !mirrored.Answered:
		add(f.Dim, "  ○ connecting")
	case r.hubError() != nil:
		add(f.Bad, "  ○ offline, trying again")
	case len(names) == 0:
		add(f.Warn, "  ○ waiting for a browser")
	default:
		add(f.Good, "  ● ")
		add(f.Text, strings.Join(names, ", "))
		add(f.Dim, "   "+model.Count(windows, "window")+" · "+model.Count(groups, "group")+" · "+model.Count(tabs, "tab"))
		if leftOver > 0 {
			add(f.Warn, "   "+model.Count(leftOver, "session")+" left over")
		}
		if r.app.Session != model.DefaultSession {
			add(f.Owned, "   ◆ "+model.Clean(r.app.Session))
		}
	}
	f.Lines[0] = l.Right(f.Mark, marks).String()
}
