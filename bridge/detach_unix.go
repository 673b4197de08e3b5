//go:build unix

package bridge

import "syscall"

// detached keeps the terminal's signals away from the hub.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
