// Package cli is tabtiller's command line. Its commands only parse, call the
// hub and print.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui"
)

// app is one run of one command.
type app struct {
	paths settings.Paths
	// hub is the connection. Commands use client, which heeds --browser.
	hub            *bridge.Client
	stdin          io.Reader
	stdout, stderr io.Writer
	// width is that of the terminal that stdout is, or 0 for a pipe.
	width int
	// interactive says that a person is at stdin and stderr.
	interactive bool
	// greeting is what the UI's status line says at first.
	greeting string
	// inUI says that the command was typed on the UI's command line.
	inUI bool
	// marked is the UI's marked tabs, for such a command; otherwise nil.
	marked *ui.Marked

	json    bool
	browser string
	// session is the --session of the commands that have one.
	session string
}

// Main runs the command line and returns its exit code.
func Main(args []string) int {
	// The process ends with Main, so the signals are never handed back.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	a := &app{paths: settings.Default(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		a.width = max(width, 40)
	}
	a.interactive = term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
	a.hub = a.connect(false)
	return a.exit(a.run(ctx, args), args)
}

// connect returns a new client, which starts the hub unless it is only to look.
func (a *app) connect(onlyLook bool) *bridge.Client {
	self, _ := os.Executable() // Without it, the tabtiller on PATH is the hub.
	return bridge.New(bridge.Options{Paths: a.paths, Binary: self, NoStart: onlyLook})
}

func (a *app) client() *bridge.Client { return a.hub.On(a.browser).As(a.session) }

// run parses and runs one command line.
func (a *app) run(ctx context.Context, args []string) error {
	root, parsed := a.root(append(args, "")[0]), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if a.inUI && cmd.Annotations[takesTerminal] != "" {
			return usage("`%s` needs a terminal of its own", cmd.CommandPath())
		}
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		a.registerCompletions(root)
	}
	root.SetArgs(append([]string{}, args...))
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed && model.CodeOf(err) != model.Usage {
		return usage("%s; see `%s --help`", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
	}
	return err
}

// takesTerminal annotates a command that cannot run on the UI's command line.
const takesTerminal = "takesTerminal"

func ownTerminal() map[string]string { return map[string]string{takesTerminal: "yes"} }

func usage(format string, args ...any) error { return model.Errorf(model.Usage, format, args...) }

// exitCode is the error of a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// exit reports a command's failure, and returns the exit code for it.
func (a *app) exit(err error, args []string) int {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	failure := model.AsError(err)
	if errors.Is(err, context.Canceled) {
		failure.Message = "cancelled"
	}
	// A bad flag stops the parser before it has seen --json.
	if a.json || slices.Contains(args, "--json") {
		_ = a.printValue(map[string]any{"error": failure}) // The line below still says it.
	}
	for line := range strings.SplitSeq(failure.Message, "\n") {
		a.say("tabtiller: %s", line)
	}
	switch failure.Code {
	case model.Usage:
		return 2
	case model.NoBrowser:
		return 3
	case model.OutcomeUnknown:
		return 4
	case model.Cancelled:
		return 130
	}
	return 1
}
