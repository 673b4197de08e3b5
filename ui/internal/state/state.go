// Package state is what every mode of the UI shares: the mirror, the tree, the stack of
// modes, the status line, and the requests under way. Only Bubble Tea's goroutine may
// touch it.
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

// Optional interfaces of a Mode.
type (
	// TextHandler takes pastes, and the keys that are bound to no action.
	TextHandler interface{ Type(tea.Msg) }
	// Counter takes an action with a count itself, and reports whether it has. Otherwise a move is repeated.
	Counter interface {
		DoTimes(action keymap.Action, count int) bool
	}
	// Clicker takes left clicks.
	Clicker interface{ Click(x, y int) }
	// Scroller takes the wheel, which otherwise moves up and down.
	Scroller interface{ Scroll(lines int) }
	// RowsObserver is called when the tree's rows have been rebuilt.
	RowsObserver interface{ RowsChanged() }
	// Overlay has the panes behind it faded.
	Overlay interface{ Overlay() }
	// FullScreen fills the body in place of the panes, even while other modes are open over
	// it.
	FullScreen interface {
		Body(th *paint.Theme, width, height int) string
	}
)

// App is the UI's shared state.
type App struct {
	Client *bridge.Client
	Keys   *keymap.Map
	Mirror mirror.Mirror
	Tree   *tree.Tree
	// Session is the session that adopts tabs.
	Session string
	// OnFirstBatch, if set, runs once the hub has answered, before any key.
	OnFirstBatch func()
	// OnBatch, if set, is called before a batch is applied to the mirror.
	OnBatch func(mirror.Batch)
	// OnUpdate run after every message, for what depends on the cursor or the mirror.
	OnUpdate []func()
	// PaneAt, if set, returns the pane at a cell of the main screen, and gives it
	// the focus if it was clicked. It returns nil for the tree.
	PaneAt func(x, y int, click bool) Mode
	// Interrupt, if set, returns what ctrl+c does on the tree in place of quitting, or "".
	Interrupt func() keymap.Action
	// LastKey is when a key last came.
	LastKey time.Time
	// TypedAheadUntil is until when keys may have been typed before the UI started.
	TypedAheadUntil time.Time
	// Err is what the UI ends with.
	Err error

	ctx    context.Context
	modes  []Mode
	cmds   []tea.Cmd
	timers map[string]bool
	input  []tea.Msg
	// count is the number that has been typed for the next key.
	count   int
	jobs    []*job
	status  status
	spinner spinner.Model
	rows    rowsStatus
	ended   bool
}

// New returns an App with no modes. Its requests end with ctx.
func New(ctx context.Context, client *bridge.Client, keys *keymap.Map) *App {
	app := &App{ctx: ctx, Client: client, Keys: keys, Session: model.DefaultSession, timers: map[string]bool{}}
	app.spinner = spinner.New(spinner.WithSpinner(spinner.MiniDot))
	app.Tree = tree.New(&app.Mirror.State)
	app.SearchTextFor(app.Tree, nil)
	return app
}

// Mode returns the mode that takes the keys.
func (app *App) Mode() Mode { return app.modes[len(app.modes)-1] }

// FullScreen returns the mode that hides the panes, or nil.
func (app *App) FullScreen() FullScreen {
	for _, m := range app.modes {
		if screen, ok := m.(FullScreen); ok {
			return screen
		}
	}
	return nil
}

// CurrentBrowser returns the cursor's browser, or else the first, or nil.
func (app *App) CurrentBrowser() *model.Browser {
	if r := app.Tree.Row(); r != nil {
		return r.Browser
	} else if all := app.Mirror.State.Browsers; len(all) > 0 {
		return all[0]
	}
	return nil
}

// Push opens a mode over the others.
func (app *App) Push(m Mode) { app.modes = append(app.modes, m) }

// Close ends a mode. Closing the last one cancels the UI.
func (app *App) Close(m Mode) {
	if len(app.modes) == 1 && app.modes[0] == m {
		app.Quit(context.Canceled)
		return
	}
	app.modes = slices.DeleteFunc(app.modes, func(other Mode) bool { return other == m })
}

// Quit ends the UI, with an error or nil.
func (app *App) Quit(err error) {
	app.Err = err
	app.ended = true
	app.Send(tea.Quit)
}

// Suspend stops the program until the shell brings it back.
func (app *App) Suspend() { app.Send(tea.Suspend) }

// Send hands Bubble Tea a command.
func (app *App) Send(cmd tea.Cmd) { app.cmds = append(app.cmds, cmd) }

// Callback is a message that App.Update calls, on the UI's goroutine.
type Callback func()

// Go runs work on another goroutine, and then what it returns on this one.
func (app *App) Go(work func(context.Context) Callback) {
	app.Send(func() tea.Msg { return work(app.ctx) })
}

// After calls then after wait, unless a timer of that name is running already.
func (app *App) After(name string, wait time.Duration, then Callback) {
	if app.timers[name] {
		return
	}
	app.timers[name] = true
	app.Send(tea.Tick(wait, func(time.Time) tea.Msg {
		return Callback(func() {
			delete(app.timers, name)
			then()
		})
	}))
}

// Update takes one message, and returns the commands that came of it.
func (app *App) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case Callback:
		msg()
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg:
		app.enqueue(msg)
	}
	app.finishJobs()
	app.drain()
	for _, hook := range app.OnUpdate {
		hook()
	}
	cmds := app.cmds
	app.cmds = nil
	return tea.Batch(cmds...)
}
