// Package termtest runs a command under a real pty with a terminal emulator,
// so that a test can press keys and read the screen as a person would.
//
// Methods that fail the test must be called from the test's goroutine.
package termtest

import (
	"image/color"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// Term is a terminal with a command running in it.
type Term struct {
	t       testing.TB
	cmd     *exec.Cmd
	pty     *os.File
	termios *term.State // as the command found it
	timeout time.Duration
	light   bool
	exited  chan struct{} // the command has ended
	drained chan struct{} // all its output is on the screen

	mu      sync.Mutex
	emu     *vt.Emulator
	modes   map[ansi.Mode]bool
	kitty   bool // the command asked for unambiguous keys
	raw     []byte
	changed chan struct{} // closed and replaced on each output
}

// Option changes how Start sets up the terminal.
type Option func(*Term)

// Light gives the terminal a light background in place of a dark one.
func Light() Option { return func(t *Term) { t.light = true } }

// Timeout sets how long each wait may take. The default is 30 seconds.
func Timeout(d time.Duration) Option { return func(t *Term) { t.timeout = d } }

// Start runs cmd in a new terminal, and ends it when the test ends. Streams
// that cmd has set already are left as they are.
func Start(tb testing.TB, cmd *exec.Cmd, cols, rows int, opts ...Option) *Term {
	tb.Helper()
	t := &Term{
		t: tb, cmd: cmd, timeout: 30 * time.Second, modes: map[ansi.Mode]bool{},
		exited: make(chan struct{}), drained: make(chan struct{}), changed: make(chan struct{}),
	}
	for _, opt := range opts {
		opt(t)
	}
	t.emulate(cols, rows)

	master, tty, err := pty.Open()
	t.check(err)
	defer tty.Close()
	t.pty = master
	tb.Cleanup(func() { master.Close() })
	t.check(pty.Setsize(master, size(cols, rows)))
	t.termios, err = term.GetState(int(master.Fd()))
	t.check(err)
	cmd.Env = environment(cmd.Env)
	t.check(startOn(cmd, tty))

	go t.read()
	go t.forwardReplies()
	go func() {
		_ = cmd.Wait() // Wait reports the exit code
		close(t.exited)
	}()
	tb.Cleanup(t.stop)
	return t
}

func (t *Term) emulate(cols, rows int) {
	t.emu = vt.NewEmulator(cols, rows)
	fg := color.RGBA{0xd5, 0xd9, 0xe3, 0xff}
	bg := color.RGBA{0x17, 0x19, 0x21, 0xff}
	if t.light {
		fg = color.RGBA{0x24, 0x29, 0x33, 0xff}
		bg = color.RGBA{0xfc, 0xfc, 0xfa, 0xff}
	}
	t.emu.SetDefaultForegroundColor(fg)
	t.emu.SetDefaultBackgroundColor(bg)
	t.emu.SetCallbacks(vt.Callbacks{
		EnableMode:  func(m ansi.Mode) { t.modes[m] = true },
		DisableMode: func(m ansi.Mode) { t.modes[m] = false },
	})
	// The kitty keyboard protocol: push, set and pop.
	for _, prefix := range []byte(">=<") {
		t.emu.RegisterCsiHandler(ansi.Command(prefix, 0, 'u'), func(params ansi.Params) bool {
			flags, _, _ := params.Param(0, 0)
			t.kitty = prefix != '<' && flags&ansi.KittyDisambiguateEscapeCodes != 0
			return true
		})
	}
}

// environment describes this terminal, not the one that the tests run in. What
// the test itself added to env comes later, and so wins.
func environment(env []string) []string {
	if env == nil {
		env = os.Environ()
	}
	env = slices.Clone(env)
	for _, name := range []string{"TERM", "COLORTERM", "NO_COLOR", "TERM_PROGRAM", "TMUX"} {
		if inherited := slices.Index(env, name+"="+os.Getenv(name)); inherited >= 0 {
			env = slices.Delete(env, inherited, inherited+1)
		}
	}
	return append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, env...)
}

func (t *Term) read() {
	defer close(t.drained)
	defer t.emu.InputPipe().(io.Closer).Close()
	buf := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buf)
		t.mu.Lock()
		t.raw = append(t.raw, buf[:n]...)
		_, _ = t.emu.Write(buf[:n]) // fails only once closed
		close(t.changed)
		t.changed = make(chan struct{})
		t.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// forwardReplies hands the command the answers to its queries. The emulator
// blocks until they are read, so this goes on even when the command has gone.
func (t *Term) forwardReplies() {
	_, _ = io.Copy(t.pty, t.emu)
	_, _ = io.Copy(io.Discard, t.emu)
}

// Resize changes the terminal's size, and so signals the command.
func (t *Term) Resize(cols, rows int) {
	t.t.Helper()
	t.mu.Lock()
	t.emu.Resize(cols, rows)
	t.mu.Unlock()
	t.check(pty.Setsize(t.pty, size(cols, rows)))
}

func size(cols, rows int) *pty.Winsize { return &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)} }

func (t *Term) check(err error) {
	t.t.Helper()
	if err != nil {
		t.fail("%v", err)
	}
}

func (t *Term) fail(format string, args ...any) {
	t.t.Helper()
	t.t.Fatalf(format+"; the screen:\n%s", append(args, strings.TrimRight(t.Screen(), "\n"))...)
}
