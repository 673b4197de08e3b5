package demo

import (
	"context"
	"errors"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// AddPast gives the demo's browser something to find: a stash, closed tabs, and the text of
// the tabs that sleep.
func AddPast(ctx context.Context, client *bridge.Client, sites *Sites) error {
	open := func(group string, refs ...string) ([]model.TabID, error) {
		in := intent.Intent{Kind: intent.Open, Into: group, Background: true, WaitLoad: loadTimeout}
		for _, ref := range refs {
			in.URLs = append(in.URLs, sites.URL(ref))
		}
		outcome, err := client.Do(ctx, in, nil)
		return outcome.Tabs, err
	}
	closed, err := open("Kyoto trip", "travel/kyoto/baths", "travel/kyoto/packing")
	if err != nil {
		return err
	}
	stashed, err := open("Day trips", "travel/kyoto/nara")
	if err != nil {
		return err
	}
	_, closeErr := client.Do(ctx, intent.Intent{Kind: intent.Close, Tabs: closed}, nil)
	_, stashErr := client.Save(ctx, "Day trips", intent.Intent{Kind: intent.Close, Tabs: stashed}, nil)
	_, indexErr := client.Index(ctx, "", false, nil)
	return errors.Join(closeErr, stashErr, indexErr)
}
