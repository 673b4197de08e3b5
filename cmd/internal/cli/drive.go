package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// driveCommand is one action in a page. Prepare completes it from the words behind the tab.
func (a *app) driveCommand(use, short string, args cobra.PositionalArgs, action *wire.Drive, prepare func(words []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args}
	action.Action = wire.PageAction(cmd.Name())
	timeout := cmd.Flags().Duration("timeout", 0, "how long to wait (default 5s for a target, 30s for a page)")
	return a.onTab(cmd, func(client *bridge.Client, tab model.TabID, words []string) error {
		action.Tab, action.TimeoutMS = tab, int(timeout.Milliseconds())
		if err := prepare(words); err != nil {
			return err
		}
		out, err := client.Drive(cmd.Context(), *action)
		if err != nil {
			return err
		}
		if action.Action == wire.Screenshot {
			return a.saveScreenshot(out, cmd.Flag("output").Value.String())
		}
		return a.printDriven(out)
	})
}

func (a *app) driveCommands() []*cobra.Command {
	var action [8]wire.Drive
	// words has each word go to a field of the action.
	words := func(fields ...*string) func([]string) error {
		return func(given []string) error {
			for i, word := range given {
				*fields[i] = word
			}
			return nil
		}
	}
	s := &action[0]
	snapshot := a.driveCommand("snapshot TAB", "Outline a page's text and controls, each with a ref to act on", cobra.ExactArgs(1), s, words())
	snapshot.Flags().StringVar(&s.Selector, "selector", "", "only the elements that match this `CSS`")
	snapshot.Flags().IntVar(&s.MaxChars, "max-chars", 0, "print at most `N` characters")
	snapshot.Flags().IntVar(&s.Offset, "offset", 0, "start `N` characters in")

	c, f, p, n, w, d := &action[1], &action[2], &action[3], &action[4], &action[5], &action[6]
	click := a.driveCommand("click TAB TARGET", "Click a snapshot's ref or a CSS selector, and print what changed", cobra.ExactArgs(2), c, words(&c.Target))
	fill := a.driveCommand("fill TAB TARGET TEXT", "Replace a field's text, choose an option, or tick a box with true or false", cobra.ExactArgs(3), f, words(&f.Target, &f.Text))
	press := a.driveCommand("press TAB KEY", "Press a key in a page, such as Enter or Control+A", cobra.ExactArgs(2), p, words(&p.Key))
	press.Flags().StringVar(&p.Target, "target", "", "give the focus to this `TARGET` first")

	navigate := a.driveCommand("navigate TAB URL|back|forward", "Take a tab to another page", cobra.ExactArgs(2), n, words(&n.URL))
	navigate.Flags().StringVar(&n.WaitUntil, "wait", "", "return at this `POINT`: load (the default), domcontentloaded or none")
	navigate.Flags().BoolVar(&n.Force, "force", false, "leave a page that you have typed into")

	wait := a.driveCommand("wait TAB", "Wait until a page has a text, an element or an address", cobra.ExactArgs(1), w, words())
	wait.Flags().StringVar(&w.Text, "text", "", "this `TEXT`, whatever its case")
	wait.Flags().StringVar(&w.Selector, "selector", "", "a visible element that matches this `CSS`")
	wait.Flags().StringVar(&w.URL, "url", "", "an address that contains this `TEXT`")
	wait.Flags().BoolVar(&w.Gone, "gone", false, "wait until it has gone instead")

	dialog := a.driveCommand("dialog TAB accept|dismiss [TEXT]", "Answer a page's alert, confirm or prompt", cobra.RangeArgs(2, 3), d, func(given []string) error {
		d.Accept, d.Text = given[0] == "accept", append(given, "")[1]
		if !d.Accept && given[0] != "dismiss" {
			return usage("a dialog is answered with accept or dismiss")
		}
		return nil
	})

	var output string
	screenshot := a.driveCommand("screenshot TAB", "Take a PNG of a page without showing it", cobra.ExactArgs(1), &action[7], func([]string) error {
		if output == "" && !a.json && (a.width > 0 || a.inUI) {
			return usage("a picture is not for a terminal: give --output, or a pipe")
		}
		return nil
	})
	screenshot.Flags().StringVarP(&output, "output", "o", "", "write it to this `FILE`")
	return []*cobra.Command{snapshot, click, fill, press, navigate, wait, dialog, screenshot}
}

func (a *app) saveScreenshot(out wire.Driven, path string) error {
	if path != "" {
		if err := os.WriteFile(path, out.Image, 0o600); err != nil {
			return err
		}
		out.Image = nil
	}
	if a.json {
		return a.printValue(out)
	}
	_, err := a.stdout.Write(out.Image)
	return err
}

func (a *app) printDriven(out wire.Driven) error {
	if a.json {
		return a.printValue(out)
	}
	var lines []string
	if out.URL != "" {
		lines = append(lines, out.Title, out.URL)
	}
	if out.Status != 0 {
		lines = append(lines, fmt.Sprint("HTTP ", out.Status))
	}
	if text := cmp.Or(out.Snapshot, out.Changes); text != "" && lines != nil {
		lines = append(lines, "")
	}
	for line := range strings.Lines(cmp.Or(out.Snapshot, out.Changes)) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	if out.Dialog != nil {
		lines = append(lines, "dialog ("+out.Dialog.Type+"): "+out.Dialog.Message)
		a.say("`tabtiller dialog %d accept` or `dismiss` answers it", out.Tab)
	}
	for _, id := range out.Opened {
		lines = append(lines, fmt.Sprint("opened tab ", id))
	}
	if out.Closed {
		lines = append(lines, "the tab has closed")
	}
	if out.NextOffset != 0 {
		defer a.say("The page goes on: `tabtiller snapshot %d --offset %d` prints the rest", out.Tab, out.NextOffset)
	}
	if out.Note != "" {
		a.say("Note: %s", model.Clean(out.Note))
	} else if lines == nil {
		a.say("Nothing in the page has changed")
	}
	if lines == nil {
		return nil
	}
	_, err := fmt.Fprint(a.stdout, cleanLines(lines, "\n"))
	return err
}
