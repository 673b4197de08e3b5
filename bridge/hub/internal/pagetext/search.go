package pagetext

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

const (
	// freshTime is how long a reading stands for a page that may have changed.
	freshTime = time.Second
	// retryTime is how long a search leaves alone a page that gave no text.
	retryTime = 30 * time.Second
	// How long a search, a change, and a tab that is about to go wait for pages to be read.
	searchWait, changeWait, unloadWait = 2 * time.Second, 20 * time.Second, 300 * time.Millisecond
)

// Refresh reads the pages that are shown, and those that are awake and unknown.
func (s *Service) Refresh(ctx context.Context, conns []*browsers.Conn) {
	s.refresh(ctx, conns, searchWait, func(t *model.Tab, since time.Duration) bool { return t.Shown() && since > freshTime })
}

// RefreshAll reads every page that is awake, for a change that depends on what they say.
func (s *Service) RefreshAll(ctx context.Context, conns []*browsers.Conn) {
	s.refresh(ctx, conns, changeWait, func(*model.Tab, time.Duration) bool { return true })
}

func (s *Service) refresh(
	ctx context.Context, conns []*browsers.Conn, wait time.Duration, stale func(*model.Tab, time.Duration) bool,
) {
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		s.enforce(tx, config)
		for _, c := range conns {
			for t := range c.Mirror(tx).Tabs() {
				if !readable(c, t) || !reads(config) {
					continue
				}
				r := s.state.In(tx).tabs[tabKey{c.Browser, t.ID}]
				switch {
				case r.pending():
				case r != nil && r.failed && time.Since(r.began) < retryTime:
					continue
				case r == nil || stale(t, time.Since(r.began)) || s.Doc(tx, c.Browser, t) == nil:
					r = s.ask(tx, c, t, 0)
				}
				waiting = append(waiting, r)
			}
		}
	})
	s.await(ctx, wait, waiting)
}

// AwaitReads gives the reads of some tabs that are under way a moment to end.
func (s *Service) AwaitReads(ctx context.Context, c *browsers.Conn, ids []model.TabID) {
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		for _, id := range ids {
			if r := s.state.In(tx).tabs[tabKey{c.Browser, id}]; r.pending() {
				waiting = append(waiting, r)
			}
		}
	})
	s.await(ctx, unloadWait, waiting)
}

// Read reads some tabs now, and waits for that.
func (s *Service) Read(ctx context.Context, c *browsers.Conn, ids []model.TabID) {
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		for _, t := range c.Mirror(tx).Lookup(ids) {
			waiting = append(waiting, s.ask(tx, c, t, 0))
		}
	})
	s.await(ctx, changeWait, waiting)
}

// await waits for reads. What is late is searched as it was known before.
func (s *Service) await(ctx context.Context, timeout time.Duration, waiting []*reading) {
	if len(waiting) == 0 {
		return
	}
	s.due.Trigger()
	_ = s.registry.AwaitUntil(ctx, time.Now().Add(timeout), func(*browsers.Tx) bool {
		waiting = slices.DeleteFunc(waiting, func(r *reading) bool { return !r.pending() })
		return len(waiting) == 0
	})
}

// Loadable returns the test of whether loading a tab would make its text known, and lose nothing.
func (s *Service) Loadable() func(*browsers.Tx, *browsers.Conn, *model.Tab) bool {
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	unrecorded := config.Unrecorded()
	return func(tx *browsers.Tx, c *browsers.Conn, t *model.Tab) bool {
		if !reads(config) || !mayRead(c, t) || readable(c, t) || plan.InUse(t) || s.Doc(tx, c.Browser, t) != nil {
			return false
		}
		return len(config.NeverRecord) == 0 || !unrecorded(new(pageOf(c.Mirror(tx), t)))
	}
}

// Unsearched counts the tabs that a query cannot judge.
func (s *Service) Unsearched(conns []*browsers.Conn, q query.Query) (n wire.Unsearched) {
	loadable := s.Loadable()
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range conns {
			judge := q.Judge(c.Mirror(tx), time.Now())
			for t := range c.Mirror(tx).Tabs() {
				if s.Doc(tx, c.Browser, t).Whole() || judge(t) != query.Unsearched {
					continue
				}
				n.Unknown++
				if loadable(tx, c, t) {
					n.Loadable++
				}
			}
		}
	})
	return n
}

// Search answers wire.OpSearchText.
func (s *Service) Search(r rpc.Request, req wire.SearchRequest) (hits query.Hits, err error) {
	var conns []*browsers.Conn
	if req.Pages == nil {
		if conns, err = s.registry.Find(r, req.Browser); err != nil {
			return hits, err
		}
	}
	if !req.Again {
		s.Refresh(r, conns)
	}
	hits = query.Hits{Phrases: req.Phrases, Tabs: map[string]map[model.TabID]query.Hit{}}
	add := func(browser string, id model.TabID, key string, doc *fulltext.Doc) {
		if doc == nil {
			return
		}
		hit := query.Hit{Key: key, Snippet: doc.Snippet(req.Phrases)}
		for _, phrase := range req.Phrases {
			hit.Answers = append(hit.Answers, doc.Search(phrase))
		}
		if hits.Tabs[browser] == nil {
			hits.Tabs[browser] = map[model.TabID]query.Hit{}
		}
		hits.Tabs[browser][id] = hit
	}
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range conns {
			for t := range c.Mirror(tx).Tabs() {
				add(c.Browser.ID, t.ID, t.Text().Key(), s.Doc(tx, c.Browser, t))
			}
		}
		docs := s.Docs(tx)
		for id, address := range req.Pages {
			add("", id, model.KeyOf(address), docs[model.KeyOf(address)])
		}
	})
	return hits, nil
}

// Known answers wire.OpKnownText.
func (s *Service) Known(r rpc.Request, req wire.PageRequest) (known wire.KnownText, err error) {
	c, id, err := s.registry.FindTab(r, req.Browser, req.Tab)
	if err != nil {
		return known, err
	}
	err = s.registry.Try(func(tx *browsers.Tx) error {
		t := c.Mirror(tx).Tab(id)
		if t == nil {
			return model.NoTab(id)
		}
		e := s.entry(tx, c.Browser, t)
		if e == nil {
			return model.Unreadable(intent.Name([]*model.Tab{t}), "its text is not known")
		}
		known = wire.KnownText{Source: e.doc.Source(), Read: e.read}
		return nil
	})
	return known, err
}
