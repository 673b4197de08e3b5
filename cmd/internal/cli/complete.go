package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

const completionTime = 2 * time.Second

// registerCompletions gives flags their completions by name, wherever they are.
// Cobra keeps these in a global, so only a run that completes pays for them.
func (a *app) registerCompletions(cmd *cobra.Command) {
	colors := make([]string, len(model.Colors))
	for i, color := range model.Colors {
		colors[i] = string(color)
	}
	for flag, complete := range map[string]cobra.CompletionFunc{
		"group": a.completeGroups, "into": a.completeGroups,
		"window": a.completeWindows, "to": a.completeWindows,
		"query": a.completeQuery, "browser": a.completeBrowsers, "session": a.completeSessions,
		"color": fixed(colors), "by": fixed(intent.Orders), "title": cobra.NoFileCompletions,
		"permission": fixed(apiref.Permissions()),
	} {
		if cmd.LocalFlags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // A command's own completion comes first.
		}
	}
	for _, child := range cmd.Commands() {
		a.registerCompletions(child)
	}
}

func fixed(words []string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// live offers rows of the mirror: the first column, described by the others.
func (a *app) live(cmd *cobra.Command, of string, columns ...string) (words []string, _ cobra.ShellCompDirective) {
	ctx, stop := context.WithTimeout(cmd.Context(), completionTime)
	defer stop()
	rows, _ := a.client().Columns(ctx, of, "", columns...) // With no browser there is nothing to offer.
	for _, row := range rows {
		if row[0] != "" {
			words = append(words, row[0]+"\t"+strings.Join(row[1:], " · "))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeTabs(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.live(cmd, "tabs", "id", "title", "site")
}

func (a *app) completeGroups(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.live(cmd, "groups", "title", "color", "window")
}

func (a *app) completeWindows(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.live(cmd, "windows", "id", "title")
}

func (a *app) completeBrowsers(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	status, _ := a.hub.Status(cmd.Context(), true) // With no browser there is nothing to offer.
	for _, b := range status.Browsers {
		names = append(names, b.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeQuery(*cobra.Command, []string, string) (terms []string, _ cobra.ShellCompDirective) {
	for _, field := range query.Fields {
		terms = append(terms, field+":")
	}
	for _, state := range query.States {
		terms = append(terms, "is:"+state)
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "is:" }), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
