package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// root builds the tree of commands.
func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tabtiller",
		Short: "Manage a real browser's windows, tab groups and tabs from the terminal",
		Long: `Manage a real browser's windows, tab groups and tabs from the terminal.
With no command it opens the live tree. New here? Try "tabtiller demo", then
"tabtiller setup".

TABS is Chrome's tab ids, or - for lines on stdin that start with one, or
--query. GROUP is a group's id or title, and WINDOW a window's id, name or number.`,
		Version:       wire.Version(),
		Annotations:   ownTerminal(),
		SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.screen(cmd.Context()) },
	}
	root.PersistentFlags().BoolVar(&a.json, "json", a.json, "print one JSON value")
	root.PersistentFlags().StringVar(&a.browser, "browser", a.browser, "use only the browser with this `NAME`")
	section := func(title string, commands ...[]*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range slices.Concat(commands...) {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	section("Getting started", a.setupCommands(), a.demoCommands(), a.bridgeCommands())

	section("Reading", a.listCommands())

	section("Organizing", a.screenCommands(), a.organizeCommands(), a.tidyCommands(), a.historyCommands())
	section("Layouts and browsers", a.layoutCommands(), a.sendCommands())

	section("Events, calls and pages", a.callCommands())

	section("Sessions", a.sessionCommands())

	return root
}

// parent makes a command that only holds others.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, child := range children {
			names = append(names, child.Name())
		}
		return usage("`%s` takes one of %v", cmd.CommandPath(), names)
	}}
	cmd.AddCommand(children...)
	return cmd
}
