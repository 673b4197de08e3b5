package bridge

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps the console's signals away from the hub.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
