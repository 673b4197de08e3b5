package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

func (a *app) sessionCommands() []*cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the sessions", Args: cobra.NoArgs, RunE: a.listSessions}
	return []*cobra.Command{
		a.adoptCommand(), a.releaseCommand(),
		parent("session", "List, rename and finish sessions, and say which sites they may use",
			list, a.renameSessionCommand(), a.finishCommand(),
			a.siteCommand("allow", "Let a session's agent use a site, even one that you refused", true),
			a.siteCommand("revoke", "Take a site from a session's agent, however it was given", false)),
		a.withCommand(), a.mcpCommand(),
		a.jsCommand(), a.shellCommand(),
	}
}

// sessionFlag lets a command act for a session.
func (a *app) sessionFlag(cmd *cobra.Command, help string) *cobra.Command {
	cmd.Flags().Var(filled{&a.session}, "session", help)
	return cmd
}

func (a *app) completeSessions(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	sessions, _ := a.client().Sessions(cmd.Context()) // With no browser there is nothing to offer.
	for _, s := range sessions {
		names = append(names, s.Name+"\t"+model.Count(len(s.Tabs), "tab"))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) listSessions(cmd *cobra.Command, _ []string) error {
	sessions, err := a.client().Sessions(cmd.Context())
	if err != nil {
		return err
	}
	if a.json {
		return a.printValue(sessions)
	}
	var rows [][]string
	for _, s := range sessions {
		rows = append(rows, []string{
			model.Clean(s.Name), s.State, strconv.Itoa(len(s.Tabs)), strconv.Itoa(len(s.Adopted)), model.Clean(strings.Join(s.Sites, ",")), s.Browser,
		})
	}
	if len(rows) == 0 && a.width > 0 {
		a.say("No sessions")
	}
	return a.printTable([]string{"name", "state", "tabs", "adopted", "sites", "browser"}, rows)
}

func (a *app) renameSessionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rename SESSION NAME", Short: "Rename a session and its group", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeSessions}
	dryRun := cmd.Flags().Bool("dry-run", false, "check it and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.client().As(args[0]).RenameSession(cmd.Context(), args[1], *dryRun); err != nil {
			return err
		}
		if a.json {
			return a.printValue(map[string]string{"name": args[1]})
		}
		a.did(*dryRun, "Renamed "+args[0]+" to "+args[1])
		return nil
	}
	return cmd
}

func (a *app) siteCommand(verb, short string, allow bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " SESSION SITE", Short: short, Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeSessions}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		site, err := own.ParseSite(args[1])
		if err == nil {
			err = a.client().As(args[0]).SetSite(cmd.Context(), site, allow)
		}
		switch {
		case err != nil:
			return err
		case a.json:
			return a.printValue(map[string]any{"session": args[0], "site": site, "allowed": allow})
		case allow:
			a.say("%s may now use %s", args[0], site)
		default:
			a.say("%s may no longer use %s", args[0], site)
		}
		return nil
	}
	return cmd
}

func (a *app) finishCommand() *cobra.Command {
	var how wire.Finish
	cmd := &cobra.Command{
		Use: "finish SESSION [--keep ID...] | --left-over", Short: "Close a session's own tabs and release those it adopted",
		ValidArgsFunction: a.completeSessions,
	}
	keep := cmd.Flags().StringSlice("keep", nil, "leave the tabs with these `ID`s open, as yours")
	cmd.Flags().BoolVar(&how.OnlyLeftOver, "left-over", false, "finish every session whose agent has gone")
	cmd.Flags().BoolVar(&how.DryRun, "dry-run", false, "print what it would do and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		keeping := cmd.Flags().Changed("keep")
		switch {
		case how.OnlyLeftOver && (len(args) > 0 || keeping):
			return usage("--left-over takes no session and no --keep")
		case how.OnlyLeftOver:
			return a.finishLeftOver(cmd.Context(), how)
		case len(args) == 0:
			return usage("name a session, or give --left-over")
		case len(*keep) == 0 && (len(args) > 1 || keeping):
			return usage("name one session, and after --keep the ids of the tabs to keep")
		}
		how.Keep, err = a.parseTabs(cmd.Context(), append(*keep, args[1:]...))
		if err != nil && !errors.Is(err, errNoInput) {
			return err
		}
		report, err := a.client().As(args[0]).Finish(cmd.Context(), how)
		if err == nil && a.json {
			return a.printValue(report)
		}
		rows := a.tellFinished(args[0], how, report, err)
		if a.json {
			return err
		}
		return errors.Join(err, a.printTable([]string{"id", "outcome"}, rows))
	}
	return cmd
}

// tellFinished says how far a finish got, and returns a row for each tab.
func (a *app) tellFinished(name string, how wire.Finish, report own.Report, err error) (rows [][]string) {
	for i, ids := range [][]model.TabID{report.Closed, report.Kept, report.Released, report.Failed} {
		for _, id := range ids {
			rows = append(rows, []string{strconv.Itoa(int(id)), []string{"closed", "kept", "released", "failed"}[i]})
		}
	}
	if err == nil || len(rows) > 0 {
		a.did(how.DryRun, "Finished "+name+": "+report.String())
	}
	return rows
}

// finishLeftOver goes on after a session that cannot be finished.
func (a *app) finishLeftOver(ctx context.Context, how wire.Finish) error {
	sessions, err := a.client().Sessions(ctx)
	if err != nil {
		return err
	}
	type finished struct {
		Session string `json:"session"`
		own.Report
	}
	all := []finished{}
	var rows [][]string
	for _, s := range sessions {
		if s.State != own.LeftOver {
			continue
		}
		report, failure := a.client().On(s.Browser).As(s.Name).Finish(ctx, how)
		if model.CodeOf(failure) == model.NotOwned {
			continue // Its agent is back.
		}
		err = errors.Join(err, failure)
		all = append(all, finished{s.Name, report})
		rows = append(rows, a.tellFinished(s.Name, how, report, failure)...)
	}
	if a.json {
		if err != nil {
			return err
		}
		return a.printValue(all)
	}
	if len(all) == 0 {
		a.say("No session is left over")
	}
	return errors.Join(err, a.printTable([]string{"id", "outcome"}, rows))
}

// did says what a command did, or would have done.
func (a *app) did(dryRun bool, label string) {
	if dryRun {
		label = "Dry run, so nothing was done. It would have: " + label
	}
	a.say("%s", label)
}
