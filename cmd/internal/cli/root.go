package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// root builds the tree of commands, but stops once it has the one wanted: the
// rest would cost a tenth of a short command's time.
func (a *app) root(wanted string) *cobra.Command {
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
		Args:          knownCommand,
		SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.screen(cmd.Context()) },
	}
	root.PersistentFlags().BoolVar(&a.json, "json", a.json, "print one JSON value")
	root.PersistentFlags().Var(filled{&a.browser}, "browser", "use only the browser with this `NAME`")
	const starting, reading, organizing, keeping, reaching, lending = "Getting started", "Reading", "Organizing", "Layouts and browsers", "Events, calls and pages", "Sessions"
	for _, title := range []string{starting, reading, organizing, keeping, reaching, lending} {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	}
	// Those that people bind to hotkeys come first.
	for _, family := range []struct {
		section string
		build   func() []*cobra.Command
	}{
		{reading, a.listCommands}, {organizing, a.screenCommands}, {organizing, a.organizeCommands}, {organizing, a.tidyCommands},
		{organizing, a.historyCommands}, {reading, a.findCommands}, {reaching, a.callCommands}, {lending, a.sessionCommands}, {keeping, a.layoutCommands},
		{keeping, a.sendCommands}, {starting, a.setupCommands}, {starting, a.demoCommands}, {starting, a.bridgeCommands},
	} {
		commands := family.build()
		for _, cmd := range commands {
			cmd.GroupID = family.section
		}
		root.AddCommand(commands...)
		if slices.ContainsFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == wanted }) {
			break
		}
	}
	return root
}

// Tree returns the commands for the manual to describe. They cannot be run.
func Tree() *cobra.Command { return (&app{}).root("") }

// parent makes a command that only holds others.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, child := range children {
			names = append(names, child.Name())
		}
		return usage("`%s` takes one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
	}}
	cmd.AddCommand(children...)
	return cmd
}

// knownCommand says on one line that a word is no command.
func knownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return usage("there is no command %q: did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usage("there is no command %q: `tabtiller --help` lists them", args[0])
}
