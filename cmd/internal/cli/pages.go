package cli

import (
	"encoding/json"
	"fmt"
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
	cmd := &cobra.Command{Use: "peek TAB", Short: "Read a tab's text, headings and links without switching to it", Args: cobra.ExactArgs(1)}
	return a.onTab(cmd, func(client *bridge.Client, tab model.TabID, _ []string) error {
		page, err := client.Peek(cmd.Context(), tab)
		if err != nil {
			return err
		}
		if a.json {
			return a.printValue(page)
		}
		if page.Truncated {
			defer a.say("The page is long, and this is only its beginning.")
		}
		_, err = fmt.Fprint(a.stdout, pageText(page))
		return err
	})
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
		Use: "eval TAB JS", Short: "Run JavaScript in a page and print its value as JSON", Args: cobra.ExactArgs(2),
		Example: `  tabtiller eval 123 '(await fetch("/api/me")).json()'`,
	}
	return timed(a.onTab(cmd, func(client *bridge.Client, tab model.TabID, words []string) error {
		result, err := client.Eval(cmd.Context(), tab, words[0])
		if err != nil {
			return err
		}
		return a.printJSON(result.Value)
	}))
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
