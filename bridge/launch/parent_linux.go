package launch

import "syscall"

// dieWithParent covers a browser too stuck to notice that its pipe has closed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
