package bridge

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// backups lists the backups once the hub, if there can be one, has written what is
// due. A browser gets a moment to find a hub that has just started.
func (c *Client) backups(ctx context.Context) ([]layout.Entry, []wire.BrowserInfo, error) {
	status, _ := ask(ctx, c, wire.OpFlush, wire.None{}) // With no hub, no run is known to go on.
	running := map[string]string{}
	for _, b := range status.Browsers {
		running[b.ID] = b.Run
	}
	entries, err := c.Library().Backups(running)
	return entries, status.Browsers, cmp.Or(ctx.Err(), err)
}

// Backups describes each browser's backups, newest first, and marks what
// there is to recover. It needs no browser.
func (c *Client) Backups(ctx context.Context) ([]layout.Entry, error) {
	entries, _, err := c.backups(ctx)
	return slices.DeleteFunc(entries, func(e layout.Entry) bool { return e.Tabs == 0 }), err
}

// Recovery is what there is to bring back after a crash or a quit.
type Recovery struct {
	// Name is for Library.Load. It is empty when nothing is missing.
	Name string
	// Newest is the name of the browser's newest backup, if it has one.
	Newest string
	// Notes are clean remarks, such as where another candidate is.
	Notes []string
}

// Recovery returns what to recover of the client's browser, or of the only one
// that is connected or has backups. A profile that is new is offered the tabs of
// one that has gone, as when the extension was removed and loaded again.
func (c *Client) Recovery(ctx context.Context) (Recovery, error) {
	entries, connected, err := c.backups(ctx)
	if err != nil {
		return Recovery{}, err
	}
	name := c.target.Browser
	open := map[string]bool{}
	for _, b := range connected {
		open[b.Name] = true
		if name == b.ID || name == "" && len(connected) == 1 {
			name = b.Name
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(entries), func(e layout.Entry) bool { return !e.Recovery })
	own := slices.IndexFunc(candidates, func(e layout.Entry) bool { return model.Fold(e.Browser) == model.Fold(name) })
	others := slices.DeleteFunc(slices.Clone(candidates), func(e layout.Entry) bool { return e.Tabs == 0 || name != "" && open[e.Browser] })
	var chosen layout.Entry
	switch {
	case own >= 0 && (candidates[own].Tabs > 0 || !candidates[own].FirstRun || len(others) != 1):
		chosen = candidates[own]
	case len(others) == 1:
		chosen = others[0]
	case len(candidates) == 0:
		return Recovery{}, model.Errorf(model.LayoutNotFound, "there is no backup yet")
	default:
		return Recovery{}, model.Errorf(model.Usage, "several browsers have backups: say which with --browser, or give a name from `tabtiller layout backups`")
	}
	found := Recovery{Notes: chosen.Notes}
	if chosen.Tabs > 0 {
		found.Name = chosen.Name
	}
	if i := slices.IndexFunc(entries, func(e layout.Entry) bool { return e.Browser == chosen.Browser && !e.Recovery }); i >= 0 {
		found.Newest = entries[i].Name
	}
	return found, nil
}

// Dismiss stops offering the lost tabs of the client's browser. They stay among the backups.
func (c *Client) Dismiss(ctx context.Context) (intent.Outcome, error) {
	return ask(ctx, c, wire.OpDismiss, c.target)
}
