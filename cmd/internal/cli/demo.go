package cli

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub"
	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/cmd/demo"
	"github.com/tabtiller/tabtiller/model/intent"
)

const maxDemoTabs = 5000

// demoConfig gives the tidy menu some rules to try.
const demoConfig = `[[rules]]
query = "site:news.localhost"
group = "News"
color = "orange"

[[rules]]
query = "site:shop.localhost"
group = "Shopping"
color = "pink"
`

func (a *app) demoCommands() []*cobra.Command {
	cmd := &cobra.Command{Use: "demo", Short: "Try it on a throwaway browser with sample pages", Args: cobra.NoArgs, Annotations: ownTerminal()}
	tabs := cmd.Flags().Int("tabs", 0, "open `N` tabs instead of a few dozen")
	headless := cmd.Flags().Bool("headless", false, "show no browser window, even with a display")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *tabs < 0 || *tabs > maxDemoTabs {
			return usage("--tabs is a number up to %d", maxDemoTabs)
		}
		if a.width == 0 {
			return usage("the demo needs a terminal")
		}
		return a.demo(cmd.Context(), *tabs, *headless || !launch.HasDisplay())
	}
	sweep := &cobra.Command{Use: "sweep", Hidden: true, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error { return a.sweep() }}
	cmd.AddCommand(sweep)
	return []*cobra.Command{cmd}
}

// demo runs the real product on a profile, port and state of its own.
func (a *app) demo(ctx context.Context, tabs int, headless bool) error {
	if _, err := launch.Find(); err != nil {
		return err
	}
	home, remove, err := throwawayFolder()
	if err != nil {
		return err
	}
	defer remove()
	a.paths = settings.Under(home)
	a.browser = ""
	setup, err := extension.Install(a.paths, nil)
	if err = errors.Join(err, store.WriteFile(a.paths.Config, []byte(demoConfig))); err != nil {
		return err
	}
	sites, err := demo.Serve()
	if err != nil {
		return err
	}
	defer sites.Close()

	// The hub runs in this process, so that it cannot outlive the demo.
	ctx, stop := context.WithCancel(ctx)
	ended, listening := make(chan error, 1), make(chan struct{})
	go func() {
		options := hub.Options{Paths: a.paths, Log: slog.New(slog.DiscardHandler), Ready: sync.OnceFunc(func() { close(listening) })}
		err := hub.Run(ctx, options)
		for err == nil && ctx.Err() == nil {
			// Stopped from outside, it comes back, unless a command has started another.
			if hub.Run(ctx, options) != nil {
				<-ctx.Done()
			}
		}
		ended <- err
		stop()
	}()
	select {
	case <-listening:
	case <-ctx.Done():
	}
	a.hub = a.connect(true)
	defer a.hub.Close()
	err = a.showDemo(ctx, sites, tabs, launch.Options{
		ProfileDir: filepath.Join(home, "profile"), Extensions: []string{setup.ExtensionDir}, Headless: headless, Args: demo.BrowserArgs(),
	})
	stop()
	if failure := <-ended; failure != nil {
		return failure
	}
	return err
}

func (a *app) showDemo(ctx context.Context, sites *demo.Sites, tabs int, options launch.Options) error {
	a.say("Starting a throwaway browser. Your own is not touched.")
	browser, err := launch.Start(ctx, options)
	if err != nil {
		return err
	}
	defer browser.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		<-browser.Done()
		stop()
	}()
	patient, giveUp := context.WithTimeoutCause(ctx, time.Minute, errors.New("the demo's browser did not connect"))
	defer giveUp()
	for connected := false; !connected; {
		update, err := a.hub.Next(patient, false)
		if err != nil {
			return errors.Join(context.Cause(patient), err)
		}
		connected = update.State != nil && len(update.State.Browsers) > 0
	}
	report, done := a.progress()
	err = demo.Populate(ctx, a.hub, sites, tabs, func(opened, total int) {
		report(intent.Progress{Done: opened, Total: total, Text: "opening sample pages"})
	})
	done()
	if err == nil && tabs == 0 {
		err = demo.AddPast(ctx, a.hub, sites)
	}
	if err != nil {
		return err
	}
	a.greeting = "Commands reach this demo with " + settings.HomeVariable + "=" + a.paths.Home
	// The UI starts from a snapshot, which a connection of its own begins with.
	a.hub = a.connect(true)
	defer a.hub.Close()
	return a.screen(ctx)
}
