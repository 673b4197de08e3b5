package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// user is the real binary in a terminal, beside the real browser.
type user struct {
	*termtest.Term
	t *testing.T
	w *browsertest.World
}

// start arranges the browser and opens the UI on it. The cursor starts on the
// first window's active tab. Env is added to the environment.
func start(t *testing.T, scene string, env ...string) *user {
	t.Helper()
	u := launch(t, browsertest.Shared(t).Arrange(t, scene), env)
	u.Sees("Window 1")
	return u
}

func launch(t *testing.T, w *browsertest.World, env []string, args ...any) *user {
	t.Helper()
	// A stash would be a row of the next test's tree.
	t.Cleanup(func() { browsertest.Must(t, os.RemoveAll(filepath.Join(w.Paths.Data, "layouts"))) })
	cmd := w.Command(args...)
	// No test may reach the clipboard of the person who runs it.
	cmd.Env = append(append(cmd.Env, "SSH_CONNECTION=test", "VISUAL=", "TMPDIR="+t.TempDir()), env...)
	return &user{termtest.Start(t, cmd, 100, 30, termtest.Timeout(browsertest.Patience)), t, w}
}

// keys presses keys divided by spaces, all at once. A word in quotes is typed.
func (u *user) keys(line string) *user {
	u.t.Helper()
	for word := range strings.FieldsSeq(line) {
		if text, quoted := strings.CutPrefix(word, "'"); quoted {
			u.Type(strings.ReplaceAll(strings.TrimSuffix(text, "'"), "_", " "))
		} else {
			u.Press(word)
		}
	}
	return u
}

// is waits until Chrome itself is in a scene.
func (u *user) is(scene string) {
	u.t.Helper()
	defer func() {
		if u.t.Failed() {
			u.t.Logf("the screen:\n%s", u.Screen())
		}
	}()
	u.w.Is(u.t, scene)
}

// at waits until the cursor is on the row that starts with these words.
func (u *user) at(words string) {
	u.t.Helper()
	u.Until(fmt.Sprintf("the cursor to be on %q", words), func(screen string) bool {
		_, row, _ := strings.Cut(screen, "│›")
		return strings.HasPrefix(strings.TrimLeft(row, " ┃▾▸●✓⚲"), words+" ")
	})
}

// harmless fails if the terminal was ever sent what hostile text carries.
func (u *user) harmless() {
	u.t.Helper()
	raw := string(u.Raw())
	for _, bad := range []string{"\x1b]0;", "\x1b[9;9;9", "\u009b", "\u202e", "\u2066", "hunter"} {
		if at := strings.Index(raw, bad); at >= 0 {
			u.t.Errorf("the terminal was sent %q in %q", bad, raw[max(0, at-200):min(len(raw), at+60)])
		}
	}
}

// configure writes config.toml until the test ends.
func configure(t *testing.T, text string) {
	t.Helper()
	path := browsertest.Shared(t).Paths.Config
	browsertest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	t.Cleanup(func() { browsertest.Must(t, os.Remove(path)) })
}

// script writes a shell script, and returns its path.
func script(t *testing.T, name, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	browsertest.Must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}
