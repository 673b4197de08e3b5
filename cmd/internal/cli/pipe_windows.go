package cli

import (
	"errors"
	"io"

	"golang.org/x/sys/windows"
)

// whenUnread does nothing here: only a write shows that a pipe has closed.
func whenUnread(io.Writer, func()) {}

func brokenPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}
