package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/cmd/internal/shell"
)

func (a *app) shellCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "shell", Short: "Run JavaScript at a prompt, with history and completion", Args: cobra.NoArgs, Annotations: ownTerminal(),
	}
	return a.scripting(cmd, func(_ []string, timeout time.Duration) error {
		if a.interactive && a.width > 0 {
			return shell.Prompt(cmd.Context(), shellBackend{a, timeout}, a.paths.InState("shell_history"))
		}
		failed, err := shell.Script(cmd.Context(), shellBackend{a, timeout}, a.stdin)
		if failed && err == nil {
			return exitCode(1)
		}
		return err
	})
}

// shellBackend has the shell do and print things as the commands do.
type shellBackend struct {
	*app
	timeout time.Duration
}

func (b shellBackend) Session() string { return b.session }

func (b shellBackend) PrintTo(out io.Writer) {
	b.stdout = out
	b.stderr = out
}

func (b shellBackend) Say(line string) { b.say("%s", line) }

func (b shellBackend) Run(ctx context.Context, code string) error {
	return b.runJS(ctx, code, b.timeout)
}

func (b shellBackend) Value(ctx context.Context, code string) (json.RawMessage, error) {
	result, err := b.client().JS(ctx, code, b.timeout, nil)
	return result.Value, err
}

func (b shellBackend) Reset(ctx context.Context) error { return b.resetJS(ctx) }

func (b shellBackend) Adopt(ctx context.Context, reason string, keys io.Reader) error {
	var id strings.Builder
	guided := *b.app
	guided.stdin = keys
	guided.stdout = &id
	guided.json = false
	if err := guided.guide(ctx, reason); err != nil {
		return err
	}
	code := fmt.Sprintf("const tab = await browser.tabs.get(%s)", strings.TrimSpace(id.String()))
	b.say("%s", code)
	return b.Run(ctx, code)
}
