package state

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
)

// receive queues a key, so that it meets the screen that the keys before it
// lead to. Only a key that calls off a slow job drops those waiting for it.
func (d *Desk) receive(msg tea.Msg) {
	key, isKey := msg.(tea.KeyPressMsg)
	d.LastKey = time.Now()
	switch {
	case isKey && key.String() == keymap.Interrupt && !d.Mirror.Heard:
		d.Quit(nil)
	case isKey && len(d.input) > 0 && len(d.jobs) > 0 && !d.busy() && (key.String() == keymap.Interrupt || d.action(key) == "back"):
		d.input = []tea.Msg{msg}
	default:
		d.input = append(d.input, msg)
	}
}

func (d *Desk) drain() {
	for len(d.input) > 0 && d.Mirror.Heard && !d.ended && !d.busy() && !d.waits(d.input[0]) {
		msg := d.input[0]
		d.input = d.input[1:]
		d.handle(msg)
	}
}

// waits reports whether a key depends on something that is still under way.
func (d *Desk) waits(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || d.Mode().Keys() != keymap.Browse {
		return !d.rows.behind.IsZero()
	}
	b := d.Keys.Find(d.action(key))
	if b == nil || b.Local {
		return false
	}
	if !d.rows.behind.IsZero() {
		return true
	}
	return slices.ContainsFunc(d.jobs, func(j *job) bool {
		return b.Action == "undo" || b.Action == "redo" || b.On != 0 && j.touches(d.Tree.Selection())
	})
}

// changes reports whether a key, pressed on the tree, would change the browser.
func (d *Desk) changes(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	b := d.Keys.Find(d.Keys.Lookup(keymap.Browse, key.String()))
	return isKey && b != nil && !b.Local
}

func (d *Desk) action(key tea.KeyPressMsg) keymap.Action {
	mode := d.Mode().Keys()
	action := d.Keys.Lookup(mode, key.String())
	if action == "" && key.String() == "ctrl+j" {
		// An enter typed before the UI took over the terminal arrives as a line feed.
		action = d.Keys.Lookup(mode, "enter")
	}
	switch interrupt := key.String() == keymap.Interrupt; {
	case interrupt && len(d.modes) == 1 && mode == keymap.Browse && !d.cancellable():
		if d.Interrupt != nil && d.Interrupt() != "" {
			return d.Interrupt()
		}
		return "quit"
	case interrupt, action == "quit" && mode&keymap.Panes == 0:
		return "back"
	}
	return action
}

func (d *Desk) handle(msg tea.Msg) {
	mode := d.Mode()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		d.press(msg)
	case tea.PasteMsg:
		if typist, ok := mode.(Typist); ok {
			typist.Type(msg)
		} else {
			d.Say("Pasted text is never run as keys: paste it into a prompt")
		}
	case tea.MouseClickMsg:
		if msg.Button != tea.MouseLeft {
			return
		}
		if clicker, ok := d.pointedAt(msg.X, msg.Y, true).(Clicker); ok {
			clicker.Click(msg.X, msg.Y)
		}
	case tea.MouseWheelMsg:
		way, action := 1, keymap.Action("down")
		if msg.Button == tea.MouseWheelUp {
			way, action = -1, "up"
		} else if msg.Button != tea.MouseWheelDown {
			return
		}
		mode = d.pointedAt(msg.X, msg.Y, false)
		if scroller, ok := mode.(Scroller); ok {
			scroller.Scroll(3 * way)
		} else {
			mode.Do(action)
		}
	}
}

// pointedAt returns the mode that the mouse is aimed at.
func (d *Desk) pointedAt(x, y int, click bool) Mode {
	if d.Under == nil || d.Mode().Keys()&keymap.Panes == 0 {
		return d.Mode()
	}
	if pane := d.Under(x, y, click); pane != nil {
		return pane
	}
	return d.modes[0]
}

func (d *Desk) press(key tea.KeyPressMsg) {
	action := d.action(key)
	d.pressed(action == "back")
	typist, typing := d.Mode().(Typist)
	switch {
	case action == "suspend":
		d.Suspend()
	case action != "":
		d.Mode().Do(action)
	case d.escaped(key):
	case typing:
		typist.Type(key)
	}
}

// escaped takes apart esc and the key after it, which most terminals report as
// one key with alt when they come together. It is not done where a true alt+key
// would then change the browser, or edits text.
func (d *Desk) escaped(key tea.KeyPressMsg) bool {
	if key.Mod&tea.ModAlt == 0 {
		return false
	}
	next := key
	if next.Mod &^= tea.ModAlt; next.Mod == tea.ModShift && next.ShiftedCode != 0 {
		next.Text = string(next.ShiftedCode)
	}
	editing := d.Mode().Keys() == keymap.Typing && slices.Contains([]string{"b", "f", "d", "backspace", "left", "right"}, next.String())
	if editing || d.changes(next) && d.Mode().Keys()&keymap.Panes != 0 {
		return false
	}
	d.input = slices.Insert(d.input, 0, tea.Msg(tea.KeyPressMsg{Code: tea.KeyEscape}), tea.Msg(next))
	return true
}
