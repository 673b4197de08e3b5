// Package find searches every page that the person has or had: open, saved, closed,
// bookmarked or visited. It also reopens what it finds, and forgets pages.
package find

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/archive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/backup"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/query"
)

// Service is the finder.
type Service struct {
	registry *browsers.Registry
	config   *config.Source
	library  library.Library
	paths    settings.Paths
	texts    *pagetext.Service
	archive  *archive.Service
	backups  *backup.Service
	actions  *act.Service
	lists    lists
}

// New returns the service.
func New(
	registry *browsers.Registry, paths settings.Paths, config *config.Source,
	texts *pagetext.Service, archive *archive.Service, backups *backup.Service, actions *act.Service,
) *Service {
	return &Service{
		registry: registry, paths: paths, config: config, library: library.New(paths),
		texts: texts, archive: archive, backups: backups, actions: actions,
	}
}

// search is one request that is being answered.
type search struct {
	*Service
	wire.Search
	ctx   context.Context
	conns []*browsers.Conn
	// browser is the id of the only browser to search, or "".
	browser string
	now     time.Time

	words finder.Words
	// rest is the query without the words.
	rest query.Query
	// docs and closedDocs are the pages' texts, if the query needs them.
	docs, closedDocs map[string]*fulltext.Doc
	// unsearched holds the keys of the pages that are not open and might match, if their text were known.
	unsearched map[string]bool
	// listed holds the keys of the results so far.
	listed map[string]bool
	found  wire.Found
	// fetched has what the browsers gave, for a second pass.
	fetched map[finder.Kind]*finder.List
}

// Find answers wire.OpFind. It needs no browser.
func (s *Service) Find(r rpc.Request, req wire.FindRequest) (wire.Found, error) {
	q, err := query.Parse(req.Query)
	if err != nil {
		return wire.Found{}, err
	}
	kinds, err := finder.ParseKinds(req.In)
	if err != nil {
		return wire.Found{}, err
	}
	x := &search{Service: s, Search: req.Search, ctx: r, now: time.Now(), listed: map[string]bool{}}
	x.unsearched = map[string]bool{}
	x.found.Results = []finder.Result{}
	x.words.All, x.rest = q.Words()
	if x.conns, err = s.connected(r, req.Browser); err != nil {
		return x.found, err
	}
	if req.Browser != "" {
		x.browser = x.conns[0].Browser.ID
	}
	if len(q.Phrases()) > 0 {
		if !req.Again {
			s.texts.Refresh(r, x.conns)
		}
		if slices.Contains(kinds, finder.Open) {
			x.found.Unsearched = s.texts.Unsearched(x.conns, q)
		}
		x.note(s.texts.Stopped())
		s.registry.Do(func(tx *browsers.Tx) {
			x.docs = s.texts.Docs(tx, x.browser)
			x.closedDocs = s.texts.ClosedDocs(tx, x.browser)
		})
	}
	x.collect(kinds)
	x.noteUnsearched()
	if len(x.found.Results) == 0 && len(x.words.All) > 0 {
		x.words.Loose = true
		x.collect(kinds)
		x.found.Loose = len(x.found.Results) > 0
	}
	s.lists.releaseLater()
	return x.found, r.Err()
}

// connected returns the browser that ref names or, with none, all that there are.
func (s *Service) connected(ctx context.Context, ref string) ([]*browsers.Conn, error) {
	conns, err := s.registry.Find(ctx, ref)
	if ref == "" {
		return conns, nil
	}
	return conns, err
}

// collect adds the results of each kind in turn, until there are enough.
func (x *search) collect(kinds []finder.Kind) {
	l := &x.lists
	l.mu.Lock()
	defer l.mu.Unlock()
	if !x.Again && !x.words.Loose || l.open == nil {
		x.readOpen()
		l.stale = true
	}
	for _, kind := range kinds {
		if x.found.More {
			break
		}
		switch kind {
		case finder.Open:
			for e, doc := range x.openMatches {
				if !x.add(finder.Open, e, doc) {
					break
				}
			}
		case finder.Saved:
			x.readStored()
			x.collectPages(kind, l.saved, nil)
		case finder.Closed:
			x.collectClosed(slices.Contains(kinds, finder.Open))
		default:
			x.collectFetched(kind)
		}
	}
	if x.Quick && !x.Again && slices.Contains(kinds, finder.Closed) {
		// Someone has begun to type, and will want the archive in a moment.
		go x.warm()
	}
}

// skips reports whether a quick search does without something slow, and if so notes that.
func (x *search) skips() bool {
	skip := x.Quick && (len(x.found.Results) > 0 || x.words.Loose)
	x.found.Incomplete = x.found.Incomplete || skip
	return skip
}

// openMatches yields the open tabs that match, the best first.
func (x *search) openMatches(yield func(*finder.Entry, *fulltext.Doc) bool) {
	type tab struct {
		browser string
		id      model.TabID
	}
	matching := map[tab]*fulltext.Doc{}
	if !x.rest.Empty() {
		x.registry.Do(func(tx *browsers.Tx) {
			for _, c := range x.conns {
				for _, t := range x.rest.Select(c.Mirror(tx), x.now) {
					matching[tab{c.Browser.ID, t.ID}] = x.texts.Doc(tx, c.Browser, t)
				}
			}
		})
	}
	for e := range x.lists.open.Rank(x.words) {
		doc, matches := matching[tab{e.Place.Browser, e.Tab}]
		if (matches || x.rest.Empty()) && x.covers(e) && !yield(e, doc) {
			return
		}
	}
}

// collectClosed leaves out the pages that match as open tabs, whether or not those are listed.
func (x *search) collectClosed(openListed bool) {
	l := &x.lists
	open := map[string]bool{}
	if !openListed {
		for e := range x.openMatches {
			open[e.Key()] = true
		}
	}
	x.readStored()
	config, _ := x.config.Get() // Even with a mistake, it says what is certain.
	kept := keeps(config, x.now)
	keep := func(e *finder.Entry) bool { return !open[e.Key()] && kept(&e.Page) }
	x.collectPages(finder.Closed, l.absent, keep)
	if x.found.More || !l.archiveRead.Load() && x.skips() {
		return
	}
	l.archiveMu.Lock()
	defer l.archiveMu.Unlock()
	if !x.Again || !l.archiveRead.Load() {
		x.note(x.readArchive())
	}
	x.collectPages(finder.Closed, &l.closed, keep)
}

// keeps returns the test of whether the config lets a closed page be found.
func keeps(config config.Config, now time.Time) func(*query.Page) bool {
	unrecorded := config.Unrecorded()
	oldest := now.Add(-config.ArchiveTime()).UnixMilli()
	return func(page *query.Page) bool {
		return config.ArchiveTime() > 0 && page.Time >= oldest && !unrecorded(page)
	}
}

func (x *search) collectFetched(kind finder.Kind) {
	if x.fetched[kind] == nil {
		if x.skips() {
			return
		}
		// The browser may be slow, and the next key must not wait for it.
		x.lists.mu.Unlock()
		list := x.fetch(kind)
		x.lists.mu.Lock()
		if x.fetched == nil {
			x.fetched = map[finder.Kind]*finder.List{}
		}
		x.fetched[kind] = list
	}
	x.collectPages(kind, x.fetched[kind], nil)
}

// collectPages adds those of a list that match, and pass keep unless that is nil.
func (x *search) collectPages(kind finder.Kind, list *finder.List, keep func(*finder.Entry) bool) {
	if list == nil {
		return
	}
	docs := x.docs
	if kind == finder.Closed {
		docs = x.closedDocs
	}
	judge := x.rest.PageJudge(x.now, docs)
	wanted := func(e *finder.Entry) bool { return x.covers(e) && (keep == nil || keep(e)) }
	for e := range list.Rank(x.words) {
		switch judge(&e.Page) {
		case query.Match:
			if wanted(e) && !x.add(kind, e, docs[e.Key()]) {
				return
			}
		case query.Unsearched:
			if len(x.unsearched) < maxUnsearched && wanted(e) && !x.lists.isOpen(e.Key()) {
				x.unsearched[e.Key()] = true
			}
		case query.Mismatch:
		}
	}
}

// maxUnsearched is where counting stops, so that a large archive does not slow each key.
const maxUnsearched = 1000

func (x *search) noteUnsearched() {
	n := len(x.unsearched)
	if n == 0 {
		return
	}
	pages := model.Count(n, "page") + " that are"
	switch n {
	case 1:
		pages = "1 page that is"
	case maxUnsearched:
		pages = "at least " + pages
	}
	x.found.Notes = append(x.found.Notes, "The text of "+pages+" not open is not known, and could not be searched")
}

// covers reports whether a page is of a browser that is being searched.
func (x *search) covers(e *finder.Entry) bool {
	return x.browser == "" || e.Place.Browser == "" || e.Place.Browser == x.browser
}

// add lists a page unless it is listed already, and reports whether more are wanted.
func (x *search) add(kind finder.Kind, e *finder.Entry, doc *fulltext.Doc) bool {
	if x.listed[e.Key()] {
		return true
	}
	if x.Limit > 0 && len(x.found.Results) == x.Limit {
		x.found.More = true
		return false
	}
	x.listed[e.Key()] = true
	result := e.Result(kind, x.now)
	result.Snippet = doc.Snippet(x.rest.Phrases())
	x.found.Results = append(x.found.Results, result)
	x.lists.remember(result.Ref, e.Place)
	return true
}

func (x *search) note(err error) {
	if err != nil && !slices.Contains(x.found.Notes, model.Clean(err.Error())) {
		x.found.Notes = append(x.found.Notes, model.Clean(err.Error()))
	}
}
