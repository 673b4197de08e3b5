package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout/formats"
)

func (a *app) switchCommand() *cobra.Command {
	c := a.intentCommand(intent.Switch, "switch [NAME|-]", "Go to a project: a group, a named window or a stash; - is the one before")
	c.Long = c.Short + ".\nWith no name it lists them."
	c.Args = cobra.MaximumNArgs(1)
	c.ValidArgsFunction = func(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		projects, _ := a.projects(cmd.Context()) // With no browser there is nothing to offer.
		for _, p := range projects {
			names = append(names, p.Name+"\t"+p.Kind)
		}
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
	c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		return a.client().Switch(ctx, wire.SwitchRequest{Name: c.Flags().Arg(0), DryRun: c.in.DryRun}, progress)
	}
	change := c.RunE
	c.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return change(cmd, args)
		}
		projects, err := a.projects(cmd.Context())
		if err != nil {
			return err
		} else if a.json {
			return a.printValue(projects)
		}
		var rows [][]string
		for _, p := range projects {
			rows = append(rows, []string{p.Name, p.Kind, strconv.Itoa(p.Tabs)})
		}
		return a.printTable([]string{"name", "kind", "tabs"}, rows)
	}
	return c.Command
}

type project struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Tabs int    `json:"tabs"`
}

// projects lists those that have a name, the one used last first and the stashes last.
func (a *app) projects(ctx context.Context) ([]project, error) {
	state, err := a.client().State(ctx)
	projects := []project{}
	for _, b := range state.Browsers {
		for _, p := range intent.Projects(b) {
			if p.Name != "" {
				projects = append(projects, project{model.Clean(p.Name), map[bool]string{true: "window", false: "group"}[p.Group == nil], p.Tabs})
			}
		}
		for _, stash := range b.Notes.Stashes {
			projects = append(projects, project{model.Clean(stash.Name), "stash", stash.Tabs})
		}
	}
	return projects, err
}

func (a *app) reviewCommand() *cobra.Command {
	which := intent.Intent{Kind: intent.Tidy}
	cmd := &cobra.Command{Use: "review", Short: "List duplicates, blank tabs, old searches and stale tabs, changing nothing", Args: cobra.NoArgs}
	cmd.Example = "  tabtiller review | tabtiller close -"
	cmd.Flags().VarP(filled{&which.Query}, "query", "q", "only the tabs that match this `QUERY`")
	cmd.Flags().Var(filled{&which.Window}, "window", "only the tabs of this `WINDOW`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		type listed struct {
			formats.Tab
			Reason string `json:"reason"`
		}
		which.DryRun = true // The marks stay.
		if err := a.takeMarked(&which); err != nil {
			return err
		}
		selected, err := a.selectTabs(cmd.Context(), which)
		if err != nil {
			return err
		}
		all, rows := []listed{}, [][]string{}
		for _, part := range selected {
			for _, c := range intent.Review(part.browser, part.tabs, time.Now()) {
				all = append(all, listed{formats.TabOf(part.browser, c.Tab), c.Reason})
				rows = append(rows, []string{strconv.Itoa(int(c.Tab.ID)), c.Tab.Text().Title, c.Tab.Text().URL, c.Reason})
			}
		}
		if a.json {
			return a.printValue(all)
		}
		if len(rows) == 0 {
			a.say("There is no clutter")
		}
		return a.printTable([]string{"id", "title", "url", "reason"}, rows)
	}
	return cmd
}
