package hub_test

import (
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
