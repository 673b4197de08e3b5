package cli

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) historyCommands() []*cobra.Command {
	var closed bool
	history := &cobra.Command{Use: "history", Short: "List what can be undone and redone, newest first", Args: cobra.NoArgs}
	history.Flags().BoolVar(&closed, "closed", false, "list the tabs closed in the browser instead")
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

	reopen := a.intentCommand(intent.Reopen, "reopen [NUMBER]", "Reopen a tab that `history --closed` lists; by default the last")
	reopen.Args = cobra.MaximumNArgs(1)
	reopen.prepare = func(args []string) error {
		h, err := a.client().History(reopen.Context())
		if err != nil {
			return err
		}
		n, _ := strconv.Atoi(append(args, "1")[0])
		if n < 1 || n > len(h.Closed) {
			return usage("`tabtiller history --closed` lists %s: give the number of one", model.Count(len(h.Closed), "tab"))
		}
		reopen.in.Closed = h.Closed[n-1 : n]
		reopen.in.Browser = h.Closed[n-1].Browser
		return nil
	}
	return []*cobra.Command{
		a.intentCommand(intent.Undo, "undo", "Take back the last change").Command,
		a.intentCommand(intent.Redo, "redo", "Make again the change that was last undone").Command,
		history, reopen.Command,
	}
}
