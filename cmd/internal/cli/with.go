package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// loadTime is how long a page may take to load unless someone says otherwise.
const loadTime = 30 * time.Second

func (a *app) withCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "with URL -- CMD...", Short: "Run a command with a temporary tab", Annotations: ownTerminal(),
		Long: `Run a command with a temporary tab, and exit as the command does.
The command finds the tab's id in TABTILLER_TAB, and in TABTILLER_SESSION the
session that is finished when it ends.`,
		Example: `  tabtiller with example.com -- sh -c 'tabtiller peek $TABTILLER_TAB'`,
	}
	timeout := cmd.Flags().Duration("timeout", loadTime, "how long the page may take to load")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
			return usage("give one URL, then --, then the command")
		}
		child := exec.Command(args[1], args[2:]...)
		if child.Err != nil {
			return child.Err
		}
		name := "with-" + strings.ToLower(rand.Text()[:6])
		client := a.client().As(name)
		opened, err := client.Borrow(cmd.Context(), intent.Intent{Kind: intent.Open, URLs: args[:1], Background: true, WaitLoad: *timeout})
		if len(opened.Tabs) == 0 {
			return err
		}
		if err == nil {
			child.Env = append(os.Environ(), "TABTILLER_TAB="+strconv.Itoa(int(opened.Tabs[0])), "TABTILLER_SESSION="+name)
			err = a.runChild(cmd.Context(), child)
		}
		if _, failure := client.Finish(context.WithoutCancel(cmd.Context()), wire.Finish{Unrecorded: true}); failure != nil && model.CodeOf(failure) != model.Failed {
			a.say("tabtiller: the tab may still be open, and `tabtiller session finish %s` closes it: %v", name, failure)
		}
		return err
	}
	return cmd
}

// runChild runs a command to its end, passing signals on, and returns its exit
// code as a shell would give it.
func (a *app) runChild(ctx context.Context, child *exec.Cmd) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	child.Stdin = a.stdin
	child.Stdout = a.stdout
	child.Stderr = a.stderr
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = child.Process.Signal(received) // It may just have ended.
		case err := <-ended:
			exit, ok := errors.AsType[*exec.ExitError](err)
			if !ok {
				return err
			}
			if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return exitCode(128 + int(status.Signal()))
			}
			return exitCode(cmp.Or(exit.ExitCode(), 1))
		}
	}
}
