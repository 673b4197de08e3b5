// Package state is what every mode of the UI works on: the mirror, the tree, the
// stack of modes, the status line, and the requests on their way to the hub.
// All of it belongs to Bubble Tea's goroutine.
package state

import (
	"context"
	"slices"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// Mode is a state of the screen, with its own keys and view. The top one of the
// stack takes the keys and draws over the panes.
type Mode interface {
	// Keys is the part of the key table that applies.
	Keys() keymap.Mode
	Do(keymap.Action)
	Draw(*paint.Frame)
}

// What a mode may be besides.
type (
	// Typist takes pastes, and the keys that stand for no action.
	Typist interface{ Type(tea.Msg) }
	// Clicker takes left clicks.
	Clicker interface{ Click(x, y int) }
	// Scroller takes the wheel, which otherwise moves up and down.
	Scroller interface{ Scroll(lines int) }
	// Follower hears when the tree's rows have been rebuilt.
	Follower interface{ Follow() }
	// Overlay has the panes behind it faded.
	Overlay interface{ Overlay() }
	// Cover fills the body in place of the panes, also under later modes.
	Cover interface {
		Cover(th *paint.Theme, width, height int) string
	}
)

// Desk is the UI's shared state.
type Desk struct {
	Client *bridge.Client
	Keys   *keymap.Map
	Mirror mirror.Mirror
	Tree   *tree.Tree
	// Session is the session that adopts tabs.
	Session string
	// OnFirstNews, if set, runs once the hub has answered, before any key.
	OnFirstNews func()
	// OnNews, if set, hears news before the mirror takes it in.
	OnNews func(mirror.News)
	// OnUpdate run after every message, for what depends on the cursor or the mirror.
	OnUpdate []func()
	// Under, if set, returns the pane at a cell of the main screen, and gives it
	// the keys if it was clicked. It returns nil for the tree.
	Under func(x, y int, click bool) Mode
	// Interrupt, if set, returns what ctrl+c does on the tree in place of quitting, or "".
	Interrupt func() keymap.Action
	// LastKey is when a key last came.
	LastKey time.Time
	// Err is what the UI ends with.
	Err error

	ctx     context.Context
	modes   []Mode
	cmds    []tea.Cmd
	timers  map[string]bool
	input   []tea.Msg
	jobs    []*job
	status  status
	spinner spinner.Model
	rows    rows
	ended   bool
}

// New returns a desk with no modes. Its requests end with ctx.
func New(ctx context.Context, client *bridge.Client, keys *keymap.Map) *Desk {
	d := &Desk{ctx: ctx, Client: client, Keys: keys, Session: model.DefaultSession, timers: map[string]bool{}}
	d.spinner = spinner.New(spinner.WithSpinner(spinner.MiniDot))
	d.Tree = tree.New(&d.Mirror.State)
	return d
}

// Mode returns the mode that takes the keys.
func (d *Desk) Mode() Mode { return d.modes[len(d.modes)-1] }

// Cover returns the mode that hides the panes, or nil.
func (d *Desk) Cover() Cover {
	for _, m := range d.modes {
		if cover, ok := m.(Cover); ok {
			return cover
		}
	}
	return nil
}

// Here returns the cursor's browser, or else the first, or nil.
func (d *Desk) Here() *model.Browser {
	if r := d.Tree.Row(); r != nil {
		return r.Browser
	} else if all := d.Mirror.State.Browsers; len(all) > 0 {
		return all[0]
	}
	return nil
}

// Push opens a mode over the others.
func (d *Desk) Push(m Mode) { d.modes = append(d.modes, m) }

// Close ends a mode. Closing the last one cancels the UI.
func (d *Desk) Close(m Mode) {
	if len(d.modes) == 1 && d.modes[0] == m {
		d.Quit(context.Canceled)
		return
	}
	d.modes = slices.DeleteFunc(d.modes, func(other Mode) bool { return other == m })
}

// Quit ends the UI, with an error or nil.
func (d *Desk) Quit(err error) {
	d.Err, d.ended = err, true
	d.Send(tea.Quit)
}

// Suspend stops the program until the shell brings it back.
func (d *Desk) Suspend() { d.Send(tea.Suspend) }

// Send hands Bubble Tea a command.
func (d *Desk) Send(cmd tea.Cmd) { d.cmds = append(d.cmds, cmd) }

// Then is a message that runs on the UI's goroutine.
type Then func()

// Go runs work on another goroutine, and then what it returns on this one.
func (d *Desk) Go(work func(context.Context) Then) {
	d.Send(func() tea.Msg { return work(d.ctx) })
}

// After runs then after a while, unless a timer of that name is running already.
func (d *Desk) After(name string, wait time.Duration, then Then) {
	if d.timers[name] {
		return
	}
	d.timers[name] = true
	d.Send(tea.Tick(wait, func(time.Time) tea.Msg {
		return Then(func() {
			delete(d.timers, name)
			then()
		})
	}))
}

// Update takes one message, and returns the commands that came of it.
func (d *Desk) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case Then:
		msg()
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg:
		d.receive(msg)
	}
	d.finishJobs()
	d.drain()
	for _, hook := range d.OnUpdate {
		hook()
	}
	cmds := d.cmds
	d.cmds = nil
	return tea.Batch(cmds...)
}
