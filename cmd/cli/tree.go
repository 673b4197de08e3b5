package cli

import "github.com/spf13/cobra"

// Tree returns the commands for the manual to describe. They cannot be run.
func Tree() *cobra.Command { return (&app{}).root() }
