package cli

import (
	"context"

	"github.com/spf13/cobra"
)

// screen runs the terminal UI on a.hub, with a.paths.
func (a *app) screen(context.Context) error { return usage("name a command; see `tabtiller --help`") }

// screenCommands returns the commands that take over the terminal.
func (a *app) screenCommands() []*cobra.Command { return nil }
