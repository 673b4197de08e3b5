package engine

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// windowless keeps the child of a hub, which has no console, from opening one.
func windowless() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
