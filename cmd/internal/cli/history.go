package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) historyCommands() []*cobra.Command {
	var closed bool
	history := &cobra.Command{Use: "history", Short: "List what can be undone and redone, newest first", Args: cobra.NoArgs}
	history.Flags().BoolVar(&closed, "closed", false, "list the tabs that were closed last instead")
	history.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := a.client().History(cmd.Context())
		var rows [][]string
		switch {
		case err != nil:
			return err
		case a.json && closed:
			return a.printValue(h.Closed)
		case a.json:
			return a.printValue(h.Steps)
		case closed:
			for i, tab := range h.Closed {
				text := (&model.Tab{Title: tab.Title, URL: tab.URL}).Text()
				rows = append(rows, []string{strconv.Itoa(i + 1), text.Title, text.URL, model.Age(time.Since(tab.Time))})
			}
			return a.printTable([]string{"number", "title", "url", "age"}, rows)
		}
		for _, step := range h.Steps {
			state := map[bool]string{true: "undone"}[step.Undone]
			rows = append(rows, []string{strconv.Itoa(step.ID), model.Clean(step.Label), model.Age(time.Since(step.Time)), state})
		}
		return a.printTable([]string{"id", "step", "age", "state"}, rows)
	}

	return []*cobra.Command{
		a.intentCommand(intent.Undo, "undo", "Take back the last change").Command,
		a.intentCommand(intent.Redo, "redo", "Make again the change that was last undone").Command,
		history, a.reopenCommand(),
	}
}

func (a *app) reopenCommand() *cobra.Command {
	const short = "Show or reopen what `find` has found; by default the tab that was closed last"
	c := a.intentCommand(intent.Reopen, "reopen [REF...|NUMBER]", short)
	c.Long = short + ".\nREF is a result's ref, or - for lines on stdin that start with one. NUMBER is from `history --closed`."
	c.Args = cobra.ArbitraryArgs
	c.prepare = func(args []string) error {
		if n, err := strconv.Atoi(append(args, "1")[0]); err == nil && len(args) <= 1 {
			return a.chooseClosed(c, n)
		}
		refs, err := parseWords(c.Context(), a, args, func(word string) (string, error) {
			_, err := finder.ParseRef(word)
			return word, err
		})
		c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
			return a.client().Reopen(ctx, refs, c.in.DryRun, progress)
		}
		return err
	}
	return c.Command
}

// chooseClosed has a command reopen the nth of the tabs that were closed last.
func (a *app) chooseClosed(c *intentCommand, n int) error {
	h, err := a.client().History(c.Context())
	if err != nil {
		return err
	}
	if n < 1 || n > len(h.Closed) {
		return usage("`tabtiller history --closed` lists %s: give the number of one", model.Count(len(h.Closed), "tab"))
	}
	c.in.Closed = h.Closed[n-1 : n]
	c.in.Browser = h.Closed[n-1].Browser
	return nil
}
