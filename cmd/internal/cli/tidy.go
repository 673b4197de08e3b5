package cli

import (
	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) tidyCommands() []*cobra.Command {
	sort := a.intentCommand(intent.Sort, "sort", "Sort the last focused window, keeping groups whole").narrowed()
	sort.text(&sort.in.By, "by", "the `ORDER`: site (the default), title or recent")

	tidy := a.intentCommand(intent.Tidy, "tidy", "Group loose tabs by the rules in config.toml").narrowed()
	bySite := tidy.Flags().Bool("by-site", false, "group by site instead of by the rules")
	tidy.prepare = func([]string) error {
		if *bySite {
			tidy.in.Kind = intent.GroupBySite
			return nil
		}
		config, err := a.paths.ReadConfig()
		tidy.in.Rules = config.Rules
		return err
	}

	dedupe := a.intentCommand(intent.Dedupe, "dedupe", "Close the spare copies of pages that are open twice").narrowed()
	return []*cobra.Command{sort.Command, dedupe.Command, tidy.Command}
}
