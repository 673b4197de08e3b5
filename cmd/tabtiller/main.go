// Command tabtiller manages a real browser's windows, tab groups and tabs from
// the terminal.
package main

import (
	"os"

	"github.com/tabtiller/tabtiller/cmd/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
