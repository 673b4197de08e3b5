package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) forgetCommand() *cobra.Command {
	var what wire.Forget
	cmd := &cobra.Command{
		Use:               "forget QUERY|--all",
		Short:             "Remove pages from the archive, their text, the backups and the undo history",
		Example:           "  tabtiller forget site:clinic.example\n  tabtiller forget site:clinic.example --yes",
		ValidArgsFunction: a.completeQuery,
	}
	cmd.Flags().BoolVar(&what.All, "all", false, "every page, and every step of the undo history")
	yes := cmd.Flags().BoolP("yes", "y", false, "do it; without this the pages are only listed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		what.Query = strings.Join(args, " ")
		what.DryRun = !*yes
		done, err := a.hub.Forget(cmd.Context(), what)
		if err != nil {
			return err
		}
		rows := make([][]string, len(done.Pages))
		for i, page := range done.Pages {
			rows[i] = []string{page.Title, page.URL, strings.Join(page.In, ","), map[bool]string{true: "open"}[page.Open]}
		}
		switch {
		case a.json:
			err = a.printValue(done)
		case what.DryRun:
			err = a.printTable([]string{"title", "url", "in", "state"}, rows)
		}
		a.explainForgotten(done, what)
		return err
	}
	return cmd
}

func (a *app) explainForgotten(done wire.Forgotten, what wire.Forget) {
	pages := model.Count(len(done.Pages), "page")
	switch {
	case len(done.Pages) == 0 && !what.All:
		a.say("No recorded page matches")
	case what.DryRun:
		a.say("Nothing was forgotten yet. --yes forgets %s, which cannot be undone", pages)
	default:
		a.say("Forgot %s", pages)
	}
	if done.Unsearched > 0 {
		a.say("The text of %s is not known, and could not be searched", model.Count(done.Unsearched, "recorded page"))
	}
	if done.Open > 0 {
		a.say("Still open, and so recorded again: %s. Close that first, or add it to never_record in the config",
			model.Count(done.Open, "page"))
	}
	if len(done.Layouts) > 0 {
		a.say("Still in these saved layouts, which only you change: %s", strings.Join(done.Layouts, ", "))
	}
	if len(done.Away) > 0 {
		a.say("Not connected: %s. Its extension may have a copy, so run this again once it is", strings.Join(done.Away, ", "))
	}
}
