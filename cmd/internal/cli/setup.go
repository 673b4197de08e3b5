package cli

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/autostart"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hostenv"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) setupCommands() []*cobra.Command {
	var given settings.Setup
	var dropped []string
	cmd := &cobra.Command{
		Use: "setup", Short: "Write the browser extension and guide its loading", Args: cobra.NoArgs, Annotations: ownTerminal(),
		Long: "Write the browser extension and guide its loading.\nIt notices a Snap or Flatpak browser, WSL and SSH, and says what each needs.\nRun again, it keeps the secret, the port and earlier choices.",
	}
	flags := cmd.Flags()
	flags.Var(filled{&given.ExtensionDir}, "dir", "write the extension to this `FOLDER`")
	flags.IntVar(&given.Port, "port", 0, "the loopback `PORT` for the hub (default a free one)")
	flags.BoolVar(&given.NoPages, "no-pages", false, "give the extension no access to pages; =false gives it back")
	flags.StringSliceVar(&given.Permissions, "permission", nil, "add an extension permission by `NAME`, such as bookmarks")
	flags.StringSliceVar(&dropped, "drop-permission", nil, "remove a permission that was added, by `NAME`")
	atLogin := flags.Bool("autostart", false, "start the hub at login, so that backups never lapse; =false stops that")
	forClient := flags.Bool("mcp", false, "only print the configuration for an MCP client")
	for _, other := range []string{"dir", "port", "no-pages", "permission", "drop-permission", "autostart"} {
		cmd.MarkFlagsMutuallyExclusive("mcp", other)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *forClient {
			return a.printClientConfig()
		}
		if flags.Changed("port") && (given.Port < 1024 || given.Port > 65535) {
			return usage("--port is a number from 1024 to 65535")
		}
		for _, name := range given.Permissions {
			if !slices.Contains(apiref.Permissions(), name) {
				return usage("%q is not an extension permission; Chrome's are listed at https://developer.chrome.com/docs/extensions/reference/permissions-list", name)
			}
		}
		dir, err := filepath.Abs(given.ExtensionDir)
		if err != nil {
			return err
		}
		if !flags.Changed("dir") {
			dir = a.firstFolder(cmd.Context())
		}
		return a.setUp(cmd.Context(), func(s *settings.Setup) {
			if dir != "" {
				s.ExtensionDir = dir
			}
			if flags.Changed("port") {
				s.Port = given.Port
			}
			if flags.Changed("autostart") {
				s.Autostart = atLogin
			}
			if flags.Changed("no-pages") {
				s.NoPages = given.NoPages
			}
			s.Permissions = slices.Compact(slices.Sorted(slices.Values(append(s.Permissions, given.Permissions...))))
			s.Permissions = slices.DeleteFunc(s.Permissions, func(name string) bool { return slices.Contains(dropped, name) })
		})
	}
	return []*cobra.Command{cmd}
}

// printClientConfig gives the full path and the environment, since a client has neither the
// shell's PATH nor its variables.
func (a *app) printClientConfig() error {
	program, err := autostart.Program()
	if err != nil {
		return err
	}
	server := struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env,omitempty"`
	}{program, []string{"mcp"}, a.paths.Variables()}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string]any{"mcpServers": map[string]any{"tabtiller": server}})
}

func (a *app) setUp(ctx context.Context, choose func(*settings.Setup)) error {
	running := a.connect(true)
	defer running.Close()
	before, notRunning := running.Status(ctx, false)
	setup, err := a.install(choose)
	if err != nil {
		return err
	}
	if notRunning == nil && before.Port != setup.Port {
		_ = running.Stop(ctx, false) // Left running, it notices the new port itself.
	}
	if a.json {
		return a.printValue(map[string]any{"extensionDir": setup.ExtensionDir})
	}
	defer a.tellOfArchive()
	if !a.interactive {
		a.explainLoading(ctx, setup)
		return nil
	}
	if err := a.awaitExtension(ctx, setup); err != nil {
		return err
	}
	// Only a desktop's login runs the entry.
	if setup.Autostart == nil && !hostenv.OverSSH() && !hostenv.InWSL() {
		yes := a.confirm(ctx, "Start tabtiller in the background at login, to always back up tabs?", false)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, err := a.install(func(s *settings.Setup) { s.Autostart = &yes }); err != nil {
			return err
		}
	}
	a.say("Run `tabtiller` to see your tabs.")
	return nil
}

// install writes the extension, and the login entry if a choice has been made.
func (a *app) install(choose func(*settings.Setup)) (settings.Setup, error) {
	setup, err := extension.Install(a.paths, choose)
	if err != nil || setup.Autostart == nil {
		return setup, err
	}
	if !*setup.Autostart {
		return setup, autostart.Remove(a.paths)
	}
	entry, err := autostart.Install(a.paths)
	if err == nil {
		a.say("The hub starts at login, through %s", entry)
	}
	return setup, err
}

// awaitExtension waits for a browser to connect with the extension just written.
func (a *app) awaitExtension(ctx context.Context, setup settings.Setup) error {
	said := ""
	for {
		if _, err := a.hub.Next(ctx, false); err != nil {
			return err
		}
		status, err := a.hub.Status(ctx, false)
		if err != nil {
			return err
		}
		outdated := slices.IndexFunc(status.Browsers, func(b wire.BrowserInfo) bool { return b.Outdated })
		switch {
		case len(status.Browsers) == 0 && said == "":
			said = "load"
			a.explainLoading(ctx, setup)
			a.say("Waiting for the browser… (ctrl+c stops waiting, and keeps the set-up)")
		case outdated >= 0 && said != "reload":
			said = "reload"
			a.explainReloading(setup, status.Browsers[outdated].Name)
		case len(status.Browsers) > 0 && outdated < 0:
			for _, b := range status.Browsers {
				a.say("✓ %s is connected, with %s.", b.Name, model.Count(b.Tabs, "tab"))
			}
			switch said {
			case "":
				a.say("To add another browser or profile, load this folder into it:")
				a.say("  %s", hostenv.AsBrowserSees(ctx, setup.ExtensionDir))
			case "load":
				a.explainWhatShows(setup)
			}
			return nil
		}
	}
}
