// Command tabtiller manages a real browser's windows, tab groups and tabs from
// the terminal.
//
// It has no use for the runtime's reading of cgroup limits, which every command
// would wait for.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"github.com/tabtiller/tabtiller/bridge/js/engine"
	"github.com/tabtiller/tabtiller/cmd/internal/cli"
)

func main() {
	engine.ServeIfAsked()
	os.Exit(cli.Main(os.Args[1:]))
}
