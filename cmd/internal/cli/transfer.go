package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/layout/formats"
)

func (a *app) importCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Save another tool's export as layouts", Args: cobra.ExactArgs(1),
		Long: `Save another tool's export as layouts. FILE, or - for stdin, is recognized by its
content: OneTab, Tab Session Manager, Session Buddy, bookmarks HTML, Markdown,
a list of URLs, or tabtiller's own JSON.`,
	}
	cmd.Flags().Var(filled{&name}, "name", "save it all as one layout of this `NAME` (default one for each session in the file)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var report formats.Report
		layouts, err := interruptible(cmd.Context(), func() (layouts []layout.Layout, err error) {
			layouts, report, err = a.readExport(args[0])
			return layouts, err
		})
		if err != nil {
			return fmt.Errorf("nothing was imported from %s: %w", args[0], err)
		}
		if name != "" {
			for _, l := range layouts[1:] {
				layouts[0].Windows = append(layouts[0].Windows, l.Windows...)
			}
			layouts, layouts[0].Name = layouts[:1], name
		} else {
			a.nameImports(layouts, strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0])))
		}
		return a.saveImports(layouts, report)
	}
	return cmd
}

func (a *app) readExport(path string) ([]layout.Layout, formats.Report, error) {
	input := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, formats.Report{}, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > formats.MaxImportSize {
			return nil, formats.Report{}, model.Errorf(model.LimitExceeded, "%v", formats.ErrTooLarge)
		}
		input = io.Reader(file)
	}
	return formats.Import(input)
}

// nameImports gives each layout a name that no other has, so that an import
// never hides what was saved before.
func (a *app) nameImports(layouts []layout.Layout, file string) {
	tried := map[string]int{}
	taken := map[string]bool{}
	for i, l := range layouts {
		base := "import"
		for _, name := range []string{strings.Trim(file, "-"), l.Name} {
			name = fmt.Sprintf("%.200s", name)
			if library.CheckName(name) == nil {
				base = name
			}
		}
		name := base
		for taken[name] || a.hub.Library().Has(name) {
			tried[base]++
			name = fmt.Sprintf("%s (%d)", base, tried[base]+1)
		}
		layouts[i].Name = name
		taken[name] = true
	}
}

func (a *app) saveImports(layouts []layout.Layout, report formats.Report) error {
	var names []string
	var rows [][]string
	for _, l := range layouts {
		if a.hub.Library().Has(l.Name) {
			a.say("%s", library.KeptNote)
		}
		if err := a.hub.Library().Save(l); err != nil {
			return fmt.Errorf("imported %d of %s: %w", len(names), model.Count(len(layouts), "layout"), err)
		}
		names = append(names, l.Name)
		rows = append(rows, []string{model.Clean(l.Name), strconv.Itoa(l.TabCount())})
	}
	for _, skip := range report.Skipped {
		a.say("Skipped %s", skip)
	}
	if more := report.SkippedCount - len(report.Skipped); more > 0 {
		a.say("Skipped %d more", more)
	}
	a.say("Read %s (%s) into %s; skipped %d", model.Count(report.Tabs, "tab"), report.Format, model.Count(len(layouts), "layout"), report.SkippedCount)
	if a.json {
		return a.printValue(struct {
			Layouts []string `json:"layouts"`
			formats.Report
		}{names, report})
	}
	return a.printTable([]string{"name", "tabs"}, rows)
}

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export NAME", Short: "Print a layout as JSON, Markdown, OneTab text or bookmarks HTML"}
	load := a.onLayout(cmd)
	name := cmd.Flags().String("format", "json", "the `FORMAT`: json, markdown, onetab or html")
	cmd.RunE = func(*cobra.Command, []string) error {
		typed := strings.ToLower(*name)
		format := cmp.Or(map[string]formats.Format{"md": formats.Markdown, "bookmarks": formats.HTML}[typed], formats.Format(typed))
		if !slices.Contains(formats.ExportFormats(), format) {
			return usage("%q is not a format: use json, markdown, onetab or html", *name)
		}
		l, err := load()
		var text bytes.Buffer
		if err == nil {
			err = formats.Export(&text, l, format)
		}
		switch {
		case err != nil:
		case format == formats.JSON:
			err = a.printJSON(bytes.TrimSpace(text.Bytes()))
		case a.json:
			err = a.printValue(text.String())
		case a.width > 0:
			_, err = fmt.Fprint(a.stdout, model.Redact(text.String()))
		default:
			_, err = text.WriteTo(a.stdout)
		}
		return err
	}
	return cmd
}

func (a *app) sendCommands() []*cobra.Command {
	var to string
	c := a.intentCommand(intent.Send, "send TABS --to BROWSER", "Move tabs to another browser, with their groups").onTabs().orGroup().forcible()
	c.text(&to, "to", "the `BROWSER` that takes them")
	_ = c.MarkFlagRequired("to") // The flag exists.
	c.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		return a.client().Send(ctx, c.in, to, progress)
	}
	return []*cobra.Command{c.Command}
}
