//go:build unix

package cli

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// whenUnread calls gone once nobody reads a pipe, so that `watch | head -1` ends
// without waiting for an event that it would fail to write.
func whenUnread(output io.Writer, gone func()) {
	file, ok := output.(*os.File)
	if !ok {
		return
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return
	}
	pipe := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLHUP}}
	go func() {
		for {
			if _, err := unix.Poll(pipe, -1); !errors.Is(err, unix.EINTR) {
				break
			}
		}
		if pipe[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			gone()
		}
	}()
}

func brokenPipe(err error) bool { return errors.Is(err, unix.EPIPE) }
