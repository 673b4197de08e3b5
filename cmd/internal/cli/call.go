package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) callCommands() []*cobra.Command {
	return slices.Concat([]*cobra.Command{
		a.watchCommand(), a.callCommand(), a.describeCommand(),
		a.peekCommand(), a.evalCommand(), a.cdpCommand(), a.consoleCommand(), a.logsCommand(), a.doctorCommand(),
	}, a.driveCommands())
}

// timeLimit is a command's --timeout.
type timeLimit struct {
	cmd   *cobra.Command
	value *time.Duration
}

func timeoutFlag(cmd *cobra.Command) timeLimit {
	return timeLimit{cmd, cmd.Flags().Duration("timeout", wire.CallTimeout, "how long to wait for the answer")}
}

func (l timeLimit) given() bool { return l.cmd.Flags().Changed("timeout") }

func (l timeLimit) check() error {
	if l.given() && *l.value <= 0 {
		return usage("--timeout is a time such as 500ms or 2m")
	}
	return nil
}

// start returns a context that ends at the limit, if one was given.
func (l timeLimit) start(ctx context.Context) (context.Context, context.CancelFunc) {
	if !l.given() {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, *l.value)
}

// timed adds --timeout to a command whose RunE is set.
func timed(cmd *cobra.Command) *cobra.Command {
	limit := timeoutFlag(cmd)
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if err := limit.check(); err != nil {
			return err
		}
		ctx, stop := limit.start(cmd.Context())
		defer stop()
		cmd.SetContext(ctx)
		return run(cmd, words)
	}
	return cmd
}

// first completes only a command's first word.
func first(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, words []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(words) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, words, typed)
	}
}

func completeMembers(kind apiref.Kind) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		other := func(name string) bool { return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)) }
		return slices.DeleteFunc(apiref.Names(kind), other), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "call METHOD [JSON-ARRAY]", Short: "Make any chrome.* call and print its result as JSON",
		Example: `  tabtiller call tabs.query '[{"audible":true}]'`,
		Args:    cobra.RangeArgs(1, 2), ValidArgsFunction: first(completeMembers(apiref.Method)),
	}
	a.sessionFlag(cmd, "act for this `SESSION`")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		raw, err := parseArguments(append(words, "[]")[1])
		if err != nil {
			return err
		}
		var args []any
		for _, arg := range raw {
			args = append(args, arg)
		}
		result, err := a.client().Call(cmd.Context(), words[0], args...)
		if err != nil {
			return err
		}
		return a.printJSON(result)
	}
	return timed(cmd)
}

// parseArguments reads positional arguments from a JSON array.
func parseArguments(text string) (args []json.RawMessage, err error) {
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		return nil, usage(`the arguments must be one JSON array, such as '[{"active":true}]'`)
	}
	return args, nil
}

func (a *app) describeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "describe METHOD|EVENT", Short: "Show the reference of a chrome.* method or event",
		Example: "  tabtiller describe tabs.onUpdated",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: first(completeMembers("")),
		RunE: func(cmd *cobra.Command, words []string) error { return a.describe(cmd.Context(), words[0]) },
	}
}

func (a *app) describe(ctx context.Context, name string) error {
	member, known := apiref.Lookup(name)
	browsers, away := a.client().Presence(ctx, name)
	if away != nil && (ctx.Err() != nil || a.browser != "") {
		return away
	}
	if !known && !slices.ContainsFunc(browsers, func(p wire.Presence) bool { return p.Exists }) {
		return usage("%.80q is not in the reference: %s", name, apiref.Advice(name))
	}
	if !known {
		member.Name = strings.TrimPrefix(name, "chrome.")
	}
	if a.json {
		return a.printValue(struct {
			apiref.Member
			Browsers []wire.Presence `json:"browsers"`
		}{member, append([]wire.Presence{}, browsers...)})
	}
	text := member.Text()
	if !known {
		text = "chrome." + model.Clean(member.Name) + " is not in the reference.\n"
	}
	for _, p := range browsers {
		verdict := "has it"
		if !p.Exists {
			verdict = "does not have it"
		}
		if !p.Exists && len(member.Permissions) > 0 && !slices.Contains(p.Granted, member.Permissions[0]) {
			verdict += "; " + apiref.Grant(member.Permissions[0])
		}
		text += fmt.Sprintf("\n%s %s.\n  Declared: %s\n  Granted:  %s\n", p.Browser, verdict, strings.Join(p.Declared, ", "), strings.Join(p.Granted, ", "))
	}
	if away != nil {
		defer a.say("Not checked against a browser: %v", away)
	}
	_, err := fmt.Fprint(a.stdout, text)
	return err
}
