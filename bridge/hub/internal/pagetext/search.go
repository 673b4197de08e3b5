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
	// unloadReads bounds the pages that are read for one close or sleep.
	unloadReads = 2 * readsAtOnce
)

// Refresh reads the pages that are shown, and those that are awake and unknown or changed.
func (s *Service) Refresh(ctx context.Context, conns []*browsers.Conn) {
	s.refresh(ctx, conns, searchWait, func(t *model.Tab, r *reading) bool {
		return !r.pending() && (t.Shown() || r.changed) && time.Since(r.began) > freshTime
	})
}

// RefreshAll reads every page that is awake, for a change that depends on what they say.
func (s *Service) RefreshAll(ctx context.Context, conns []*browsers.Conn) {
	s.awaitRendered(ctx, 2*quietTime, func(r *reading) bool { return slices.Contains(conns, r.conn) })
	s.refresh(ctx, conns, changeWait, func(*model.Tab, *reading) bool { return true })
}

func (s *Service) refresh(
	ctx context.Context, conns []*browsers.Conn, wait time.Duration, stale func(*model.Tab, *reading) bool,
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
				case r != nil && r.failed && !r.changed && !r.pending() && time.Since(r.began) < retryTime:
					continue
				case r == nil || stale(t, r) || !r.pending() && s.Doc(tx, c.Browser, t) == nil:
					r = s.ask(tx, c, t, 0)
				}
				waiting = append(waiting, r)
			}
		}
	})
	s.await(ctx, wait, waiting)
}

// AwaitReads is for tabs that are about to close or sleep. It reads the first few that have
// changed, and gives all their reads a moment to end.
func (s *Service) AwaitReads(ctx context.Context, c *browsers.Conn, ids []model.TabID) {
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		for _, id := range ids {
			r, t := s.state.In(tx).tabs[tabKey{c.Browser, id}], c.Mirror(tx).Tab(id)
			if r != nil && r.changed && t != nil && len(waiting) < unloadReads {
				s.ask(tx, c, t, 0)
			}
			if r.pending() {
				waiting = append(waiting, r)
			}
		}
	})
	s.await(ctx, unloadWait, waiting)
}

// Read reads some tabs once they have come to rest, and waits for that.
func (s *Service) Read(ctx context.Context, c *browsers.Conn, ids []model.TabID) {
	s.awaitRendered(ctx, renderTime, func(r *reading) bool { return r.conn == c && slices.Contains(ids, r.tab) })
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		for _, t := range c.Mirror(tx).Lookup(ids) {
			waiting = append(waiting, s.ask(tx, c, t, 0))
		}
	})
	s.await(ctx, changeWait, waiting)
}

// await waits for reads. What a late page said before counts as only a part of its text.
func (s *Service) await(ctx context.Context, timeout time.Duration, waiting []*reading) {
	if len(waiting) == 0 {
		return
	}
	s.due.Trigger()
	_ = s.registry.AwaitUntil(ctx, time.Now().Add(timeout), func(*browsers.Tx) bool {
		waiting = slices.DeleteFunc(waiting, func(r *reading) bool { return !r.pending() })
		return len(waiting) == 0
	})
	s.registry.Do(func(tx *browsers.Tx) {
		for _, r := range waiting {
			if r.pending() {
				s.unsettle(tx, r.conn, r.tab)
			}
		}
	})
}

// Loadable returns the test of whether loading a tab would make its text known, and lose nothing.
func (s *Service) Loadable() func(*browsers.Tx, *browsers.Conn, *model.Tab) bool {
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	unrecorded := config.Unrecorded()
	return func(tx *browsers.Tx, c *browsers.Conn, t *model.Tab) bool {
		if !reads(config) || !mayRead(c, t) || readable(c, t) || plan.InUse(t) {
			return false
		}
		if e := s.entry(tx, c.Browser, t); e != nil && !e.unsettled {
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
		docs := s.Docs(tx, "")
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
