package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout/formats"
)

func (a *app) listCommands() []*cobra.Command {
	var query string
	list := a.listCommand("tabs", "list [QUERY]", "List tabs in strip order", &query,
		"id,title,url,group,browser", "id,title,site,group,window,used,state,browser")
	list.Args = cobra.ArbitraryArgs
	list.ValidArgsFunction = a.completeQuery
	list.Example = "  tabtiller list site:github.com older:3d\n  tabtiller list | fzf | tabtiller focus -"
	list.Flags().StringVarP(&query, "query", "q", "", "the same as the `QUERY` argument")
	const groups, windows = "id,title,color,tabs,window,state,browser", "id,title,tabs,groups,state,browser"
	return []*cobra.Command{
		list,
		a.listCommand("groups", "groups", "List tab groups", &query, groups, groups),
		a.listCommand("windows", "windows", "List windows", &query, windows, windows),
		{Use: "browsers", Short: "List the connected browsers", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			return a.listBrowsers(cmd.Context())
		}},
	}
}

func (a *app) listCommand(of, use, short string, query *string, forPipe, forTerminal string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	all := forTerminal
	if of == "tabs" {
		all += ",url,session"
	}
	chosen := cmd.Flags().String("columns", "", "print these `COLUMNS` of "+all+"; in a pipe the default is "+forPipe)
	var order, format string
	if of == "tabs" {
		cmd.Flags().Var(filled{&order}, "sort", "list in this `ORDER`: recent, title or site")
		cmd.Flags().Var(filled{&format}, "format", "print only links, in this `FORMAT`: markdown or urls")
		cmd.MarkFlagsMutuallyExclusive("format", "columns")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		terms := strings.Join(append(args, *query), " ")
		var unsearched wire.Unsearched
		client := a.client().Sorted(order).OnUnsearched(func(n wire.Unsearched) { unsearched = n })
		defer func() { a.sayUnsearched(unsearched) }()
		if format != "" && !a.json {
			return a.listLinks(cmd.Context(), client, terms, format)
		}
		if a.json {
			raw, err := client.List(cmd.Context(), of, terms)
			if err != nil {
				return err
			}
			return a.printJSON(raw)
		}
		if a.width == 0 {
			lines, err := client.Lines(cmd.Context(), of, terms, strings.Split(cmp.Or(*chosen, forPipe), ",")...)
			if err == nil {
				_, err = a.stdout.Write(lines)
			}
			return err
		}
		columns := strings.Split(cmp.Or(*chosen, forTerminal), ",")
		rows, err := client.Columns(cmd.Context(), of, terms, columns...)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			a.say("No %s", of)
		}
		return a.printTable(columns, rows)
	}
	return cmd
}

func (a *app) listLinks(ctx context.Context, client *bridge.Client, terms, format string) error {
	format = cmp.Or(map[string]string{"md": "markdown"}[format], format)
	if !slices.Contains(formats.TabFormats, format) {
		return usage("%q is not a format: use markdown or urls", format)
	}
	rows, err := client.Tabs(ctx, terms)
	if err != nil {
		return err
	}
	tabs := make([]formats.Tab, len(rows))
	for i, row := range rows {
		tabs[i] = formats.Tab{ID: row.ID, URL: row.Address(), Title: row.Title, Group: row.GroupTitle}
	}
	text := formats.Tabs(tabs, format)
	if a.width > 0 {
		text = model.Redact(text)
	}
	_, err = a.stdout.Write(escapeUnsafe([]byte(text)))
	return err
}

func (a *app) listBrowsers(ctx context.Context) error {
	status, err := a.hub.Status(ctx, true)
	if err != nil {
		return err
	}
	if a.json {
		return a.printValue(status.Browsers)
	}
	var rows [][]string
	for _, b := range status.Browsers {
		rows = append(rows, []string{b.ID, b.Name, b.Brand + " " + b.Version, strconv.Itoa(b.Windows), strconv.Itoa(b.Tabs)})
	}
	return a.printTable([]string{"id", "name", "version", "windows", "tabs"}, rows)
}
