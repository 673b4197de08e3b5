package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) sessionCommands() []*cobra.Command {
	return []*cobra.Command{
		a.claimCommand("adopt TABS", "Lend tabs to a session where they stand", "Adopted", (*bridge.Client).Adopt),
		a.claimCommand("release TABS", "Give tabs back to the person", "Released", (*bridge.Client).Release),
	}
}

func (a *app) claimCommand(use, short, did string, do func(*bridge.Client, context.Context, bridge.Selection) ([]model.TabID, error)) *cobra.Command {
	var tabs bridge.Selection
	cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: a.completeTabs}
	session := cmd.Flags().String("session", "", "the `SESSION`")
	cmd.Flags().StringVarP(&tabs.Query, "query", "q", "", "the tabs that match this `QUERY`")
	cmd.Flags().BoolVar(&tabs.DryRun, "dry-run", false, "print the tabs and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if tabs.Tabs, err = a.parseTabs(cmd.Context(), args); errors.Is(err, errNoInput) {
			return printIDs(a, []model.TabID{})
		} else if err != nil {
			return err
		}
		ids, err := do(a.client().As(*session), cmd.Context(), tabs)
		if len(ids) > 0 && !tabs.DryRun {
			a.say("%s %s", did, model.Count(len(ids), "tab"))
		}
		if err != nil && a.json {
			return err
		}
		return errors.Join(err, printIDs(a, ids))
	}
	return cmd
}
