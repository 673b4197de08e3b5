package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// intentCommand is a command whose flags and arguments fill in an intent.
type intentCommand struct {
	*cobra.Command
	app *app
	in  intent.Intent
	// narrowable says that it has tabs of its own, which marks narrow.
	narrowable bool
	// prepare, if set, completes the intent from the arguments.
	prepare func(args []string) error
	// perform, if set, carries it out instead of Client.Do.
	perform func(context.Context, func(intent.Progress)) (intent.Outcome, error)
}

func (a *app) intentCommand(kind intent.Kind, use, short string) *intentCommand {
	c := &intentCommand{app: a, in: intent.Intent{Kind: kind}}
	c.Command = &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions, RunE: func(cmd *cobra.Command, args []string) error {
		var err error
		if c.prepare != nil {
			err = c.prepare(args)
		}
		if err == nil && c.narrowable {
			err = a.takeMarked(&c.in)
		}
		if errors.Is(err, errNoInput) {
			return a.printOutcome(c.in, intent.Outcome{Label: "No tabs were given", Tabs: []model.TabID{}, Calls: []intent.Call{}}, nil)
		} else if err != nil {
			return err
		}
		if c.perform != nil {
			return a.perform(cmd.Context(), c.in, c.perform)
		}
		return a.do(cmd.Context(), c.in)
	}}
	c.Flags().BoolVar(&c.in.DryRun, "dry-run", false, "print the plan and change nothing")
	return c
}

// onTabs makes the command take TABS.
func (c *intentCommand) onTabs() *intentCommand {
	c.Args = cobra.ArbitraryArgs
	c.ValidArgsFunction = c.app.completeTabs
	c.prepare = func(args []string) (err error) {
		if c.in.Tabs, err = c.app.parseTabs(c.Context(), args); err != nil {
			return err
		}
		if err := c.app.takeMarked(&c.in); err != nil || len(c.in.Tabs) > 0 || c.in.Query+c.in.Group != "" || c.in.Previous {
			return err
		}
		return usage("say which tabs: give their ids, - to read ids from stdin, or a --query that is not empty")
	}
	c.Flags().VarP(filled{&c.in.Query}, "query", "q", "the tabs that match this `QUERY`")
	return c
}

// orGroup lets --group stand for TABS.
func (c *intentCommand) orGroup() *intentCommand {
	return c.text(&c.in.Group, "group", "the tabs of this `GROUP`")
}

// forcibleKinds are the intents that spare tabs unless they are forced.
var forcibleKinds = map[intent.Kind]bool{intent.Close: true, intent.Sleep: true, intent.Reload: true, intent.Send: true}

// forcible adds --force.
func (c *intentCommand) forcible() *intentCommand {
	c.Flags().BoolVar(&c.in.Force, "force", false, "also take the tabs that would be spared or refused, losing what was typed into them")
	return c
}

// narrowed lets --window and --query narrow a command that has tabs of its own.
func (c *intentCommand) narrowed() *intentCommand {
	c.narrowable = true
	c.Flags().VarP(filled{&c.in.Query}, "query", "q", "only the tabs that match this `QUERY`")
	return c.text(&c.in.Window, "window", "only the tabs of this `WINDOW`")
}

func (c *intentCommand) text(target *string, name, help string) *intentCommand {
	c.Flags().Var(filled{target}, name, help)
	return c
}

func (c *intentCommand) titleAndColor() *intentCommand {
	c.Flags().Func("title", "the `TITLE` to give", func(title string) error {
		c.in.Title = &title
		return nil
	})
	c.Flags().Func("color", "a `COLOR`: grey, blue, red, yellow, green, pink, purple, cyan or orange", func(name string) error {
		color, err := model.ParseColor(name)
		c.in.Color = string(color)
		return err
	})
	return c
}

// filled is a text flag that refuses to be empty. A script's unset variable must
// not widen a command to everything.
type filled struct{ target *string }

func (f filled) String() string { return *f.target }
func (f filled) Type() string   { return "string" }
func (f filled) Set(value string) error {
	*f.target = value
	if value == "" {
		return errors.New("it is empty")
	}
	return nil
}
