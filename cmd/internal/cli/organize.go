package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) organizeCommands() []*cobra.Command {
	commands := []*cobra.Command{a.openCommand(), a.groupCommand(), a.setCommand(), a.moveCommand(), a.mergeCommand()}
	focus := a.intentCommand(intent.Focus, "focus TAB", "Show a tab and raise its window").onTabs()
	focus.Args = cobra.MaximumNArgs(1)
	focus.Flags().BoolVar(&focus.in.Previous, "previous", false, "instead of TAB, the one that was in front before this one")
	focus.MarkFlagsMutuallyExclusive("previous", "query")
	commands = append(commands, focus.Command)
	for _, simple := range []struct {
		kind  intent.Kind
		short string
	}{
		{intent.Ungroup, "Take tabs out of their groups, or dissolve a group"},
		{intent.Close, "Close tabs; undo brings them back"},
		{intent.Pin, "Pin tabs"},
		{intent.Unpin, "Unpin tabs"},
		{intent.Mute, "Mute tabs"},
		{intent.Unmute, "Unmute tabs"},
		{intent.Reload, "Reload tabs, waking those that sleep"},
		{intent.Sleep, "Put tabs to sleep to free their memory"},
		{intent.Duplicate, "Duplicate tabs and print the copies' ids"},
	} {
		c := a.intentCommand(simple.kind, string(simple.kind)+" TABS", simple.short).onTabs().orGroup()
		if forcibleKinds[simple.kind] {
			c.forcible()
		}
		commands = append(commands, c.Command)
	}
	return commands
}

func (a *app) groupCommand() *cobra.Command {
	c := a.intentCommand(intent.Group, "group TABS", "Group tabs, one group in each window, and print the groups' ids").onTabs().titleAndColor()
	c.Example = "  tabtiller group --query site:github.com --title Code --color blue"
	return c.text(&c.in.Into, "into", "join this `GROUP`, from any window").Command
}

func (a *app) setCommand() *cobra.Command {
	c := a.intentCommand(intent.Set, "set", "Change a group, or name a window or a browser").titleAndColor()
	c.Example = "  tabtiller set --group Research --color green --collapsed=true\n  tabtiller set --window 2 --title Work"
	c.text(&c.in.Group, "group", "the `GROUP` to change").text(&c.in.Window, "window", "the `WINDOW` to name")
	c.Flags().BoolFunc("collapsed", "collapse the group, or with =false expand it", func(value string) error {
		collapsed, err := strconv.ParseBool(value)
		c.in.Collapsed = &collapsed
		return err
	})
	change := c.RunE
	c.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case c.in.Group != "" || c.in.Window != "":
			return change(cmd, args)
		case !cmd.Flags().Changed("browser") || c.in.Title == nil:
			return usage("give --group, or --window or --browser with a --title")
		case !c.in.DryRun:
			if err := a.client().NameBrowser(cmd.Context(), *c.in.Title); err != nil {
				return err
			}
		}
		return a.printOutcome(c.in, intent.Outcome{Label: "Named the browser " + *c.in.Title, Changed: true}, nil)
	}
	return c.Command
}

func (a *app) moveCommand() *cobra.Command {
	c := a.intentCommand(intent.Move, "move TABS", "Move tabs or a group as one block").onTabs().orGroup()
	c.Example = "  tabtiller move --group Trip --window new"
	c.text(&c.in.To, "window", "to this `WINDOW`, or \"new\"").text(&c.in.Into, "into", "into this `GROUP`")
	c.Flags().Func("index", "the `INDEX`, from 0, where the first tab ends up (default the end)", func(value string) error {
		index, err := strconv.Atoi(value)
		c.in.Index = &index
		return err
	})
	return c.Command
}

func (a *app) mergeCommand() *cobra.Command {
	c := a.intentCommand(intent.Merge, "merge", "Merge windows into one, keeping pins and groups").narrowed()
	return c.text(&c.in.To, "to", "the `WINDOW` to keep (default the last focused)").Command
}
