package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

func (a *app) findCommands() []*cobra.Command {
	return []*cobra.Command{a.findCommand(), a.indexCommand(), a.forgetCommand()}
}

// terminalResults is how many results a terminal gets unasked.
const terminalResults = 20

func (a *app) findCommand() *cobra.Command {
	var search wire.Search
	cmd := &cobra.Command{
		Use:               "find [QUERY]",
		Short:             "Search open, saved and closed tabs, bookmarks and history, best first",
		Example:           "  tabtiller find kyoto ryokan\n  tabtiller find text:hinoki --in closed\n  tabtiller find | fzf | tabtiller reopen -",
		ValidArgsFunction: a.completeQuery,
	}
	cmd.Flags().StringSliceVar(&search.In, "in", nil, "search only these `KINDS` of open, saved, closed, bookmarks and history")
	cmd.Flags().IntVar(&search.Limit, "limit", 0, "print at most `N` results; 0 is all (default 20 on a terminal, else all)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if search.Limit < 0 {
			return usage("--limit is a number from 0 up")
		}
		if !cmd.Flags().Changed("limit") && a.width > 0 && !a.json {
			search.Limit = terminalResults
		}
		search.Query = strings.Join(args, " ")
		found, err := a.client().Find(cmd.Context(), search)
		if err != nil {
			return err
		}
		err = a.printResults(found.Results, search.Query)
		a.explainFound(found, search)
		a.tellOfArchive()
		return err
	}
	return cmd
}

func (a *app) printResults(results []finder.Result, terms string) error {
	if a.json {
		return a.printValue(results)
	}
	rows := make([][]string, len(results))
	for i, r := range results {
		age := model.Age(time.Since(r.Time))
		rows[i] = []string{r.Ref, r.Title, r.URL, r.Group, age, r.Snippet}
		if a.width > 0 {
			rows[i] = []string{r.Ref, r.Title, model.SiteLabel(r.URL), cmp.Or(r.Group, r.Folder), age}
		}
	}
	if a.width == 0 || len(rows) == 0 {
		return a.printTable(nil, rows)
	}
	q, _ := query.Parse(terms) // The hub has read it.
	lines := a.align([]string{"ref", "title", "site", "group", "age"}, rows)
	text := lines[0] + "\n"
	for i, r := range results {
		text += lines[i+1] + "\n"
		if r.Snippet != "" {
			snippet := ansi.Truncate(r.Snippet, a.width-4, "…")
			text += "    " + a.highlight(snippet, q.SnippetHighlights(snippet)) + "\n"
		}
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

// highlight makes ranges of a text bold, except in the UI's box, which shows only plain text.
func (a *app) highlight(text string, spans [][2]int) string {
	if a.inUI || os.Getenv("TERM") == "dumb" {
		return text
	}
	bold := ansi.NewStyle().Bold().Underline(true)
	for _, span := range slices.Backward(spans) {
		text = text[:span[0]] + bold.Styled(text[span[0]:span[1]]) + text[span[1]:]
	}
	return text
}

// explainFound says on stderr what the results leave out.
func (a *app) explainFound(found wire.Found, search wire.Search) {
	switch {
	case a.width == 0:
	case len(found.Results) == 0:
		a.say("Nothing matches")
	case found.More:
		a.say("There are more: --limit 0 prints them all")
	}
	for _, note := range found.Notes {
		a.say("%s", note)
	}
	a.sayUnsearched(found.Unsearched)
	if found.Refused != "" && (len(search.In) > 0 || len(found.Results) == 0 && a.width > 0) {
		a.say("Bookmarks and history were not searched. `tabtiller open %s` asks the browser for them", found.GrantPage)
	}
}

func (a *app) sayUnsearched(n wire.Unsearched) {
	switch {
	case n.Loadable > 0:
		a.say("%s. `tabtiller index` loads %d of them, a few at a time", query.DescribeUnsearched(n.Unknown), n.Loadable)
	case n.Unknown > 0:
		a.say("%s", query.DescribeUnsearched(n.Unknown))
	}
}

func (a *app) indexCommand() *cobra.Command {
	c := a.intentCommand("", "index [QUERY]", "Load the sleeping tabs whose text is not known, a few at a time, and read them")
	c.Args = cobra.ArbitraryArgs
	c.ValidArgsFunction = a.completeQuery
	c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		return a.client().Index(ctx, strings.Join(c.Flags().Args(), " "), c.in.DryRun, progress)
	}
	return c.Command
}

// archiveNotice returns, the first time that it is asked for, the sentence that says that there
// is an archive. Key is what finds a tab in it.
func (a *app) archiveNotice(key string) string {
	marker := a.paths.InState("archive-announced")
	if _, err := os.Stat(marker); err == nil {
		return ""
	}
	config, err := a.paths.ReadConfig()
	if err != nil || config.ArchiveTime() == 0 || os.WriteFile(marker, nil, 0o600) != nil {
		return ""
	}
	days := model.Count(int(config.ArchiveTime()/(24*time.Hour)), "day")
	return "Closed tabs are archived for " + days + ": " + key + " finds them, and `tabtiller forget --all` empties it"
}

func (a *app) tellOfArchive() {
	if notice := a.archiveNotice("`tabtiller find`"); notice != "" {
		a.say("%s", notice)
	}
}
