package state

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
)

// lineFeed is how an enter arrives that was typed before the UI took over the terminal.
const lineFeed = "ctrl+j"

// enqueue queues input, so that each key is handled after the earlier ones have taken
// effect. A key that cancels a slow job drops the keys waiting for that job.
func (app *App) enqueue(msg tea.Msg) {
	key, isKey := msg.(tea.KeyPressMsg)
	app.LastKey = time.Now()
	if isKey && key.String() == lineFeed && app.LastKey.Before(app.TypedAheadUntil) {
		msg = tea.KeyPressMsg{Code: tea.KeyEnter}
	}
	waiting := len(app.input) > 0 && len(app.jobs) > 0 && !app.Busy()
	switch {
	case isKey && key.String() == keymap.Interrupt && !app.Mirror.Answered:
		app.Quit(nil)
	case isKey && waiting && (key.String() == keymap.Interrupt || app.action(key) == "back"):
		app.input = []tea.Msg{msg}
	default:
		app.input = append(app.input, msg)
	}
}

func (app *App) drain() {
	for len(app.input) > 0 && app.Mirror.Answered && !app.ended && !app.Busy() && !app.mustWait(app.input[0]) {
		msg := app.input[0]
		app.input = app.input[1:]
		app.handle(msg)
	}
}

// mustWait reports whether input depends on stale rows, or on a job that is still running.
func (app *App) mustWait(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || app.Mode().Keys() != keymap.Browse {
		return !app.rows.staleSince.IsZero()
	}
	b := app.Keys.Find(app.action(key))
	if b == nil || b.Local {
		return false
	}
	if !app.rows.staleSince.IsZero() {
		return true
	}
	return slices.ContainsFunc(app.jobs, func(j *job) bool {
		return b.Action == "undo" || b.Action == "redo" || b.On != 0 && j.touches(app.Tree.Selection())
	})
}

// changesBrowser reports whether a key, pressed on the tree, would change the browser.
func (app *App) changesBrowser(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	b := app.Keys.Find(app.Keys.Lookup(keymap.Browse, key.String()))
	return isKey && b != nil && !b.Local
}

func (app *App) action(key tea.KeyPressMsg) keymap.Action {
	mode := app.Mode().Keys()
	action := app.Keys.Lookup(mode, key.String())
	if action == "" && key.String() == lineFeed {
		action = app.Keys.Lookup(mode, "enter")
	}
	switch interrupt := key.String() == keymap.Interrupt; {
	case interrupt && len(app.modes) == 1 && mode == keymap.Browse && !app.cancellable():
		if app.Interrupt != nil && app.Interrupt() != "" {
			return app.Interrupt()
		}
		return "quit"
	case interrupt, action == "quit" && mode&keymap.Panes == 0:
		return "back"
	}
	return action
}

func (app *App) handle(msg tea.Msg) {
	mode := app.Mode()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		app.press(msg)
	case tea.PasteMsg:
		if handler, ok := mode.(TextHandler); ok {
			handler.Type(msg)
		} else {
			app.ShowInfo("Pasted text is never run as keys: paste it into a prompt")
		}
	case tea.MouseClickMsg:
		if msg.Button != tea.MouseLeft {
			return
		}
		if clicker, ok := app.pointedAt(msg.X, msg.Y, true).(Clicker); ok {
			clicker.Click(msg.X, msg.Y)
		}
	case tea.MouseWheelMsg:
		direction := 1
		action := keymap.Action("down")
		if msg.Button == tea.MouseWheelUp {
			direction = -1
			action = "up"
		} else if msg.Button != tea.MouseWheelDown {
			return
		}
		mode = app.pointedAt(msg.X, msg.Y, false)
		if scroller, ok := mode.(Scroller); ok {
			scroller.Scroll(3 * direction)
		} else {
			mode.Do(action)
		}
	}
}

// pointedAt returns the mode that the mouse is aimed at.
func (app *App) pointedAt(x, y int, click bool) Mode {
	if app.PaneAt == nil || app.Mode().Keys()&keymap.Panes == 0 {
		return app.Mode()
	}
	if pane := app.PaneAt(x, y, click); pane != nil {
		return pane
	}
	return app.modes[0]
}

func (app *App) press(key tea.KeyPressMsg) {
	action := app.action(key)
	app.clearSeenStatus(action == "back")
	handler, typing := app.Mode().(TextHandler)
	count := app.count
	app.count = 0
	digit := len(key.String()) == 1 && key.Code >= '0' && key.Code <= '9' && (count > 0 || key.Code != '0')
	switch {
	case digit && action == "" && app.Mode().Keys()&keymap.Lists != 0:
		app.count = min(maxCount, 10*count+int(key.Code-'0'))
	case action == "back" && count > 0:
	case action == "suspend":
		app.Suspend()
	case action != "":
		app.do(action, count)
	case app.splitAltKey(key):
	case typing:
		handler.Type(key)
	}
}

// maxCount is more rows than any list has.
const maxCount = 99_999

// do does an action with the count that was typed before it, or 0.
func (app *App) do(action keymap.Action, count int) {
	if counter, ok := app.Mode().(Counter); ok && count > 0 && counter.DoTimes(action, count) {
		return
	}
	times := 1
	if slices.Contains([]keymap.Action{"down", "up", "page_down", "page_up", "next_heading", "previous_heading"}, action) {
		times = max(1, min(count, 1000))
	}
	for range times {
		app.Mode().Do(action)
	}
}

// splitAltKey queues alt+key as esc and then the key, and reports whether it did: most
// terminals send the two alike. It does not split an editing key, nor one that would then
// change the browser.
func (app *App) splitAltKey(key tea.KeyPressMsg) bool {
	if key.Mod&tea.ModAlt == 0 {
		return false
	}
	next := key
	next.Mod &^= tea.ModAlt
	if next.Mod == tea.ModShift && next.ShiftedCode != 0 {
		next.Text = string(next.ShiftedCode)
	}
	wordKeys := []string{"b", "f", "d", "backspace", "left", "right"}
	editing := app.Mode().Keys()&keymap.Text != 0 && slices.Contains(wordKeys, next.String())
	if editing || app.changesBrowser(next) && app.Mode().Keys()&keymap.Panes != 0 {
		return false
	}
	app.input = slices.Insert(app.input, 0, tea.Msg(tea.KeyPressMsg{Code: tea.KeyEscape}), tea.Msg(next))
	return true
}
