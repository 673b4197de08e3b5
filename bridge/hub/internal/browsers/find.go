package browsers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// How long browsers get to find the hub. They look four times a second.
const (
	// StartupTime is for any browser, after the hub starts.
	StartupTime = 2500 * time.Millisecond
	// returnTime is for one that was here a moment ago.
	returnTime = 1200 * time.Millisecond
)

// AwaitExpected waits for the browsers that are about to connect, if there are any.
func (r *Registry) AwaitExpected(ctx context.Context) { r.awaitBrowsers(ctx, false) }

// AwaitAny is AwaitExpected, but a hub that has just started also waits for a first browser.
func (r *Registry) AwaitAny(ctx context.Context) { r.awaitBrowsers(ctx, true) }

func (r *Registry) awaitBrowsers(ctx context.Context, anyone bool) {
	for ctx.Err() == nil {
		var deadline time.Time
		r.Do(func(tx *Tx) { deadline = tx.arrivalDeadline(anyone) })
		if time.Until(deadline) <= 0 {
			return
		}
		// Whether the deadline passes or changes, look again.
		_ = r.AwaitUntil(ctx, deadline, func(tx *Tx) bool { return !tx.arrivalDeadline(anyone).Equal(deadline) })
	}
}

// arrivalDeadline returns until when it is worth waiting for a browser.
func (tx *Tx) arrivalDeadline(anyone bool) (deadline time.Time) {
	extend := func(t time.Time) {
		if t.After(deadline) {
			deadline = t
		}
	}
	started := tx.registry.Started
	if anyone && len(tx.browsers) == 0 {
		extend(started.Add(StartupTime))
	}
	for _, id := range tx.names.Expected {
		if tx.browsers[id] == nil {
			extend(started.Add(returnTime))
		}
	}
	for _, b := range tx.browsers {
		if !b.connected {
			extend(b.leftAt.Add(returnTime))
		}
	}
	if tx.greeting > 0 {
		extend(tx.lastGreeted.Add(SilenceTime))
	}
	return deadline
}

// Find returns the connected browsers or, if ref is not empty, the one with that id or name.
func (r *Registry) Find(ctx context.Context, ref string) (conns []*Conn, err error) {
	r.AwaitAny(ctx)
	r.Do(func(tx *Tx) { conns, err = tx.find(ref) })
	return conns, err
}

func (tx *Tx) find(ref string) ([]*Conn, error) {
	conns := tx.Connected()
	if len(conns) == 0 {
		const usual = "start your browser, or run `tabtiller setup` to load the extension into it; " +
			"`tabtiller doctor` finds what is wrong"
		advice := cmp.Or(tx.problems[protocolTopic], tx.problems[greetingTopic], usual)
		return nil, model.Errorf(model.NoBrowser, "no browser is connected: %s", advice)
	}
	if ref == "" {
		return conns, nil
	}
	for _, c := range conns {
		if c.Browser.Called(tx, ref) {
			return []*Conn{c}, nil
		}
	}
	return nil, model.Errorf(model.NoBrowser, "the browser %q is not connected; these are: %s", ref, tx.quoteNames(conns))
}

// FindOne is Find for a request that only one browser can serve.
func (r *Registry) FindOne(ctx context.Context, ref string) (*Conn, error) {
	conns, err := r.Find(ctx, ref)
	if err != nil {
		return nil, err
	}
	if len(conns) > 1 {
		return nil, r.Try(func(tx *Tx) error { return tx.Ambiguous("this", conns) })
	}
	return conns[0], nil
}

// FindTab returns the browser that has a tab, and the tab's id by now.
func (r *Registry) FindTab(ctx context.Context, ref string, id model.TabID) (c *Conn, now model.TabID, err error) {
	conns, err := r.Find(ctx, ref)
	if err != nil {
		return nil, 0, err
	}
	r.Do(func(tx *Tx) {
		c, err = tx.withTab(conns, id)
		if err == nil {
			now = c.Mirror(tx).Tab(id).ID
		}
	})
	return c, now, err
}

// Ambiguous is the error for something that could be meant for several browsers.
func (tx *Tx) Ambiguous(what string, conns []*Conn) error {
	return model.Errorf(model.Usage, "%s could be meant for %s: say which with --browser", what, tx.quoteNames(conns))
}

func (tx *Tx) quoteNames(conns []*Conn) string {
	list := make([]string, len(conns))
	for i, c := range conns {
		list[i] = strconv.Quote(c.Mirror(tx).Name)
	}
	return strings.Join(list, ", ")
}

func (tx *Tx) withTab(conns []*Conn, id model.TabID) (*Conn, error) {
	found := slices.DeleteFunc(slices.Clone(conns), func(c *Conn) bool { return c.Mirror(tx).Tab(id) == nil })
	switch len(found) {
	case 0:
		return nil, model.NoTab(id)
	case 1:
		return found[0], nil
	}
	return nil, tx.Ambiguous(fmt.Sprintf("tab %d", id), found)
}

// SplitTabs sorts tab ids by browser. It returns nil where there is nothing to sort:
// with one browser, or no ids.
func (tx *Tx) SplitTabs(conns []*Conn, ids []model.TabID) (map[*Conn][]model.TabID, error) {
	if len(conns) == 1 || len(ids) == 0 {
		return nil, nil
	}
	tabs := map[*Conn][]model.TabID{}
	for _, id := range ids {
		c, err := tx.withTab(conns, id)
		if err != nil {
			return nil, err
		}
		tabs[c] = append(tabs[c], id)
	}
	return tabs, nil
}
