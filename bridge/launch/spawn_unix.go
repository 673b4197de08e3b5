//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// spawn starts the browser reading requests from descriptor 3 and writing
// replies to 4. It returns a function that kills the browser and its children.
func spawn(cmd *exec.Cmd, requests, replies *os.File) (kill func(), err error) {
	cmd.ExtraFiles = []*os.File{requests, replies}
	// A session of its own keeps the terminal's signals from the browser, and
	// makes one process group of it and its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := -cmd.Process.Pid
	return func() { _ = syscall.Kill(group, syscall.SIGKILL) }, nil
}
