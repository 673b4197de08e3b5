// Package colorpicker offers Chrome's nine group colours, one on each digit.
package colorpicker

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

type picker struct {
	app    *state.App
	label  string
	cursor int
	choose func(model.Color)
	// ends are the columns at which the colours ended when last drawn, on row.
	ends []int
	row  int
}

// Open shows the colours for a group.
func Open(app *state.App, look model.Look, choose func(model.Color)) {
	cursor := max(0, slices.Index(model.Colors, look.Color))
	app.Push(&picker{app: app, label: look.Label(), cursor: cursor, choose: choose})
}

func (s *picker) Keys() keymap.Mode { return keymap.Color }

func (s *picker) Do(action keymap.Action) {
	n := len(model.Colors)
	switch action {
	case "back":
		s.app.Close(s)
	case "accept":
		s.pick(s.cursor)
	case "fold":
		s.cursor = (s.cursor + n - 1) % n
	case "unfold":
		s.cursor = (s.cursor + 1) % n
	}
}

func (s *picker) pick(i int) {
	if i >= 0 && i < len(model.Colors) {
		s.app.Close(s)
		s.choose(model.Colors[i])
	}
}

func (s *picker) Type(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		n, _ := strconv.Atoi(key.String())
		s.pick(n - 1)
	}
}

func (s *picker) Click(x, y int) {
	if y == s.row {
		s.pick(slices.IndexFunc(s.ends, func(end int) bool { return x < end }))
	}
}

func (s *picker) Draw(f *paint.Frame) {
	l := f.Line(f.Cols, paint.Plain)
	s.ends = nil
	s.row = f.StatusRow()
	for i, color := range model.Colors {
		text := " " + strconv.Itoa(i+1) + " "
		style := f.GroupText(color)
		if f.Cols >= 80 {
			text += string(color)
		}
		if i == s.cursor && f.Colorless() {
			style = f.Cursor
		} else if i == s.cursor {
			style = f.GroupLabel(color)
		}
		if i == s.cursor || i+1 == s.cursor || f.Cols >= 84 {
			text += " "
		}
		s.ends = append(s.ends, f.Cols-l.Add(style, text).Room())
	}
	f.Lines[s.row] = l.String()
	keys := s.app.Keys
	f.Footer(
		keymap.Hint{Key: "1-9", Text: "color " + s.label},
		keys.Hint("choose", "fold", "unfold"),
		keys.Hint("apply", "accept"),
		keys.Hint("cancel", "back"),
	)
}
