package pagetext

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// entry is one reading of a page.
type entry struct {
	// page has the Time at which it was read, or else closed.
	page    query.Page
	browser string
	doc     *fulltext.Doc
	read    time.Time
	// unsettled says that the page may have come to say more than doc.
	unsettled bool
	// holders counts the maps' keys that lead to it.
	holders int
}

// text returns the doc, as only a part unless it has settled.
func (e *entry) text() *fulltext.Doc {
	if e.unsettled {
		return e.doc.AsPart()
	}
	return e.doc
}

// pageKey is a page in one profile, which may be signed in where another is not.
type pageKey struct{ browser, page string }

func (e *entry) key() pageKey { return pageKey{e.browser, e.page.Key()} }

// cache is the text of open tabs, and of pages that were closed.
type cache struct {
	open   map[tabKey]*entry
	closed map[pageKey]*entry
	// all holds each entry once, and size is what they take.
	all  map[*entry]bool
	size int
	// purged is when pages were last forgotten. A read that began before may be of one.
	purged time.Time
}

func newCache() cache {
	return cache{open: map[tabKey]*entry{}, closed: map[pageKey]*entry{}, all: map[*entry]bool{}}
}

// set puts an entry, or with nil none, under a key of one of the cache's maps.
func set[Key comparable](c *cache, in map[Key]*entry, key Key, e *entry) {
	const overhead = 600
	old := in[key]
	delete(in, key)
	if e != nil {
		in[key] = e
		e.holders++
		if !c.all[e] {
			c.all[e] = true
			c.size += e.doc.Size() + overhead
		}
	}
	if old != nil {
		old.holders--
		if old.holders == 0 {
			delete(c.all, old)
			c.size -= old.doc.Size() + overhead
		}
	}
}

func (c *cache) keepOpen(key tabKey, e *entry) { set(c, c.open, key, e) }

func (c *cache) keepClosed(e *entry) { set(c, c.closed, e.key(), e) }

// close keeps the text of a tab that has closed under its page.
func (c *cache) close(key tabKey) {
	if e := c.open[key]; e != nil {
		c.keepClosed(e)
		c.keepOpen(key, nil)
	}
}

// rename follows a tab to its new id.
func (c *cache) rename(key tabKey, id model.TabID) {
	if e := c.open[key]; e != nil && key.id != id {
		c.keepOpen(tabKey{key.browser, id}, e)
		c.keepOpen(key, nil)
	}
}

// remove drops the entries that pass a test.
func (c *cache) remove(test func(*entry) bool) {
	for key, e := range c.open {
		if test(e) {
			set(c, c.open, key, nil)
		}
	}
	for key, e := range c.closed {
		if test(e) {
			set(c, c.closed, key, nil)
		}
	}
}

// inUse returns the entries that give the text of an open tab.
func (s *Service) inUse(tx *browsers.Tx) map[*entry]bool {
	used := map[*entry]bool{}
	for _, c := range tx.Connected() {
		for t := range c.Mirror(tx).Tabs() {
			used[s.entry(tx, c.Browser, t)] = true
		}
	}
	return used
}

// evict brings the cache below a size, with room to spare. Closed pages go first, the oldest first.
func (s *Service) evict(tx *browsers.Tx, limit int) {
	state := s.state.In(tx)
	if state.size <= limit {
		return
	}
	used := s.inUse(tx)
	oldestFirst := slices.SortedFunc(maps.Keys(state.all), func(x, y *entry) int { return cmp.Compare(x.page.Time, y.page.Time) })
	evicted := map[*entry]bool{}
	excess := state.size - limit*9/10
	for _, open := range []bool{false, true} {
		for _, e := range oldestFirst {
			if excess > 0 && used[e] == open {
				evicted[e] = true
				excess -= e.doc.Size()
			}
		}
	}
	state.remove(func(e *entry) bool { return evicted[e] })
}

// enforce drops the text that the config no longer allows.
func (s *Service) enforce(tx *browsers.Tx, config config.Config) {
	state := s.state.In(tx)
	if config.PageText == settings.TextOff {
		state.remove(func(*entry) bool { return true })
	}
	s.evict(tx, config.PageTextMiB<<20)
	if len(config.NeverRecord) == 0 || config.Unsure {
		return
	}
	unrecorded := config.Unrecorded()
	// Two tabs in different places may go by one entry.
	banned := map[*entry]bool{}
	s.locate(tx, func(e *entry) {
		if unrecorded(&e.page) {
			banned[e] = true
		}
	})
	state.remove(func(e *entry) bool { return banned[e] || unrecorded(&e.page) })
}

// locate gives the entry of each open tab the title and the place that the tab has now, which
// may have changed since it was read, and then visits it.
func (s *Service) locate(tx *browsers.Tx, visit func(*entry)) {
	for _, c := range tx.Connected() {
		m := c.Mirror(tx)
		for t := range m.Tabs() {
			e := s.entry(tx, c.Browser, t)
			if e == nil {
				continue
			}
			if title := t.Text().Title; title != e.page.Title {
				e.page.Text = model.NewText(title, e.page.URL)
			}
			e.page.Group = nil
			if g := m.Groups[t.GroupID]; g != nil {
				e.page.Group = new(g.Look)
			}
			e.page.Window = m.Notes.WindowNames[t.WindowID]
			e.page.Pinned = t.Pinned
			e.page.Unplaced = false
			visit(e)
		}
	}
}

// expire drops the text of the pages that closed before a time.
func (s *Service) expire(tx *browsers.Tx, before time.Time) {
	state := s.state.In(tx)
	var used map[*entry]bool
	// With no browser, nothing says which pages are open.
	if len(tx.Connected()) == 0 {
		return
	}
	for key, e := range state.closed {
		if e.page.Time >= before.UnixMilli() {
			continue
		}
		if used == nil {
			used = s.inUse(tx)
		}
		if used[e] {
			e.page.Time = time.Now().UnixMilli()
		} else {
			set(&state.cache, state.closed, key, nil)
		}
	}
}

// Purge drops the text of pages, from the disk too.
func (s *Service) Purge(purge intent.Purge) error {
	s.registry.Do(func(tx *browsers.Tx) {
		state := s.state.In(tx)
		s.locate(tx, func(*entry) {})
		state.remove(func(e *entry) bool {
			if !purge(closedTab(&e.page)) {
				return false
			}
			state.purged = time.Now()
			return true
		})
	})
	return s.maintain()
}

// closedTab returns a page as an intent.Purge takes it.
func closedTab(page *query.Page) *intent.ClosedTab {
	t := &intent.ClosedTab{
		URL: page.URL, Title: page.Title, Time: time.UnixMilli(page.Time),
		WindowName: page.Window, Pinned: page.Pinned, Unplaced: page.Unplaced,
	}
	if page.Group != nil {
		t.Group = &model.Group{Look: *page.Group}
	}
	return t
}
