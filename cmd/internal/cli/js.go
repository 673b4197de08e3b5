package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/js"
	"github.com/tabtiller/tabtiller/model"
)

// scripting adds the flags of a command that runs JavaScript.
func (a *app) scripting(cmd *cobra.Command, run func(words []string, timeout time.Duration) error) *cobra.Command {
	timeout := cmd.Flags().Duration("timeout", js.Timeout, "how long the code may run")
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		if *timeout <= 0 {
			return usage("--timeout is a time such as 500ms or 2m")
		}
		a.session = cmp.Or(a.session, model.DefaultSession)
		return run(words, *timeout)
	}
	return a.sessionFlag(cmd, "use the bindings and tabs of this `SESSION` (default "+model.DefaultSession+")")
}

func (a *app) jsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "js CODE|-", Short: "Run JavaScript whose variables last between calls", Args: cobra.MaximumNArgs(1),
		Example: `  tabtiller js 'const tabs = await chrome.tabs.query({})'
  tabtiller js 'tabs.filter(t => t.audible).map(t => t.title)'`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	reset := cmd.Flags().Bool("reset", false, "drop the bindings and watches, once the calls already sent are answered")
	return a.scripting(cmd, func(words []string, timeout time.Duration) error {
		switch {
		case *reset == (len(words) > 0):
			return usage("give either some code, - for code on stdin, or --reset")
		case *reset:
			return a.resetJS(cmd.Context())
		case words[0] != "-":
			return a.runJS(cmd.Context(), words[0], timeout)
		}
		code, err := io.ReadAll(a.stdin)
		if err != nil {
			return fmt.Errorf("reading the code: %w", err)
		}
		return a.runJS(cmd.Context(), string(code), timeout)
	})
}

// runJS prints what code logs, as it comes, and then its value.
func (a *app) runJS(ctx context.Context, code string, timeout time.Duration) error {
	logs := []string{}
	result, err := a.client().JS(ctx, code, timeout, func(line string) {
		if a.json {
			logs = append(logs, line)
		} else {
			fmt.Fprint(a.stdout, cleanLines(strings.Split(line, "\n"), "\n"))
		}
	})
	a.session = cmp.Or(result.Session, a.session)
	switch {
	case err != nil:
		for _, line := range logs {
			a.say("%s", line)
		}
		return err
	case a.json:
		return a.printValue(struct {
			Value json.RawMessage `json:"value,omitempty"`
			Logs  []string        `json:"logs"`
		}{result.Value, logs})
	case len(result.Value) == 0:
		return nil
	}
	return a.printJSON(result.Value)
}

func (a *app) resetJS(ctx context.Context) error {
	result, err := a.client().ResetJS(ctx)
	if err != nil {
		return err
	}
	a.say("Reset “%s”: waited for %s, and closed %d of its watches", a.session, model.Count(result.Calls, "call"), result.Watches)
	switch {
	case len(result.Failures) > 0:
		return model.Errorf(model.OutcomeUnknown, "%s", strings.Join(result.Failures, "\n"))
	case a.json:
		return a.printValue(result)
	}
	return nil
}
