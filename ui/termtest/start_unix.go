//go:build unix

package termtest

import (
	"os"
	"os/exec"
	"syscall"
)

// startOn starts cmd in a new session that tty controls.
func startOn(cmd *exec.Cmd, tty *os.File) error {
	if cmd.Stdin == nil {
		cmd.Stdin = tty
	}
	if cmd.Stdout == nil {
		cmd.Stdout = tty
	}
	if cmd.Stderr == nil {
		cmd.Stderr = tty
	}
	// With its input redirected, the command needs another descriptor for the terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3 + len(cmd.ExtraFiles)}
	if cmd.Stdin == tty {
		cmd.SysProcAttr.Ctty = 0
	} else {
		cmd.ExtraFiles = append(cmd.ExtraFiles, tty)
	}
	return cmd.Start()
}
