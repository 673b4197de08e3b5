package hub_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestWithoutRoomForTheUndoRecordNothingIsClosed(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b c")
	w.Run(t, "pin", w.ID(t, "c"))
	// To the hub, a limit of 0 on the size of its files is a full disk.
	var roomy unix.Rlimit
	hub := status(t, w).PID
	browsertest.Must(t, unix.Prlimit(hub, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: unix.RLIM_INFINITY}, &roomy))
	defer unix.Prlimit(hub, unix.RLIMIT_FSIZE, &roomy, nil) //nolint:errcheck // That hub has been killed unless the test failed.

	w.Fails(t, 1, "nothing was closed, because the undo record could not be written", "close", w.ID(t, "b"))
	w.Is(t, "^c a b")
	w.Fails(t, 0, "undone only while the hub runs", "group", w.ID(t, "b"), "--title", "G")
	w.Run(t, "undo")
	w.Is(t, "^c a b")

	w.KillHub(t)
	w.Connected(t, 1).Run(t, "undo")
	w.Is(t, "a b c")
}

func TestAReadOnlyHomeIsNamedAndLeftAsItIs(t *testing.T) {
	w := browsertest.New(t, nil)
	before, err := os.ReadFile(w.Paths.SetupFile())
	browsertest.Must(t, err)
	// Root may write anywhere, so as root the commands run as nobody, who may only read.
	var nobody *syscall.Credential
	if os.Geteuid() == 0 {
		nobody = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for _, path := range []string{w.Paths.Home, w.Paths.State, w.Paths.SetupFile()} {
		browsertest.Must(t, os.Chmod(path, 0o555))
		defer os.Chmod(path, 0o700) //nolint:errcheck // Removing the folder would show it.
	}
	browsertest.Must(t, os.Chmod(filepath.Dir(browsertest.Binary(t)), 0o755))
	for _, args := range [][]any{{"list"}, {"setup", "--no-pages"}, {"layout", "import", "-"}} {
		cmd := w.Command(args...)
		cmd.Dir, cmd.Stdin, cmd.SysProcAttr = "/", strings.NewReader("https://a.example/"), &syscall.SysProcAttr{Credential: nobody}
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), w.Paths.Home) || !strings.Contains(string(said), "permission denied") {
			t.Errorf("%v ended with %v, saying %s", args, cmd.ProcessState, said)
		}
	}
	if after, _ := os.ReadFile(w.Paths.SetupFile()); string(after) != string(before) {
		t.Error("the set-up changed")
	}
}
