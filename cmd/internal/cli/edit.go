package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/outline"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/dryrun"
	"github.com/tabtiller/tabtiller/ui/editor"
)

func (a *app) editCommand() *cobra.Command {
	// It looks for its tabs as dedupe does: in every window, unless narrowed.
	c := a.intentCommand(intent.Dedupe, "edit", "Rearrange tabs as text in $EDITOR").narrowed().forcible()
	c.Annotations = ownTerminal()
	yes := c.Flags().BoolP("yes", "y", false, "apply the plan without asking")
	c.RunE = func(cmd *cobra.Command, _ []string) error {
		b, tabs, err := a.tabsToEdit(cmd.Context(), c.in)
		if err != nil {
			return err
		}
		draft, err := editor.New(b, tabs)
		if err != nil {
			return err
		}
		edit, err := a.readEdit(cmd.Context(), draft)
		if err != nil {
			return err
		}
		// Whoever is asked is told of the typed text that would be lost.
		ask := a.interactive && !*yes
		edit.DryRun = c.in.DryRun
		edit.Force = c.in.Force || ask
		err = a.applyEdit(cmd.Context(), b, edit, ask)
		if err != nil && model.CodeOf(err) != model.Cancelled {
			return fmt.Errorf("%w; %s", err, draft.Kept())
		}
		draft.Discard()
		return err
	}
	return c.Command
}

// tabsToEdit returns the tabs that in selects, which must be of one browser.
func (a *app) tabsToEdit(ctx context.Context, in intent.Intent) (b *model.Browser, tabs []*model.Tab, err error) {
	state, err := a.client().State(ctx)
	if err != nil {
		return nil, nil, err
	}
	q, _ := query.Parse(in.Query) // Select says what is wrong with it.
	hits, err := a.client().SearchText(ctx, q, nil, false)
	if err != nil {
		return nil, nil, err
	}
	missing := model.Errorf(model.TabNotFound, "no tab matches, so there is nothing to edit")
	for _, other := range state.Browsers {
		hits.Attach(other)
		found, unsearched, err := in.Select(other, time.Now())
		a.sayUnsearched(wire.Unsearched{Unknown: unsearched})
		switch {
		case err != nil:
			missing = err
		case len(found) > 0 && b != nil:
			return nil, nil, usage("both %q and %q have tabs to edit: say which with --browser", b.Name, other.Name)
		case len(found) > 0:
			b = other
			tabs = found
		}
	}
	if b == nil {
		return nil, nil, missing
	}
	return b, tabs, nil
}

// readEdit runs the editor until its text can be read, or the person gives up.
func (a *app) readEdit(ctx context.Context, draft *editor.Draft) (intent.Intent, error) {
	for {
		cmd := draft.Command()
		cmd.Stdin = a.stdin
		cmd.Stdout = a.stdout
		cmd.Stderr = a.stderr
		if a.width == 0 {
			cmd.Stdout = a.stderr // The editor's screen is not data.
		}
		edit, err := draft.Read(cmd.Run(), settings.DecodeText)
		if _, mistake := errors.AsType[*outline.Mistake](err); !mistake {
			return edit, err
		}
		if !a.interactive || !a.confirm(ctx, err.Error()+"\nEdit again?", true) {
			return edit, usage("%v; %s", err, draft.Kept())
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
