//go:build unix && !linux

package launch

import "syscall"

// dieWithParent has nothing to add here: the browser quits when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
