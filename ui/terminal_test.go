package ui_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestSignalsLeaveTheTerminalSane(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		u := launch(t, w, nil)
		u.keys("e i :").Sees("Preview", "a tabtiller command")
		if u.Signal(signal); u.Wait() != 130 || u.Sane() != nil {
			t.Errorf("%v: exit %d, terminal: %v", signal, u.Wait(), u.Sane())
		}
	}
}

// The test's own binary is the UI here, with a host that panics: on a command's
// goroutine when a line is run, and on the UI's when an edit is read.
func TestPanicLeavesTheTerminalSane(t *testing.T) {
	if os.Getenv("PANICKING_UI") != "" {
		err := ui.Run(t.Context(), ui.Options{Client: bridge.New(bridge.Options{NoStart: true}), Keys: keymap.Default(), Mouse: true, Output: os.Stdout, Host: ui.Host{
			Run:      func(context.Context, string, *ui.Marked) (string, error) { panic("on purpose") },
			Decode:   func([]byte) (string, error) { panic("on purpose") },
			Complete: func(string) []string { return nil },
		}})
		fmt.Println("reported:", errors.Is(err, tea.ErrProgramPanic))
		return
	}
	w := browsertest.Shared(t).Arrange(t, "a")
	for _, keys := range []string{": 'list' enter", "E"} {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(w.Paths.Environ(), "PANICKING_UI=1", "TMPDIR="+t.TempDir(), "VISUAL="+script(t, "editor", `echo >> "$1"`))
		u := &user{termtest.Start(t, cmd, 80, 24), t, w}
		u.at("a")
		u.keys(keys).Wait()
		if raw := string(u.Raw()); u.Sane() != nil || !strings.Contains(raw, "on purpose") || !strings.Contains(raw, "reported: true") {
			t.Errorf("%s: terminal: %v\n%s", keys, u.Sane(), u.Screen())
		}
	}
}
