package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
)

// linger is how long a hub that a command started outlives its last user.
const linger = 10 * time.Minute

func (a *app) bridgeCommands() []*cobra.Command {
	run := &cobra.Command{Use: "run", Short: "Run the hub in the foreground", Args: cobra.NoArgs, Annotations: ownTerminal()}
	detached := run.Flags().Bool("detached", false, "log to a file, and exit ten minutes after the last browser or client leaves")
	run.RunE = func(cmd *cobra.Command, _ []string) error { return a.runHub(cmd.Context(), *detached) }
	status := &cobra.Command{Use: "status", Short: "Say whether the hub runs, without starting it", Args: cobra.NoArgs}
	status.RunE = func(cmd *cobra.Command, _ []string) error { return a.hubStatus(cmd.Context()) }
	stop := &cobra.Command{Use: "stop", Short: "Stop the hub until the next command", Args: cobra.NoArgs}
	stop.RunE = func(cmd *cobra.Command, _ []string) error { return a.stopHub(cmd.Context()) }
	start := &cobra.Command{Use: "start", Short: "Start the hub in the background, as any command does", Args: cobra.NoArgs}
	start.RunE = func(cmd *cobra.Command, _ []string) error {
		// A connection of its own, because the UI's leaves a stopped hub down.
		client := a.connect(false)
		defer client.Close()
		if _, err := client.Status(cmd.Context(), false); err != nil {
			return err
		}
		return a.hubStatus(cmd.Context())
	}
	return []*cobra.Command{parent("bridge", "Run, inspect or stop the hub", run, start, status, stop)}
}

// ensureSetup returns the set-up, writing the extension first if that was never done.
func (a *app) ensureSetup() (settings.Setup, error) {
	setup, err := a.paths.ReadSetup()
	if errors.Is(err, settings.ErrNotSetUp) {
		return extension.Install(a.paths, nil)
	}
	return setup, err
}

func (a *app) runHub(ctx context.Context, detached bool) error {
	setup, err := a.ensureSetup()
	if err != nil {
		return err
	}
	options := hub.Options{Paths: a.paths, Log: slog.New(slog.NewTextHandler(a.stderr, nil))}
	if detached {
		log := &lumberjack.Logger{Filename: a.paths.Log(), MaxSize: 1, MaxBackups: 1}
		defer log.Close()
		options.Log = slog.New(slog.NewTextHandler(log, nil))
		// A hub that starts at login waits for a browser however late that comes.
		if setup.Autostart == nil || !*setup.Autostart {
			options.Linger = linger
		}
		// Nobody reads stderr once the command that started the hub has ended.
		signal.Ignore(syscall.SIGPIPE)
		if crashes, err := os.OpenFile(a.paths.InState("crash.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err == nil {
			_ = debug.SetCrashOutput(crashes, debug.CrashOptions{}) // The hub is of use without it.
			crashes.Close()
		}
	}
	return hub.Run(ctx, options)
}

func (a *app) hubStatus(ctx context.Context) error {
	client := a.connect(true)
	defer client.Close()
	status, err := client.Status(ctx, false)
	if err != nil {
		return err
	}
	if a.json {
		return a.printValue(status)
	}
	fmt.Fprintf(a.stdout, "The hub (%s, process %d) listens on %s, with %s.\n", status.Version, status.PID, status.URL, model.Count(len(status.Browsers), "browser"))
	for _, b := range status.Browsers {
		fmt.Fprintf(a.stdout, "  %s: %s, %s\n", b.Name, model.Count(b.Windows, "window"), model.Count(b.Tabs, "tab"))
	}
	for _, problem := range status.Problems {
		a.say("%s", problem)
	}
	return nil
}

func (a *app) stopHub(ctx context.Context) error {
	client := a.connect(true)
	defer client.Close()
	err := client.Stop(ctx, true)
	switch {
	case err == nil:
		a.say("Stopped the hub")
	case errors.Is(err, bridge.ErrNoHub) || errors.Is(err, settings.ErrNotSetUp):
		a.say("The hub was not running")
	default:
		return err
	}
	if a.json {
		return a.printValue(map[string]bool{"stopped": err == nil})
	}
	return nil
}
