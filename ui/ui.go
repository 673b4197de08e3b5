// Package ui is the terminal UI. This root only routes messages and lays out the screen.
// Under internal, shared state is in state, what keys do is in actions, and each pane or
// overlay has a package of its own.
package ui

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/actions"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Host is what the program around the UI provides.
type Host = actions.Host

// Command is one of the person's own.
type Command = actions.Command

// Marked is the tabs that a Host's Run is offered.
type Marked = actions.Marked

// Options is how to run the UI.
type Options struct {
	Host
	// Client must not be shared with another caller of its Next.
	Client *bridge.Client
	// Browser, if set, is the id or name of the only browser to show.
	Browser string
	Keys    *keymap.Map
	// Theme is "dark", "light", or "auto" to ask the terminal.
	Theme string
	Mouse bool
	// Pick shows only the finder, and ends when a tab is chosen.
	Pick bool
	// NotSetUp is the error that the client gives before the first set-up. It is not shown as
	// an error.
	NotSetUp error
	// Greeting is what the status line says at first.
	Greeting string
	// Output is the terminal.
	Output *os.File
}

// firstWait is how long the first frame waits for the tabs. An empty frame
// before it would flicker, and delay the full one by a frame's time.
const firstWait = 150 * time.Millisecond

// typeAheadTime is how long it may take to read the keys that were waiting at the start. A
// terminal's first answer comes behind them, and so ends it sooner.
const typeAheadTime = 200 * time.Millisecond

// Run shows the UI until the person leaves it or ctx ends. Leaving a pick
// without choosing is context.Canceled.
func Run(ctx context.Context, o Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	first := make(chan mirror.Batch, 1)
	go func() { first <- mirror.Read(o.Client.Next(ctx, true)) }()

	r := newRoot(ctx, o, colorprofile.Detect(o.Output, os.Environ()))
	r.cols, r.rows, _ = term.GetSize(int(o.Output.Fd())) // Bubble Tea reports a failure.
	r.first = first
	program := tea.NewProgram(r,
		tea.WithContext(ctx), tea.WithOutput(o.Output), tea.WithFPS(120), tea.WithColorProfile(r.theme.Profile))
	_, err := program.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrProgramPanic):
		// Bubble Tea reports a goroutine's panic after Run has returned, and does
		// not say when it is done. Exiting at once would lose the report.
		time.Sleep(time.Second)
		return err
	case errors.Is(err, tea.ErrInterrupted):
		return context.Canceled
	case err != nil:
		return err
	}
	return r.app.Err
}

type root struct {
	options    Options
	app        *state.App
	browse     *actions.Browse
	theme      *paint.Theme
	cols, rows int
	// first brings the hub's first answer.
	first <-chan mirror.Batch
}

func newRoot(ctx context.Context, o Options, profile colorprofile.Profile) *root {
	r := &root{
		options: o,
		app:     state.New(ctx, o.Client, o.Keys),
		theme:   paint.NewTheme(paint.Terminal{Light: o.Theme == "light", Profile: profile}),
	}
	r.app.Mirror.Only = o.Browser
	r.browse = actions.New(r.app, o.Host)
	if o.Pick {
		r.app.OnFirstBatch = func() { r.browse.Find(true) }
	} else {
		r.app.Push(r.browse)
	}
	return r
}

// Init waits for the first batch. Waiting here, rather than in Run, overlaps with Bubble
// Tea's own delay before its first frame.
func (r *root) Init() tea.Cmd {
	r.fit()
	select {
	case batch := <-r.first:
		r.app.ApplyBatch(batch)
	case <-time.After(firstWait):
		r.app.ReadBatch(func() mirror.Batch { return <-r.first })
	}
	r.app.TypedAheadUntil = time.Now().Add(typeAheadTime)
	if r.options.Greeting != "" {
		r.app.ShowInfo(r.options.Greeting)
	}
	if r.options.Theme == "auto" && !r.theme.Colorless() {
		r.app.Send(tea.RequestBackgroundColor)
	}
	return r.app.Update(nil)
}

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	terminal := r.theme.Terminal
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		r.cols, r.rows = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		terminal.Light = !msg.IsDark()
		r.app.TypedAheadUntil = time.Time{}
	case tea.ColorProfileMsg:
		terminal.Profile = msg.Profile
	case tea.ModeReportMsg:
		r.app.TypedAheadUntil = time.Time{}
		// On this answer Bubble Tea switches the terminal, and itself, to grapheme widths.
		if msg.Mode == ansi.ModeUnicodeCore && !msg.Value.IsNotRecognized() && !msg.Value.IsPermanentlyReset() {
			terminal.Widths = ansi.GraphemeWidth
		}
	}
	if terminal != r.theme.Terminal {
		r.theme = paint.NewTheme(terminal)
	}
	r.fit()
	return r, r.app.Update(msg)
}

func (r *root) fit() {
	if !r.options.Pick {
		r.browse.Panes.Resize(r.cols)
	}
}
