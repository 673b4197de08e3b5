package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) tidyCommands() []*cobra.Command {
	sort := a.intentCommand(intent.Sort, "sort", "Sort the last focused window, keeping groups whole").narrowed()
	sort.text(&sort.in.By, "by", "the `ORDER`: site (the default), title or recent")

	tidy := a.intentCommand(intent.Tidy, "tidy", "Group loose tabs by topic, by site, or by the rules in config.toml").narrowed()
	bySite := tidy.Flags().Bool("by-site", false, "group by site instead of by the rules")
	byTopic := tidy.Flags().Bool("by-topic", false, "make the groups that suggest proposes instead")
	tidy.MarkFlagsMutuallyExclusive("by-site", "by-topic")
	grain := grainFlag(tidy.Command)
	tidy.prepare = func([]string) error {
		switch {
		case *bySite:
			tidy.in.Kind = intent.GroupBySite
		case *byTopic:
			tidy.perform = func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
				return a.groupByTopic(ctx, wire.Suggest{Which: tidy.in, Grain: *grain}, progress)
			}
		default:
			config, err := a.paths.ReadConfig()
			tidy.in.Rules = config.Rules
			return err
		}
		return nil
	}
	dedupe := a.intentCommand(intent.Dedupe, "dedupe", "Close the spare copies of pages that are open twice").narrowed()
	return []*cobra.Command{sort.Command, dedupe.Command, tidy.Command, a.suggestCommand(), a.reviewCommand(), a.switchCommand()}
}
