package bridge

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/query"
)

// Library returns the user's saved layouts and backups. It needs no hub.
func (c *Client) Library() library.Library { return library.New(c.options.Paths) }

// Save stores as a layout the tabs that an intent's Tabs, Query, Group and Window
// select, or with none of them all. With the kind intent.Close it stashes them:
// they are added to what is saved under the name, and closed once that is on disk.
func (c *Client) Save(ctx context.Context, name string, which intent.Intent, progress func(intent.Progress)) (intent.Outcome, error) {
	return c.save(ctx, name, which, Stashing{}, progress)
}

// Stashing says how to stash.
type Stashing struct {
	// Until, unless it is zero, is when the stash comes back by itself.
	Until time.Time
	// Renew has the tabs take the place of a stashed group or window of that name which is open now.
	Renew bool
}

// Stash is Save with the kind intent.Close, and with choices.
func (c *Client) Stash(
	ctx context.Context, name string, which intent.Intent, how Stashing, progress func(intent.Progress),
) (intent.Outcome, error) {
	which.Kind = intent.Close
	return c.save(ctx, name, which, how, progress)
}

func (c *Client) save(
	ctx context.Context, name string, which intent.Intent, how Stashing, progress func(intent.Progress),
) (intent.Outcome, error) {
	o := intent.NewOutcome("")
	if err := library.CheckName(name); err != nil {
		return o, err
	}
	captured, err := ask(ctx, c, wire.OpCapture, wire.CaptureRequest{Target: c.target, Which: which})
	if err != nil {
		return o, err
	}
	o.Spared = captured.Spared
	o.Notes = captured.Notes
	o.Unsearched = captured.Unsearched
	if o.Unsearched > 0 {
		o.Notes = append(o.Notes, query.DescribeUnsearched(o.Unsearched))
	}
	if captured.Incognito > 0 {
		o.Notes = append(o.Notes, "Left out "+model.Count(captured.Incognito, "incognito tab")+": those are never written to disk")
	}
	l := captured.Layout
	l.Name = name
	if l.TabCount() == 0 {
		o.Label = "No tab to save"
		return o, nil
	}
	stash, all := which.Kind == intent.Close, 0
	if !stash && c.Library().Has(name) {
		o.Notes = append(o.Notes, library.KeptNote)
	}
	switch {
	case which.DryRun:
	case stash:
		l.Stash = &layout.Stash{Browser: captured.Sources[0].Browser}
		if !how.Until.IsZero() {
			l.Stash.Until = &how.Until
		}
		away, _ := c.Stashes(ctx) // The capture has just worked.
		all, err = c.Library().Add(l, how.Renew && !slices.ContainsFunc(away, func(s model.Stash) bool { return s.Name == name }))
		defer c.Stashes(ctx) //nolint:errcheck // The hub looks by itself in a moment.
	default:
		err = c.Library().Save(l)
	}
	if err != nil {
		return o, fmt.Errorf("nothing was saved or closed: %w", err)
	}
	if all > l.TabCount() {
		o.Notes = append(o.Notes, "With what it held before, it now has "+model.Count(all, "tab"))
	}
	what := model.Count(l.TabCount(), "tab") + " as “" + model.Clean(name) + "”"
	o.Label = "Saved " + what
	o.Changed = true
	for _, source := range captured.Sources {
		o.Tabs = append(o.Tabs, source.Tabs...)
		if !stash {
			continue
		}
		// The capture has spared what there is to spare. Only what changes from now on is.
		closed, err := c.Do(ctx, intent.Intent{
			Kind: intent.Close, Browser: source.Browser, Run: source.Run, Tabs: source.Tabs, Force: true, Shown: source.Seen, DryRun: which.DryRun,
		}, progress)
		closed.Tabs = nil // They are listed already.
		closed.Groups = nil
		label := o.Label
		o.Merge(closed)
		o.Label = label
		if err != nil {
			return o, fmt.Errorf("saved %s, but: %w", what, err)
		}
		o.Label = "Stashed " + what
		if !how.Until.IsZero() {
			o.Label += " until " + how.Until.Local().Format("Mon 2 Jan 15:04")
		}
	}
	return o, nil
}

// Restore opens a layout, reusing the tabs that are open already. It never
// closes anything, and can be cancelled and undone.
func (c *Client) Restore(ctx context.Context, l layout.Layout, dryRun bool, progress func(intent.Progress)) (intent.Outcome, error) {
	return askReporting(ctx, c, wire.OpRestore, wire.RestoreRequest{Target: c.target, Layout: l, DryRun: dryRun}, progress)
}

// Send opens the tabs that an intent selects in another browser, with their
// groups, and only then closes them where they were.
func (c *Client) Send(ctx context.Context, which intent.Intent, to string, progress func(intent.Progress)) (intent.Outcome, error) {
	return askReporting(ctx, c, wire.OpSend, wire.SendRequest{Target: c.target, Which: which, To: to}, progress)
}

// Delete moves a layout or a backup to the trash, from where an undo or
// Library.Undelete brings it back. Before the first set-up there is no undo.
func (c *Client) Delete(ctx context.Context, name string) (intent.Outcome, error) {
	if _, err := c.connect(ctx); err != nil {
		return c.Library().Delete(name)
	}
	defer c.Stashes(ctx) //nolint:errcheck // The hub looks by itself in a moment.
	return ask(ctx, c, wire.OpDelete, name)
}

// RenameLayout gives a layout a name that no other has.
func (c *Client) RenameLayout(ctx context.Context, name, to string) (intent.Outcome, error) {
	if err := c.Library().Rename(name, to); err != nil {
		return intent.Outcome{}, err
	}
	_, _ = c.Stashes(ctx) // It needs no hub.
	o := intent.NewOutcome("Renamed “" + model.Clean(name) + "” to “" + model.Clean(to) + "”")
	o.Changed = true
	return o, nil
}

// EditLayout saves a layout as it was edited from an earlier state.
func (c *Client) EditLayout(ctx context.Context, from, edited layout.Layout) (intent.Outcome, error) {
	if reflect.DeepEqual(from.Normalized().Windows, edited.Windows) {
		return intent.NewOutcome("Nothing was changed"), nil
	}
	if err := c.Library().Edit(from, edited); err != nil {
		return intent.Outcome{}, err
	}
	_, _ = c.Stashes(ctx) // It needs no hub.
	o := intent.NewOutcome("Saved " + edited.Title())
	o.Changed = true
	o.Notes = []string{library.KeptNote}
	return o, nil
}
