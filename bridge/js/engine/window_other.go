//go:build !windows

package engine

import "syscall"

func windowless() *syscall.SysProcAttr { return nil }
