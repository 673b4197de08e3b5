package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/keymap"
)

const conventions = `Data goes to stdout, and all else to stderr. A terminal gets a table, and a pipe gets
tab-separated lines. With ` + "`--json`" + `, stdout is one JSON value, also on failure.
`

const exitCodes = `- 0: done
- 1: refused, or partly done, and it says which part
- 2: wrong usage
- 3: no browser; nothing was sent
- 4: sent, but the outcome is unknown
- 130: cancelled
`

const environment = "- `TABTILLER_HOME`: one folder for the config, the state and the extension\n" +
	"- `TABTILLER_BROWSER_PATH`: the browser that `demo` starts\n" +
	"- `NO_COLOR`, `VISUAL`, `EDITOR`: as usual\n"

func keys() string {
	return "These are the defaults. `?` lists the keys in use, and `[keys]` in config.toml changes them.\n\n" + keymap.Default().Markdown()
}

func manPage(root *cobra.Command) string {
	return fmt.Sprintf("tabtiller 1 \"\" tabtiller \"User Commands\"\n===\n\n# NAME\n\ntabtiller - %s\n\n# SYNOPSIS\n\n**tabtiller** [*COMMAND*] [*FLAGS*]\n\n# DESCRIPTION\n\n%s",
		root.Short, commands(root, "#"))
}

// commands describes the whole tree, in sections that start with this heading mark.
func commands(root *cobra.Command, heading string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s\n\n%s\nEvery command takes:\n\n%s", root.Long, conventions, verbatim(root.PersistentFlags().FlagUsages()))
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "%s %s\n\n", heading, strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				describe(&page, cmd, "###")
			}
		}
	}
	fmt.Fprintf(&page, "%s Exit codes\n\n%s\n%[1]s Environment\n\n%[3]s", heading, exitCodes, environment)
	return page.String()
}

func describe(page *strings.Builder, cmd *cobra.Command, heading string) {
	if !cmd.HasAvailableSubCommands() {
		fmt.Fprintf(page, "%s `%s`\n\n", heading, strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		// A long text that does not start with the short one adds to it.
		about := cmd.Long
		if !strings.HasPrefix(about, cmd.Short) {
			about = cmd.Short + ".\n" + about
		}
		var parts []string
		for _, part := range []string{about, cmd.Example, cmd.LocalFlags().FlagUsagesWrapped(80)} {
			part = strings.Trim(part, "\n")
			if part != "" {
				parts = append(parts, part)
			}
		}
		page.WriteString(verbatim(strings.Join(parts, "\n\n")))
	}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			describe(page, child, heading)
		}
	}
}

// verbatim keeps help, which is not Markdown, as it is.
func verbatim(text string) string { return "```text\n" + strings.TrimRight(text, "\n") + "\n```\n\n" }
