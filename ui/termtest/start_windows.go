package termtest

import (
	"os"
	"os/exec"

	"github.com/creack/pty"
)

func startOn(*exec.Cmd, *os.File) error { return pty.ErrUnsupported }
