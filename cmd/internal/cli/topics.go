package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/suggest"
)

func grainFlag(cmd *cobra.Command) *int {
	return cmd.Flags().Int("grain", 0, "for topics, `N` from -3 for fewer and larger groups to 3 for more and smaller ones")
}

func (a *app) suggestCommand() *cobra.Command {
	var what wire.Suggest
	var name string
	cmd := &cobra.Command{Use: "suggest", Short: "Propose groups by topic for the loose tabs, changing nothing", Args: cobra.NoArgs}
	cmd.Example = "  tabtiller suggest\n  tabtiller suggest --group Trip | tabtiller group - --into Trip\n  tabtiller suggest --layout Imported --save"
	flags := cmd.Flags()
	flags.VarP(filled{&what.Which.Query}, "query", "q", "only the tabs that match this `QUERY`")
	flags.Var(filled{&what.Which.Window}, "window", "only the tabs of this `WINDOW`")
	flags.Var(filled{&what.Group}, "group", "only the loose tabs that belong in this `GROUP`")
	flags.Var(filled{&name}, "layout", "for the layout with this `NAME`, which needs no browser")
	save := flags.Bool("save", false, "with --layout, save it with those groups")
	grain := grainFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		what.Grain = *grain
		var groups []suggest.Group
		switch {
		case name != "":
			groups, err = a.suggestForLayout(cmd.Context(), name, what, *save)
		case *save:
			err = usage("--save goes with --layout; `tabtiller tidy --by-topic` groups the open tabs")
		default:
			groups, err = a.suggest(cmd.Context(), what)
		}
		if err != nil {
			return err
		}
		return a.printGroups(groups)
	}
	return cmd
}

func (a *app) suggest(ctx context.Context, what wire.Suggest) (groups []suggest.Group, err error) {
	what.Which.DryRun = true // The marks stay.
	if err := a.takeMarked(&what.Which); err != nil {
		return nil, err
	}
	all, err := a.client().Suggest(ctx, what)
	for _, found := range all {
		groups = append(groups, found.Groups...)
	}
	return groups, err
}

func (a *app) suggestForLayout(ctx context.Context, name string, what wire.Suggest, save bool) ([]suggest.Group, error) {
	l, err := a.hub.Library().Load(name, 0)
	if err != nil {
		return nil, err
	}
	b := l.Browser()
	what.Which.Kind = intent.Tidy
	chosen, _, err := what.Which.Select(b, time.Now())
	if err != nil {
		return nil, err
	}
	groups, _, err := suggest.Of(b, suggest.Loose(b, chosen), nil).For(b, what.Group, what.Grain)()
	if err != nil || !save {
		return groups, err
	}
	base := plan.Of(b)
	draft, err := intent.Resolve(b, base, intent.Intent{Kind: intent.MakeGroups, Groups: suggest.Plans(groups)}, time.Now())
	if err != nil {
		return nil, err
	}
	draft.Legalize()
	outcome, err := a.hub.EditLayout(ctx, l, l.Arranged(draft.Arrangement, nil))
	if err == nil {
		a.say("%s", strings.Join(append([]string{outcome.Label}, outcome.Notes...), ". "))
	}
	return groups, err
}

func (a *app) printGroups(groups []suggest.Group) error {
	groups = slices.DeleteFunc(append([]suggest.Group{}, groups...), func(g suggest.Group) bool { return len(g.Tabs) == 0 })
	if a.json {
		return a.printValue(groups)
	}
	var rows [][]string
	for _, g := range groups {
		for _, t := range g.Tabs {
			row := []string{strconv.Itoa(int(t.ID)), t.Title, t.URL, g.Title, t.Why}
			if a.width > 0 {
				row[2] = model.SiteLabel(t.URL)
			}
			rows = append(rows, row)
		}
	}
	err := a.printTable([]string{"id", "title", "site", "group", "why"}, rows)
	a.say("Suggested %s for %s", model.Count(len(groups), "group"), model.Count(len(rows), "tab"))
	return err
}

func (a *app) groupByTopic(ctx context.Context, what wire.Suggest, progress func(intent.Progress)) (intent.Outcome, error) {
	outcome := intent.NewOutcome("")
	all, err := a.client().Suggest(ctx, what)
	for i := 0; i < len(all) && err == nil; i++ {
		in := all[i].Intent(all[i].Groups)
		in.DryRun = what.Which.DryRun
		var done intent.Outcome
		done, err = a.client().Do(ctx, in, progress)
		outcome.Merge(done)
	}
	return outcome, err
}
