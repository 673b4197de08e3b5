package termtest

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Signal sends the command a signal.
func (t *Term) Signal(sig os.Signal) {
	t.t.Helper()
	t.check(t.cmd.Process.Signal(sig))
}

// Wait waits until the command has ended and its output is on the screen. It
// returns the exit code, which is -1 if a signal killed the command.
func (t *Term) Wait() int {
	t.t.Helper()
	if !within(t.timeout, t.exited) {
		t.fail("the command did not end within %v", t.timeout)
	}
	if !within(t.timeout, t.drained) {
		t.fail("the command ended, but a child of it still holds the terminal")
	}
	return t.cmd.ProcessState.ExitCode()
}

// Sane reports what the command has changed in the terminal and not put back.
func (t *Term) Sane() error {
	now, err := term.GetState(int(t.pty.Fd()))
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var faults []error
	note := func(wrong bool, what string) {
		if wrong {
			faults = append(faults, errors.New(what))
		}
	}
	note(*now != *t.termios, "the line settings are not restored")
	note(t.emu.IsAltScreen(), "the alternate screen is still on")
	note(t.emu.CursorHidden(), "the cursor is hidden")
	note(t.reportsMouse(), "mouse reporting is still on")
	note(t.modes[ansi.ModeBracketedPaste], "bracketed paste is still on")
	return errors.Join(faults...)
}

// stop gives the command the chance to clean up before it is killed.
func (t *Term) stop() {
	const grace = 15 * time.Second
	_ = t.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	if !within(grace, t.exited) {
		_ = t.cmd.Process.Kill()
	}
	within(grace, t.drained)
}

func within(d time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}
