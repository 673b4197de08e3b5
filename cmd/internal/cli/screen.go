package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/cmd/internal/keyconfig"
	"github.com/tabtiller/tabtiller/ui"
)

// screenCommands returns the commands that take over the terminal.
func (a *app) screenCommands() []*cobra.Command {
	pick := &cobra.Command{
		Use: "pick", Short: "Find any open, saved or closed tab and show it, for a hotkey or a tmux popup", Args: cobra.NoArgs, Annotations: ownTerminal(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runUI(cmd.Context(), true) },
	}
	return []*cobra.Command{pick, a.editCommand()}
}

// watchable lists the events that only notify.
func watchable() []string {
	return slices.DeleteFunc(apiref.Names(apiref.Event), func(name string) bool {
		member, _ := apiref.Lookup(name)
		return member.NeedsAnswer
	})
}

// screen runs the terminal UI on a.hub, with a.paths.
func (a *app) screen(ctx context.Context) error { return a.runUI(ctx, false) }

func (a *app) runUI(ctx context.Context, pick bool) error {
	terminal, isFile := a.stdout.(*os.File)
	if !isFile || a.width == 0 || a.json {
		return usage("the live screen needs a terminal; `tabtiller list` prints the tabs, and `tabtiller --help` the commands")
	}
	config, err := a.paths.ReadConfig()
	if err != nil {
		return err
	}
	keys, commands, err := keyconfig.Read(config)
	if err != nil {
		return err
	}
	if pick || a.browser != "" {
		// The tree waits for a browser. A hotkey, or a name that is misspelt, should not.
		if _, err := a.client().Columns(ctx, "windows", "", "id"); err != nil {
			return err
		}
	}
	if !pick && a.greeting == "" {
		a.greeting = a.archiveNotice(cmp.Or(keys.Key("jump"), "`tabtiller find`"))
	}
	err = ui.Run(ctx, ui.Options{
		Client: a.client(), Browser: a.browser, Keys: keys, Theme: config.Theme, Mouse: config.Mouse, Pick: pick,
		Greeting: a.greeting, Output: terminal, NotSetUp: settings.ErrNotSetUp,
		Host: ui.Host{Rules: config.Rules, Commands: commands, Run: a.runLine, Complete: a.completeLine, Events: watchable, Decode: settings.DecodeText},
	})
	if pick && errors.Is(err, context.Canceled) {
		return exitCode(130)
	}
	return err
}
