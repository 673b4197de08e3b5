package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/query"
)

func (a *app) layoutCommands() []*cobra.Command {
	remove := &cobra.Command{Use: "delete NAME", Short: "Delete a layout with all its versions; undo brings it back", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeLayouts}
	remove.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := a.hub.Delete(cmd.Context(), args[0])
		return a.printOutcome(intent.Intent{}, outcome, err)
	}
	undelete := &cobra.Command{Use: "undelete NAME", Short: "Bring back a layout that was deleted in the last 30 days", Args: cobra.ExactArgs(1)}
	undelete.RunE = func(_ *cobra.Command, args []string) error {
		return a.printOutcome(intent.Intent{}, intent.Outcome{Label: "Brought back “" + args[0] + "”", Changed: true}, a.hub.Library().Undelete(args[0]))
	}
	dismiss := &cobra.Command{Use: "dismiss", Short: "Stop offering the tabs that a crash or a quit took", Args: cobra.NoArgs}
	dismiss.RunE = func(cmd *cobra.Command, _ []string) error {
		outcome, err := a.client().Dismiss(cmd.Context())
		return a.printOutcome(intent.Intent{}, outcome, err)
	}
	list := &cobra.Command{Use: "list", Short: "List the saved layouts, newest first", Args: cobra.NoArgs}
	list.RunE = func(*cobra.Command, []string) error { return a.printEntries(a.hub.Library().List()) }
	backups := &cobra.Command{Use: "backups", Short: "List the automatic backups, newest first", Args: cobra.NoArgs}
	backups.RunE = func(cmd *cobra.Command, _ []string) error { return a.printEntries(a.hub.Backups(cmd.Context())) }
	rename := &cobra.Command{Use: "rename NAME NEW", Short: "Give a layout another name", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeLayouts}
	rename.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := a.hub.RenameLayout(cmd.Context(), args[0], args[1])
		return a.printOutcome(intent.Intent{}, outcome, err)
	}
	return []*cobra.Command{parent("layout", "Save, restore, import and export arrangements of tabs",
		a.saveCommand("", "save NAME [TABS]", "Save every tab, or some, under a name"),
		a.saveCommand(intent.Close, "stash NAME [TABS]", "Add tabs to a layout and then close them"),
		a.restoreCommand(), a.showCommand(), a.diffCommand(), list, backups, dismiss, rename, a.editLayoutCommand(), remove, undelete, a.importCommand(), a.exportCommand(),
	)}
}

func (a *app) saveCommand(then intent.Kind, use, short string) *cobra.Command {
	c := a.intentCommand(then, use, short).narrowed().orGroup()
	var until string
	var how bridge.Stashing
	if then == intent.Close {
		c.forcible().text(&until, "until", "come back by itself at this `TIME`: 3d, 18:00, tomorrow, \"friday 14:30\" or 2027-03-01")
	}
	c.Args = cobra.MinimumNArgs(1)
	c.prepare = func(args []string) (err error) {
		if until != "" {
			if how.Until, err = layout.ParseUntil(until, time.Now()); err != nil {
				return err
			}
		}
		if c.in.Tabs, err = a.parseTabs(c.Context(), args[1:]); err != nil {
			return err
		}
		if err := a.takeMarked(&c.in); err != nil || then != intent.Close || len(c.in.Tabs) > 0 || c.in.Query+c.in.Group+c.in.Window != "" {
			return err
		}
		return usage("say which tabs to stash: their ids, --window, --group or --query")
	}
	c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		if then != intent.Close {
			return a.client().Save(ctx, c.Flags().Arg(0), c.in, progress)
		}
		outcome, err := a.client().Stash(ctx, c.Flags().Arg(0), c.in, how, progress)
		if setup, _ := a.paths.ReadSetup(); until != "" && outcome.Changed && (setup.Autostart == nil || !*setup.Autostart) {
			outcome.Notes = append(outcome.Notes, "After a restart it waits until tabtiller runs again: `tabtiller setup --autostart` starts that at login")
		}
		return outcome, err
	}
	return c.Command
}

// onLayout makes a command take NAME, and returns the function that loads it.
func (a *app) onLayout(cmd *cobra.Command) (load func() (layout.Layout, error)) {
	var terms string
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = a.completeLayouts
	earlier := cmd.Flags().Int("earlier", 0, "the version `N` saves before the newest")
	backup := cmd.Flags().Bool("backup", false, "instead of NAME, the tabs that the browser lost when it last crashed or quit")
	cmd.Flags().VarP(filled{&terms}, "query", "q", "only the saved tabs that match this `QUERY`")
	return func() (l layout.Layout, err error) {
		q, err := query.Parse(terms)
		name := cmd.Flags().Arg(0)
		switch {
		case err != nil:
		case *backup == (cmd.Flags().NArg() == 1):
			err = usage("give a layout's name, or --backup")
		case *backup:
			name, err = a.recoveryBackup(cmd.Context(), cmd.Name() == "restore")
		}
		if err == nil {
			l, err = a.hub.Library().Load(name, *earlier)
		}
		if err != nil || q.Empty() {
			return l, err
		}
		saved := l.Browser()
		hits, err := a.hub.SearchText(cmd.Context(), q, saved, false)
		if err != nil {
			return l, err
		}
		hits.Attach(saved)
		a.sayUnsearched(wire.Unsearched{Unknown: len(q.Unsearched(saved, time.Now()))})
		matches := q.Matcher(saved, time.Now())
		return l.Only(func(window, tab int) bool { return matches(saved.Windows[window].Tabs[tab]) }), nil
	}
}

// errNothingMissing means that there is nothing to recover, which is not a mistake.
var errNothingMissing = errors.New("nothing is missing")

// recoveryBackup names what there is to recover. With nothing missing, a command
// that only looks gets the newest backup.
func (a *app) recoveryBackup(ctx context.Context, restoring bool) (string, error) {
	found, err := a.client().Recovery(ctx)
	for _, note := range found.Notes {
		a.say("%s", note)
	}
	switch {
	case err != nil || found.Name != "":
		return found.Name, err
	case restoring:
		return "", errNothingMissing
	case found.Newest == "":
		return "", model.Errorf(model.LayoutNotFound, "there is no backup yet")
	}
	return found.Newest, nil
}

func (a *app) restoreCommand() *cobra.Command {
	c := a.intentCommand(intent.RestoreLayout, "restore NAME", "Open a layout, reusing the tabs that are open already")
	c.Example = "  tabtiller layout restore Work\n  tabtiller layout restore --backup"
	load := a.onLayout(c.Command)
	c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		l, err := load()
		if errors.Is(err, errNothingMissing) {
			label := "Nothing is missing: what the browser had is open already, or was closed on purpose. `tabtiller layout backups` lists earlier states"
			return intent.Outcome{Label: label, Tabs: []model.TabID{}, Calls: []intent.Call{}}, nil
		}
		if err != nil {
			return intent.Outcome{}, err
		}
		return a.client().Restore(ctx, l, c.in.DryRun, progress)
	}
	return c.Command
}

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME", Short: "Print a layout's tabs"}
	load := a.onLayout(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		l, err := load()
		if err != nil {
			return err
		}
		if a.json {
			return a.printValue(l)
		}
		var rows [][]string
		saved := l.Browser()
		for t := range saved.Tabs() {
			rows = append(rows, tabCells(saved, t, strconv.Itoa(int(t.ID))))
		}
		return a.printTable([]string{"number", "title", "url", "group", "window"}, rows)
	}
	return cmd
}

func tabCells(b *model.Browser, t *model.Tab, first string) []string {
	group := ""
	if g := b.Groups[t.GroupID]; g != nil {
		group = g.Label()
	}
	return []string{first, t.Text().Title, t.Text().URL, group, b.WindowLabel(t.WindowID)}
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diff NAME", Short: "Print how a layout differs from what is open"}
	load := a.onLayout(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		l, err := load()
		if err != nil {
			return err
		}
		state, err := a.client().State(cmd.Context())
		if err != nil {
			return err
		}
		if len(state.Browsers) > 1 {
			return usage("several browsers are connected: say which with --browser")
		}
		saved, rows := l.Browser(), [][]string{}
		difference := l.Compare(state.Browsers[0])
		for t := range saved.Tabs() {
			if standing := difference.Tabs[t.ID-1]; standing != layout.Open {
				rows = append(rows, tabCells(saved, t, string(standing)))
			}
		}
		for _, t := range difference.Others {
			rows = append(rows, tabCells(state.Browsers[0], t, "unsaved"))
		}
		a.say("%s", difference.Summary())
		if !a.json {
			return a.printTable([]string{"state", "title", "url", "group", "window"}, rows)
		}
		objects := make([]map[string]string, len(rows))
		for i, row := range rows {
			objects[i] = map[string]string{"state": row[0], "title": row[1], "url": row[2], "group": row[3], "window": row[4]}
		}
		return a.printValue(objects)
	}
	return cmd
}

func (a *app) printEntries(entries []layout.Entry, err error) error {
	if err != nil {
		return err
	}
	if a.json {
		return a.printValue(entries)
	}
	if len(entries) == 0 {
		a.say("There are none yet")
	}
	rows := make([][]string, len(entries))
	for i, e := range entries {
		note := e.Problem
		switch {
		case e.Recovery:
			note = "the one that --backup takes"
		case e.SetAside || library.IsCandidate(e.Name):
			note = "an earlier loss"
		case note == "" && e.Until != nil:
			note = "stashed until " + e.Until.Local().Format("Mon 2 Jan 15:04")
		case note == "" && e.Versions > 1:
			note = model.Count(e.Versions, "version")
		}
		rows[i] = []string{model.Clean(e.Name), strconv.Itoa(e.Tabs), model.Age(time.Since(e.Saved)), model.Clean(e.Browser), note}
	}
	return a.printTable([]string{"name", "tabs", "age", "browser", "note"}, rows)
}

func (a *app) completeLayouts(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	entries, _ := a.hub.Library().List() // With no library there is nothing to offer.
	for _, e := range entries {
		names = append(names, model.Clean(e.Name)+"\t"+model.Count(e.Tabs, "tab"))
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
