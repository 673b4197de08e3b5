package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tabtiller/tabtiller/model"
)

const (
	// loadingAtOnce keeps the browser busy without holding many pages in memory.
	loadingAtOnce = 10
	loadTimeout   = time.Minute
)

// Caller makes one chrome.* call, such as "tabs.create", with positional
// arguments. It must be safe for concurrent use.
type Caller interface {
	Call(ctx context.Context, method string, args ...any) (json.RawMessage, error)
}

// BrowserArgs returns flags for the demo's browser. Without a new process for
// each tab, Populate takes about half as long.
func BrowserArgs() []string { return []string{"--process-per-site"} }

type object = map[string]any

// chromeTab is what Populate reads of Chrome's tabs.
type chromeTab struct {
	ID, WindowID            int
	URL, PendingURL, Status string
}

// Populate fills a fresh browser with that many sample tabs, or with the
// default scene if tabs is 0. It calls progress, unless that is nil, as each
// tab is ready, one call at a time.
func Populate(ctx context.Context, c Caller, sites *Sites, tabs int, progress func(done, total int)) error {
	if tabs < 0 {
		return fmt.Errorf("cannot open %d tabs", tabs)
	}
	return open(ctx, c, sites, sites.scene(tabs), progress)
}

func open(ctx context.Context, c Caller, sites *Sites, scene [][]tab, progress func(done, total int)) error {
	b := builder{caller: c, sites: sites, progress: progress, total: len(slices.Concat(scene...))}
	var front int
	for i, window := range scene {
		opened, err := b.fill(ctx, window, i == 0)
		if err == nil {
			err = b.arrange(ctx, window, opened)
		}
		if err != nil {
			return fmt.Errorf("open the sample tabs: %w", err)
		}
		if i == 0 {
			front = opened[0].WindowID
		}
	}
	return b.call(ctx, nil, "windows.update", front, object{"focused": true})
}

type builder struct {
	caller   Caller
	sites    *Sites
	progress func(done, total int)

	mu          sync.Mutex
	done, total int
}

// fill opens a window's tabs one by one, which keeps their order, and lets them load side by side.
func (b *builder) fill(ctx context.Context, tabs []tab, first bool) ([]chromeTab, error) {
	opened := make([]chromeTab, len(tabs))
	loading, ctx := errgroup.WithContext(ctx)
	loading.SetLimit(loadingAtOnce)
	var windowID int
	ids := map[string]int{}
	for i, t := range tabs {
		url := b.sites.URL(t.ref)
		var err error
		if i == 0 {
			opened[0], err = b.openWindow(ctx, url, first)
			windowID = opened[0].WindowID
		} else {
			options := object{"windowId": windowID, "url": url, "active": false, "index": i}
			// Chrome takes only an opener in the same window, and only one that has not gone to sleep.
			if opener := ids[t.opener]; opener != 0 {
				options["openerTabId"] = opener
			}
			err = b.call(ctx, &opened[i], "tabs.create", options)
		}
		if !t.asleep {
			ids[t.ref] = opened[i].ID
		}
		loading.Go(func() error {
			if err != nil {
				return err
			}
			return b.settle(ctx, &opened[i], url, t.asleep)
		})
		if err != nil {
			break
		}
	}
	return opened, loading.Wait()
}

// openWindow returns the tab of a window that shows url. The first window is
// the one that the browser started with, if that still holds just a blank tab.
func (b *builder) openWindow(ctx context.Context, url string, first bool) (chromeTab, error) {
	var tabs []chromeTab
	if first {
		if err := b.call(ctx, &tabs, "tabs.query", object{}); err != nil {
			return chromeTab{}, err
		}
	}
	if len(tabs) == 1 && (tabs[0].URL == "about:blank" || tabs[0].PendingURL == "about:blank") {
		return tabs[0], b.call(ctx, nil, "tabs.update", tabs[0].ID, object{"url": url})
	}
	var window struct{ Tabs [1]chromeTab }
	err := b.call(ctx, &window, "windows.create", object{"url": url, "focused": false})
	return window.Tabs[0], err
}

// settle waits for a tab to load, as one put to sleep sooner loses its URL or its title.
func (b *builder) settle(ctx context.Context, t *chromeTab, url string, asleep bool) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	for model.PageKey(t.URL) != model.PageKey(url) || t.Status != "complete" {
		select {
		case <-ctx.Done():
			return fmt.Errorf("load %s: %w", url, ctx.Err())
		case <-time.After(40 * time.Millisecond):
		}
		if err := b.call(ctx, t, "tabs.get", t.ID); err != nil {
			return err
		}
	}
	if asleep {
		if err := b.call(ctx, t, "tabs.discard", t.ID); err != nil { // the reply has its new id
			return err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	if b.progress != nil {
		b.progress(b.done, b.total)
	}
	return nil
}

// arrange pins, shows and groups the opened tabs of one window.
func (b *builder) arrange(ctx context.Context, tabs []tab, opened []chromeTab) error {
	var members []int
	for i, t := range tabs {
		if t.pinned || t.active {
			if err := b.call(ctx, nil, "tabs.update", opened[i].ID, object{"pinned": t.pinned, "active": t.active}); err != nil {
				return err
			}
		}
		if t.group == nil {
			continue
		}
		members = append(members, opened[i].ID)
		if i+1 < len(tabs) && tabs[i+1].group == t.group {
			continue
		}
		var id int
		where := object{"windowId": opened[i].WindowID}
		if err := b.call(ctx, &id, "tabs.group", object{"tabIds": members, "createProperties": where}); err != nil {
			return err
		}
		if err := b.call(ctx, nil, "tabGroups.update", id, t.group); err != nil {
			return err
		}
		members = nil
	}
	return nil
}

func (b *builder) call(ctx context.Context, result any, method string, args ...any) error {
	raw, err := b.caller.Call(ctx, method, args...)
	if err == nil && result != nil && len(raw) > 0 {
		err = json.Unmarshal(raw, result)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}
