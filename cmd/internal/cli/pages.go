package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// onTab completes a command whose first word is a tab.
func (a *app) onTab(cmd *cobra.Command, run func(client *bridge.Client, tab model.TabID, words []string) error) *cobra.Command {
	a.sessionFlag(cmd, "act for this `SESSION`")
	cmd.ValidArgsFunction = first(a.completeTabs)
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		tab, err := parseTab(words[0])
		if err != nil {
			return err
		}
		return run(a.client(), tab, words[1:])
	}
	return cmd
}

func (a *app) peekCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "peek [TABS]", Short: "Read tabs' text, headings and links without switching to them",
		Example: `  tabtiller peek 123
  tabtiller peek --query group:Research --json`,
	}
	which := a.newPageTabs(cmd)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		ctx := cmd.Context()
		tabs, one, err := which.find(ctx, words)
		if err != nil {
			return err
		}
		if one {
			page, err := a.client().Peek(ctx, tabs[0])
			if err != nil {
				return err
			}
			return a.printPage("", page)
		}
		gap := ""
		return which.each(ctx, tabs, a.json, func(answer *tabAnswer) error {
			page, err := a.client().Peek(ctx, answer.Tab)
			if err != nil {
				return err
			}
			if a.json {
				answer.Page = page
				return nil
			}
			heading := fmt.Sprintf("%s==> %d <==\n", gap, answer.Tab)
			gap = "\n"
			return a.printPage(heading, page)
		})
	}
	return cmd
}

func (a *app) printPage(heading string, page wire.Page) error {
	if a.json {
		return a.printValue(page)
	}
	if page.Truncated {
		defer a.say("The page is long, and this is only its beginning.")
	}
	_, err := fmt.Fprint(a.stdout, heading, pageText(page))
	return err
}

func pageText(page wire.Page) string {
	lines := append([]string{page.Title, page.URL, ""}, strings.Split(page.Text, "\n")...)
	if len(page.Headings) > 0 {
		lines = append(lines, "", "Headings")
	}
	for _, h := range page.Headings {
		lines = append(lines, strings.Repeat("  ", max(h.Level, 1))+h.Text)
	}
	if len(page.Links) > 0 {
		lines = append(lines, "", "Links")
	}
	for _, link := range page.Links {
		lines = append(lines, "  "+strings.TrimSpace(link.Text+"  "+link.URL))
	}
	return cleanLines(lines, "\n")
}

// cleanLines joins lines of a page's text, made safe, and ends the last.
func cleanLines(lines []string, separator string) string {
	for i, line := range lines {
		lines[i] = model.Clean(model.Redact(line))
	}
	return strings.Join(lines, separator) + "\n"
}

func (a *app) evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "eval [TABS] JS", Short: "Run JavaScript in pages and print its value as JSON",
		Example: `  tabtiller eval 123 '(await fetch("/api/me")).json()'
  tabtiller eval --query site:example.com --file count.js
  tabtiller eval 123 - < count.js`,
	}
	which := a.newPageTabs(cmd)
	limit := timeoutFlag(cmd)
	var file string
	cmd.Flags().Var(filled{&file}, "file", "run the code in this `FILE`, in place of JS")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		ctx := cmd.Context()
		if err := limit.check(); err != nil {
			return err
		}
		words, code, err := a.takeCode(ctx, words, file, which.query != "")
		if err != nil {
			return err
		}
		tabs, one, err := which.find(ctx, words)
		if err != nil {
			return err
		}
		eval := func(tab model.TabID) (wire.Evaluation, error) {
			ctx, stop := limit.start(ctx)
			defer stop()
			return a.client().Eval(ctx, tab, code)
		}
		if one {
			result, err := eval(tabs[0])
			if err != nil {
				return err
			}
			return a.printJSON(result.Value)
		}
		return which.each(ctx, tabs, true, func(answer *tabAnswer) error {
			result, err := eval(answer.Tab)
			if err == nil {
				answer.Value = result.Value
			}
			return err
		})
	}
	return cmd
}

// takeCode returns the words that name tabs, and the code: that of the file if there is
// one, or else the last word. For either, - is stdin.
func (a *app) takeCode(ctx context.Context, words []string, file string, queried bool) (tabs []string, code string, err error) {
	if file == "" {
		if len(words) == 0 || len(words) == 1 && !queried {
			return nil, "", usage("there is no code to run: give it after the tab, or with --file")
		}
		code = words[len(words)-1]
		words = words[:len(words)-1]
		if code != "-" {
			return words, code, nil
		}
		file = "-"
	}
	if file == "-" && slices.Contains(words, "-") {
		return nil, "", usage("stdin holds the tabs or the code, not both: give the code with --file")
	}
	code, err = a.readCode(ctx, file)
	return words, code, err
}

func (a *app) cdpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cdp TAB METHOD [JSON]", Short: "Send one DevTools protocol command to a tab", Args: cobra.RangeArgs(2, 3),
		Example: `  tabtiller cdp 123 Page.captureScreenshot '{"format":"jpeg"}'`,
	}
	return timed(a.onTab(cmd, func(client *bridge.Client, tab model.TabID, words []string) error {
		var params map[string]json.RawMessage
		if err := json.Unmarshal([]byte(append(words, "{}")[1]), &params); err != nil {
			return usage(`the parameters must be one JSON object, such as '{"url":"https://example.com"}': %v`, err)
		}
		result, err := client.CDP(cmd.Context(), tab, words[0], params)
		if err != nil {
			return err
		}
		return a.printJSON(result)
	}))
}
