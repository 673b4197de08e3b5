// Package review is the list of tabs that can probably be closed, each with its reason.
package review

import (
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Row is a tab of the list.
type Row struct {
	intent.Clutter
	Browser *model.Browser

	seen   model.Seen
	spared bool
}

type screen struct {
	app                 *state.App
	rows                []Row
	onAccept            func([]intent.Intent)
	cursor, top, height int
}

// Open shows the list. OnAccept is given what closes the tabs that were not spared, as they were shown.
func Open(app *state.App, rows []Row, onAccept func([]intent.Intent)) {
	for i := range rows {
		rows[i].seen = rows[i].Tab.Seen()
	}
	app.Push(&screen{app: app, rows: rows, onAccept: onAccept})
}

func (s *screen) Keys() keymap.Mode { return keymap.Review }

func (s *screen) Do(action keymap.Action) {
	here := &s.rows[s.cursor]
	switch action {
	case "back", "no":
		s.app.Close(s)
	case "accept", "yes":
		s.app.Close(s)
		s.onAccept(s.intents())
	case "skip":
		here.spared = !here.spared
		s.Scroll(1)
	case "skip_kind":
		spared := !here.spared
		for i := range s.rows {
			if s.rows[i].Kind == here.Kind {
				s.rows[i].spared = spared
			}
		}
	default:
		s.Scroll(action.Scroll(s.height))
	}
}

// Scroll implements state.Scroller.
func (s *screen) Scroll(lines int) { s.cursor = max(0, min(s.cursor+lines, len(s.rows)-1)) }

// Click implements state.Clicker.
func (s *screen) Click(_, y int) {
	const firstRow = 2
	s.Scroll(s.top + y - firstRow - s.cursor)
}

// stillClutter reviews the tabs again, by browser: the person may have shown or grouped one meanwhile,
// or closed the copy that was to stay.
func (s *screen) stillClutter() map[string]plan.Set {
	listed, still := map[string]plan.Set{}, map[string]plan.Set{}
	for _, r := range s.rows {
		if listed[r.Browser.ID] == nil {
			listed[r.Browser.ID], still[r.Browser.ID] = plan.Set{}, plan.Set{}
		}
		listed[r.Browser.ID][r.Tab.ID] = true
		if r.Of != nil {
			listed[r.Browser.ID][r.Of.ID] = true
		}
	}
	for _, b := range s.app.Mirror.State.Browsers {
		tabs := slices.DeleteFunc(slices.Collect(b.Tabs()), func(t *model.Tab) bool { return !listed[b.ID][t.ID] })
		for _, c := range intent.Review(b, tabs, time.Now()) {
			still[b.ID][c.Tab.ID] = true
		}
	}
	return still
}

func (s *screen) intents() (intents []intent.Intent) {
	still := s.stillClutter()
	for _, r := range s.rows {
		if r.spared {
			continue
		}
		if len(intents) == 0 || intents[len(intents)-1].Browser != r.Browser.ID {
			in := intent.Intent{Kind: intent.Close, Browser: r.Browser.ID, Run: r.Browser.Run, Force: true}
			in.Shown = map[model.TabID]model.Seen{}
			intents = append(intents, in)
		}
		if in := &intents[len(intents)-1]; still[r.Browser.ID][r.Tab.ID] {
			in.Tabs = append(in.Tabs, r.Tab.ID)
			in.Shown[r.Tab.ID] = r.seen
		}
	}
	return slices.DeleteFunc(intents, func(in intent.Intent) bool { return in.Tabs == nil })
}

func (s *screen) closing() (n int) {
	for _, r := range s.rows {
		if !r.spared {
			n++
		}
	}
	return n
}

// Body implements state.FullScreen.
func (s *screen) Body(th *paint.Theme, width, height int) string {
	s.height = height - 2
	s.top = max(0, s.cursor+1-s.height, min(s.top, s.cursor))
	box := paint.Box{Width: width, Title: "Review", Offset: s.top, Total: len(s.rows), Focused: true}
	box.TopRight = fmt.Sprintf("%d of %d to close", s.closing(), len(s.rows))
	box.BottomLeft = s.rows[s.cursor].Tab.Text().Readable()
	for i := s.top; i < min(len(s.rows), s.top+s.height); i++ {
		r := &s.rows[i]
		l := th.ListRow(width-2, i == s.cursor)
		style := th.Dim
		if r.spared {
			l.Add(th.Good, "keep   ")
		} else {
			l.Add(th.Warn, "close  ")
			style = th.Text
		}
		reason, site := min(38, l.Room()/3), min(24, l.Room()/4)
		l.Fit(style, r.Tab.Text().Title, reason+site+1, nil).Pad(reason+site).Fit(th.Dim, r.Tab.Text().Host, reason+1, nil)
		box.Lines = append(box.Lines, l.Pad(reason).Fit(th.Dim, r.Reason, 1, nil).String())
	}
	return th.Box(box.Sized(s.height))
}

func (s *screen) Draw(f *paint.Frame) {
	keys := s.app.Keys
	f.Footer(
		keys.Hint("close "+model.Count(s.closing(), "tab"), "accept"),
		keys.Hint("spare", "skip"),
		keys.Hint("spare all like it", "skip_kind"),
		keys.Hint("choose", "down", "up"),
		keys.Hint("cancel", "back"),
	)
}
