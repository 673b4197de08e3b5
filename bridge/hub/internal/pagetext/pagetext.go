// Package pagetext reads what each page says once it has loaded, when it changes and when the
// person leaves it, and keeps that for searching. It never wakes a tab.
package pagetext

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// configTime is how often the config is looked at while no page loads.
const configTime = 2 * time.Second

// Service keeps pages' text.
type Service struct {
	registry *browsers.Registry
	config   *config.Source
	due      debounce.Debouncer
	unsaved  debounce.Debouncer
	state    browsers.Guarded[state]
	files    files
	// pacer is guarded by files.mu.
	pacer pacer
}

type state struct {
	cache
	// tabs has what is known of the reading of each tab that has been asked for.
	tabs  map[tabKey]*reading
	queue []*reading
}

// tabKey is a tab of one run of a browser.
type tabKey struct {
	browser *browsers.Browser
	id      model.TabID
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, paths settings.Paths, config *config.Source) *Service {
	s := &Service{registry: registry, config: config, due: debounce.New(), unsaved: debounce.New()}
	s.files.folder = paths.InState("text")
	s.state = browsers.Guard(state{cache: newCache(), tabs: map[tabKey]*reading{}})
	s.load()
	registry.Go(s.dispatch)
	registry.Go(func() {
		for s.unsaved.Wait(registry.Context().Done(), configTime, saveDelay) {
			_ = s.maintain() // It reports its own failure.
		}
		_ = s.maintain()
	})
	return s
}

// Observer follows pages as they load, are left and close.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{Synced: s.synced, Left: s.left, Before: s.before, After: s.after}
}

func (s *Service) synced(tx *browsers.Tx, c *browsers.Conn) {
	state, m := s.state.In(tx), c.Mirror(tx)
	// A mirror is used only in a transaction.
	m.SearchText = func(t *model.Tab, phrase string) model.Answer { return s.Doc(tx, c.Browser, t).Search(phrase) }
	for _, key := range slices.Concat(slices.Collect(maps.Keys(state.open)), slices.Collect(maps.Keys(state.tabs))) {
		switch t := m.Tab(key.id); {
		case key.browser.ID != m.ID:
		case key.browser != c.Browser || t == nil:
			state.close(key)
			delete(state.tabs, key)
		case t.ID != key.id:
			state.rename(key, t.ID)
			s.unsettle(tx, c, t.ID)
			delete(state.tabs, key)
		}
	}
	// Between two connections, no page could say that it changed.
	missed := s.listen(tx, c)
	for t := range m.Tabs() {
		// One that was asleep all along has no reading.
		if missed && state.tabs[tabKey{c.Browser, t.ID}] != nil {
			s.unsettle(tx, c, t.ID)
		}
		if readable(c, t) && !t.Loading() && (missed || s.Doc(tx, c.Browser, t) == nil) {
			s.ask(tx, c, t, 0)
		}
	}
}

// left has the browser's pages found as closed ones, for it may not come back.
func (s *Service) left(tx *browsers.Tx, c *browsers.Conn) {
	state := s.state.In(tx)
	for key, e := range state.open {
		if key.browser == c.Browser {
			state.keepClosed(e)
		}
	}
}

// leaveDelay lets the browser show the next tab first.
const leaveDelay = 30 * time.Millisecond

func (s *Service) before(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	state, m := s.state.In(tx), c.Mirror(tx)
	switch e.Name {
	case model.TabRemoved:
		key := tabKey{c.Browser, e.TabID}
		if t, known := m.Tab(e.TabID), state.open[key]; t != nil && known != nil && known.page.Key() == t.Text().Key() {
			known.page = pageOf(m, t)
		}
		state.close(key)
		delete(state.tabs, key)
	case model.TabReplaced:
		state.rename(tabKey{c.Browser, e.OldID}, e.TabID)
		delete(state.tabs, tabKey{c.Browser, e.OldID})
	case model.TabActivated, model.WindowFocused:
		for _, w := range m.Windows {
			if e.Name == model.TabActivated && w.ID != e.WindowID || e.Name == model.WindowFocused && !w.Focused {
				continue
			}
			for _, t := range w.Tabs {
				if t.Shown() && t.ID != e.TabID && readable(c, t) {
					s.ask(tx, c, t, leaveDelay)
				}
			}
		}
	}
}

func (s *Service) after(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	if e.Name != model.TabUpdated || !c.Can.ReadText {
		return
	}
	t := c.Mirror(tx).Tab(e.TabID)
	if t == nil || !readable(c, t) {
		return
	}
	switch {
	case t.Loading():
		s.unsettle(tx, c, t.ID)
	case e.Change.Status != nil || e.Change.URL != nil:
		s.loaded(tx, s.ask(tx, c, t, 0))
	case e.Change.Frozen != nil && !s.Doc(tx, c.Browser, t).Whole():
		s.ask(tx, c, t, 0)
	}
}

// readable reports whether a tab has a page in memory that may be read, as far as the mirror says.
func readable(c *browsers.Conn, t *model.Tab) bool { return mayRead(c, t) && !t.Asleep() && !t.Frozen }

func mayRead(c *browsers.Conn, t *model.Tab) bool {
	return c.Can.ReadText && !t.Incognito && (model.Web(t.URL) || strings.HasPrefix(t.URL, "file:"))
}

func pageOf(m *model.Browser, t *model.Tab) query.Page {
	closed := intent.Closing(m, t, time.Now())
	closed.URL = model.WithoutPassword(model.Unwrap(t.Address()))
	return closed.Page()
}

// Doc returns the text of the page that a tab shows, or nil if that is not known.
func (s *Service) Doc(tx *browsers.Tx, b *browsers.Browser, t *model.Tab) *fulltext.Doc {
	switch e := s.entry(tx, b, t); {
	case e == nil:
		return nil
	case t.Redirected():
		// What a login page lacks, the page that the tab stands for may have.
		return e.doc.AsPart()
	default:
		return e.text()
	}
}

func (s *Service) entry(tx *browsers.Tx, b *browsers.Browser, t *model.Tab) *entry {
	state := s.state.In(tx)
	if t.Incognito || state.size == 0 {
		return nil
	}
	key := t.Text().Key()
	if e := state.open[tabKey{b, t.ID}]; e != nil && e.page.Key() == key {
		return e
	}
	// Two tabs at one address may say different things, so only one that cannot be read
	// goes by what the page said before it was closed.
	if t.Asleep() || t.Frozen || t.Text().Inner != t.Text().URL {
		return state.closed[pageKey{b.ID, key}]
	}
	return nil
}

// Docs returns the text of every page that is known in a browser, or with "" in any, by
// model.Text.Key. What a page says in an open tab comes before what it said when it closed.
func (s *Service) Docs(tx *browsers.Tx, browser string) map[string]*fulltext.Doc {
	state := s.state.In(tx)
	docs := latest(state.closed, browser)
	maps.Copy(docs, latest(state.open, browser))
	return docs
}

// ClosedDocs is Docs in which what a page said when it closed comes first.
func (s *Service) ClosedDocs(tx *browsers.Tx, browser string) map[string]*fulltext.Doc {
	state := s.state.In(tx)
	docs := latest(state.open, browser)
	maps.Copy(docs, latest(state.closed, browser))
	return docs
}

// latest returns the last reading of each page among some entries.
func latest[Key comparable](entries map[Key]*entry, browser string) map[string]*fulltext.Doc {
	last := make(map[string]*entry, len(entries))
	docs := make(map[string]*fulltext.Doc, len(entries))
	for _, e := range entries {
		key := e.page.Key()
		if (browser == "" || e.browser == browser) && (last[key] == nil || last[key].read.Before(e.read)) {
			last[key] = e
			docs[key] = e.text()
		}
	}
	return docs
}
