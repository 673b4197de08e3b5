package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// connected returns the live browsers by name. The caller holds mu.
func (h *Hub) connected() (live []*browser) {
	for _, b := range h.browsers {
		if b.live {
			live = append(live, b)
		}
	}
	slices.SortFunc(live, func(x, y *browser) int { return strings.Compare(x.mirror.Name, y.mirror.Name) })
	return live
}

// How long browsers get to find the hub. They look four times a second.
const (
	firstTime  = 2500 * time.Millisecond // any browser, after the hub starts
	returnTime = 1200 * time.Millisecond // one that was here a moment ago
)

// gather waits for the browsers that are about to connect, if there are any.
// With anyone, a hub that has just started waits for a first one too.
func (h *Hub) gather(ctx context.Context, anyone bool) {
	for ctx.Err() == nil {
		var due time.Time
		h.locked(func() { due = h.due(anyone) })
		if time.Until(due) <= 0 {
			return
		}
		brief, stop := context.WithDeadline(ctx, due)
		_ = h.await(brief, func() bool { return !h.due(anyone).Equal(due) }) // Either way, look again.
		stop()
	}
}

// due returns until when it is worth waiting for a browser. The caller holds mu.
func (h *Hub) due(anyone bool) (due time.Time) {
	extend := func(t time.Time) {
		if t.After(due) {
			due = t
		}
	}
	if anyone && len(h.browsers) == 0 {
		extend(h.started.Add(firstTime))
	}
	for _, id := range h.roster.Expected {
		if h.browsers[id] == nil {
			extend(h.started.Add(returnTime))
		}
	}
	for _, b := range h.browsers {
		if !b.live {
			extend(b.leftAt.Add(returnTime))
		}
	}
	if h.greeting > 0 {
		extend(h.lastGreeted.Add(silenceTime))
	}
	return due
}

// ready returns the connected browsers, or the one with the id or name given.
func (h *Hub) ready(ctx context.Context, ref string) ([]*browser, error) {
	h.gather(ctx, true)
	h.mu.Lock()
	defer h.mu.Unlock()
	live := h.connected()
	if len(live) == 0 {
		advice := cmp.Or(h.problems["protocol"], h.problems["greeting"], "start your browser, or run `tabtiller setup` to load the extension into it; `tabtiller doctor` finds what is wrong")
		return nil, model.Errorf(model.NoBrowser, "no browser is connected: %s", advice)
	}
	if ref == "" {
		return live, nil
	}
	if i := slices.IndexFunc(live, func(b *browser) bool { return b.called(ref) }); i >= 0 {
		return live[i : i+1], nil
	}
	return nil, model.Errorf(model.NoBrowser, "the browser %q is not connected; these are: %s", ref, names(live))
}

// called reports whether the browser has this id or name. The caller holds mu.
func (b *browser) called(ref string) bool {
	return b.mirror.ID == ref || strings.EqualFold(b.mirror.Name, ref)
}

// one is ready for a request that only one browser can serve.
func (h *Hub) one(ctx context.Context, ref string) (b *browser, err error) {
	browsers, err := h.ready(ctx, ref)
	if err != nil {
		return nil, err
	}
	if len(browsers) > 1 {
		h.locked(func() { err = ambiguous("this", browsers) })
		return nil, err
	}
	return browsers[0], nil
}

func ambiguous(what string, browsers []*browser) error {
	return model.Errorf(model.Usage, "%s could be meant for %s: say which with --browser", what, names(browsers))
}

func names(browsers []*browser) string {
	list := make([]string, len(browsers))
	for i, b := range browsers {
		list[i] = fmt.Sprintf("%q", b.mirror.Name)
	}
	return strings.Join(list, ", ")
}

// holder returns the one of browsers that has a tab. The caller holds mu.
func holder(browsers []*browser, id model.TabID) (*browser, error) {
	found := slices.DeleteFunc(slices.Clone(browsers), func(b *browser) bool { return b.mirror.Tab(id) == nil })
	switch len(found) {
	case 0:
		return nil, model.NoTab(id)
	case 1:
		return found[0], nil
	}
	return nil, ambiguous(fmt.Sprintf("tab %d", id), found)
}
