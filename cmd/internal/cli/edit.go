package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/outline"
	"github.com/tabtiller/tabtiller/ui/dryrun"
	"github.com/tabtiller/tabtiller/ui/editor"
)

func (a *app) editCommand() *cobra.Command {
	// It looks for its tabs as dedupe does: in every window, unless narrowed.
	c := a.intentCommand(intent.Dedupe, "edit", "Rearrange tabs as text in $EDITOR").narrowed().forcible()
	c.Annotations = ownTerminal()
	yes := c.Flags().BoolP("yes", "y", false, "apply the plan without asking")
	resume := resumeFlag(c.Command)
	c.RunE = func(cmd *cobra.Command, _ []string) error {
		b, draft, err := a.draftToEdit(cmd.Context(), c.in, *resume)
		if err != nil {
			return err
		}
		edit, err := readEdit(cmd.Context(), a, draft, draft.Outline.Parse)
		if err != nil {
			return err
		}
		// Whoever is asked is told of the typed text that would be lost.
		ask := a.interactive && !*yes
		edit.DryRun = c.in.DryRun
		edit.Force = c.in.Force || ask
		err = a.applyEdit(cmd.Context(), b, edit, ask)
		if err != nil && model.CodeOf(err) != model.Cancelled {
			return fmt.Errorf("%w; %s", err, draft.Keep())
		}
		if !edit.DryRun || !*resume {
			draft.Discard()
		}
		return err
	}
	return c.Command
}

func resumeFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("resume", false, "go on with the text of the last edit that failed")
}

var errNothingToResume = usage("no edit was kept to go on with")

// draftToEdit returns a draft of the tabs that in selects, which must be of one browser, or
// the one to resume.
func (a *app) draftToEdit(ctx context.Context, in intent.Intent, resume bool) (*model.Browser, *editor.Draft, error) {
	selected, err := a.selectTabs(ctx, in)
	switch {
	case err != nil:
		return nil, nil, err
	case resume:
		for _, part := range selected {
			if kept := editor.Resume(func(o *outline.Outline) bool { return o.Run == part.browser.Run }); kept != nil {
				return part.browser, kept, nil
			}
		}
		return nil, nil, errNothingToResume
	case len(selected) == 0:
		return nil, nil, model.Errorf(model.TabNotFound, "no tab matches, so there is nothing to edit")
	case len(selected) > 1:
		const format = "both %q and %q have tabs to edit: say which with --browser"
		return nil, nil, usage(format, selected[0].browser.Name, selected[1].browser.Name)
	}
	draft, err := editor.New(selected[0].browser, selected[0].tabs)
	return selected[0].browser, draft, err
}

func (a *app) editLayoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit NAME", Short: "Change a layout as text in $EDITOR", Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.completeLayouts, Annotations: ownTerminal(),
	}
	resume := resumeFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l, err := a.hub.Library().Load(args[0], 0)
		if err = cmp.Or(err, library.CheckName(args[0])); err != nil {
			return err
		}
		var draft *editor.Draft
		if !*resume {
			draft, err = editor.OfLayout(l)
		} else if draft = editor.Resume(func(o *outline.Outline) bool { return o.Layout != nil && o.Layout.Name == l.Name }); draft == nil {
			err = errNothingToResume
		}
		if err != nil {
			return err
		}
		edited, err := readEdit(cmd.Context(), a, draft, draft.Outline.ParseLayout)
		if err != nil {
			return err
		}
		outcome, err := a.hub.EditLayout(cmd.Context(), *draft.Outline.Layout, edited)
		if err != nil {
			return fmt.Errorf("%w; %s", err, draft.Keep())
		}
		draft.Discard()
		return a.printOutcome(intent.Intent{}, outcome, nil)
	}
	return cmd
}

// readEdit runs the editor until its text can be read, or the person gives up.
func readEdit[Edit any](ctx context.Context, a *app, draft *editor.Draft, parse func(string) (Edit, error)) (Edit, error) {
	for {
		cmd := draft.Command()
		cmd.Stdin = a.stdin
		cmd.Stdout = a.stdout
		cmd.Stderr = a.stderr
		if a.width == 0 {
			cmd.Stdout = a.stderr // The editor's screen is not data.
		}
		edit, err := editor.Read(draft, cmd.Run(), settings.DecodeText, parse)
		if _, mistake := errors.AsType[*outline.Mistake](err); !mistake {
			return edit, err
		}
		if !a.interactive || !a.confirm(ctx, err.Error()+"\nEdit again?", true) {
			return edit, usage("%v; %s", err, draft.Keep())
		}
	}
}

// applyEdit shows the plan and then, unless it is a dry run or is declined,
// carries it out.
func (a *app) applyEdit(ctx context.Context, b *model.Browser, edit intent.Intent, ask bool) error {
	dry := edit
	dry.DryRun = true
	plan, err := a.client().Do(ctx, dry, nil)
	if err != nil || edit.DryRun || !plan.Changed {
		return a.printOutcome(dry, plan, err)
	}
	warnings, lines := dryrun.Describe(b, plan)
	if ask {
		if !a.confirm(ctx, strings.Join(slices.Concat(lines, warnings, []string{"Apply the edit?"}), "\n"), false) {
			return model.Errorf(model.Cancelled, "nothing was changed")
		}
	} else if !a.json {
		if err := a.printPlan(plan); err != nil {
			return err
		}
	}
	edit.Narrow(plan)
	return a.do(ctx, edit)
}

// confirm asks a question, which is clean text, and waits for yes or no. The end
// of input is no.
func (a *app) confirm(ctx context.Context, question string, usual bool) bool {
	fmt.Fprint(a.stderr, question, map[bool]string{true: " [Y/n] ", false: " [y/N] "}[usual])
	answer, err := interruptible(ctx, func() (string, error) { return bufio.NewReader(a.stdin).ReadString('\n') })
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes" || answer == "" && usual)
}
