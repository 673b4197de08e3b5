package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) adoptCommand() *cobra.Command {
	var tabs bridge.Selection
	cmd := a.claimCommand("adopt [TABS]", "Lend tabs to a session; with none, be guided to drag one in", &tabs)
	a.sessionFlag(cmd, "the `SESSION` to lend to (default "+model.DefaultSession+")")
	copied := cmd.Flags().Bool("open-copy", false, "open the tab's URL in a tab of the session's own instead")
	reason := cmd.Flags().String("reason", "", "the `TEXT` that a guided adoption shows as its reason")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.session = cmp.Or(a.session, model.DefaultSession)
		args = a.orMarked(args, tabs)
		switch guided := len(args) == 0 && tabs.Query == ""; {
		case guided && (*copied || tabs.DryRun):
			return usage("say which tab: give its id, or a --query")
		case guided:
			return a.guide(cmd.Context(), *reason)
		case *copied:
			return a.claim(cmd.Context(), args, tabs, "Opened a copy of", a.openCopies)
		}
		return a.claim(cmd.Context(), args, tabs, "Adopted", a.client().Adopt)
	}
	return cmd
}

func (a *app) releaseCommand() *cobra.Command {
	var tabs bridge.Selection
	cmd := a.claimCommand("release TABS", "Take tabs back from their sessions", &tabs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.claim(cmd.Context(), a.orMarked(args, tabs), tabs, "Released", a.client().Release)
	}
	return a.sessionFlag(cmd, "only if this `SESSION` holds them")
}

func (a *app) claimCommand(use, short string, tabs *bridge.Selection) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: a.completeTabs}
	cmd.Flags().VarP(filled{&tabs.Query}, "query", "q", "the tabs that match this `QUERY`")
	cmd.Flags().BoolVar(&tabs.DryRun, "dry-run", false, "print the tabs and change nothing")
	return cmd
}

// orMarked returns the ids of the UI's marked tabs, for a command that names no tabs.
func (a *app) orMarked(args []string, tabs bridge.Selection) []string {
	if a.marked == nil || len(args) > 0 || tabs.Query != "" {
		return args
	}
	a.marked.Used = !tabs.DryRun
	for _, id := range a.marked.Tabs {
		args = append(args, strconv.Itoa(int(id)))
	}
	return args
}

func (a *app) claim(ctx context.Context, args []string, tabs bridge.Selection, did string, do func(context.Context, bridge.Selection) ([]model.TabID, error)) (err error) {
	tabs.Tabs, err = a.parseTabs(ctx, args)
	if errors.Is(err, errNoInput) {
		return printIDs(a, []model.TabID{})
	} else if err != nil {
		return err
	}
	ids, err := do(ctx, tabs)
	if len(ids) > 0 {
		a.did(tabs.DryRun, did+" "+model.Count(len(ids), "tab"))
	}
	if err != nil && a.json {
		return err
	}
	return errors.Join(err, printIDs(a, ids))
}

// openCopies opens the tabs' URLs for the session, and leaves the tabs alone.
func (a *app) openCopies(ctx context.Context, tabs bridge.Selection) ([]model.TabID, error) {
	rows, err := a.client().Tabs(ctx, tabs.Query)
	if err != nil {
		return nil, err
	}
	for _, id := range tabs.Tabs {
		if !slices.ContainsFunc(rows, func(row wire.TabRow) bool { return row.ID == id }) {
			return nil, model.NoTab(id)
		}
	}
	in := intent.Intent{Kind: intent.Open, Background: true, DryRun: tabs.DryRun, WaitLoad: loadTime}
	originals := []model.TabID{}
	for _, row := range rows {
		if len(tabs.Tabs) > 0 && !slices.Contains(tabs.Tabs, row.ID) {
			continue
		}
		if row.Incognito || in.Browser != "" && in.Browser != row.Browser {
			return nil, usage("tab %d is in an incognito window or another browser, and its copy would not be: adopt the tab itself", row.ID)
		}
		in.Browser = row.Browser
		in.URLs = append(in.URLs, row.Address())
		originals = append(originals, row.ID)
	}
	if len(originals) == 0 {
		return originals, nil
	}
	outcome, err := a.client().Do(ctx, in, nil)
	if tabs.DryRun && err == nil {
		return originals, nil
	} else if len(outcome.Tabs) > 0 {
		a.say("A copy has only the URL: page state, such as what was typed or scrolled, is not carried over")
	}
	return outcome.Tabs, err
}

// guide runs a guided adoption, showing its steps and its state.
func (a *app) guide(ctx context.Context, reason string) error {
	if a.inUI {
		return usage("press A for a guided adoption, or say which tab")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	states := make(chan model.Adoption, 64)
	entered := make(chan struct{}, 1)
	go func() {
		defer cancel() // The end of input cancels it.
		for lines := bufio.NewScanner(a.stdin); lines.Scan(); {
			select {
			case entered <- struct{}{}:
			default:
			}
		}
	}()
	var id model.TabID
	ended := make(chan error, 1)
	go func() {
		var err error
		id, err = a.client().Guide(ctx, reason, func(state model.Adoption) {
			select {
			case states <- state:
			default:
			}
		})
		ended <- err
	}()
	for last := (model.Adoption{}); ; {
		select {
		case state := <-states:
			a.sayAdoption(state, last.ID == "")
			last = state
		case <-entered:
			if last.Wakeable {
				_ = a.client().Wake(ctx, last.ID) // If it stays asleep, the state says so.
			}
		case err := <-ended:
			if err != nil {
				return err
			}
			a.say("Adopted tab %d; `tabtiller release %[1]d` takes it back", id)
			return printIDs(a, []model.TabID{id})
		}
	}
}

func (a *app) sayAdoption(state model.Adoption, first bool) {
	if first {
		a.say("%s", strings.TrimSuffix("Lend a tab to “"+state.Session+"”: "+state.Reason, ": "))
		for i, step := range state.Steps {
			a.say("  %d. %s", i+1, step)
		}
		a.say("Ctrl-C cancels.")
	}
	a.say("%s", state.State)
	if state.Wakeable {
		a.say("Press Enter to wake it")
	}
}
