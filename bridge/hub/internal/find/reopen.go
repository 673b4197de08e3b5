package find

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Reopen answers wire.OpReopen. It shows the first page, and opens those that are not open.
func (s *Service) Reopen(r rpc.Request, req wire.ReopenRequest) (intent.Outcome, error) {
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return intent.Outcome{}, err
	}
	var refs []finder.Ref
	for _, text := range req.Refs {
		ref, err := finder.ParseRef(text)
		if err != nil {
			return intent.Outcome{}, err
		}
		refs = append(refs, ref)
	}
	places := s.places(r, conns, refs)
	a := &act.Action{Kind: intent.Reopen, DryRun: req.DryRun}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) (parts []*act.Part, err error) {
		intents, err := intentsFor(tx, conns, refs, places)
		for _, c := range conns {
			if in := intents[c]; in != nil && err == nil {
				p := act.NewPart(tx, c)
				p.Draft, err = intent.Resolve(c.Mirror(tx), p.Base, *in, time.Now())
				parts = append(parts, p)
			}
		}
		a.Unrecorded = !slices.ContainsFunc(parts, func(p *act.Part) bool { return len(p.Open) > 0 })
		return parts, err
	}
	return s.actions.Perform(r, req.Browser, a)
}

// intentsFor returns what each browser has to do for some refs.
func intentsFor(
	tx *browsers.Tx, conns []*browsers.Conn, refs []finder.Ref, places map[string]intent.ClosedTab,
) (map[*browsers.Conn]*intent.Intent, error) {
	intents := map[*browsers.Conn]*intent.Intent{}
	open := openTabs(tx, conns)
	done := map[string]bool{}
	for i, ref := range refs {
		if done[ref.Digest] {
			continue
		}
		done[ref.Digest] = true
		if copies := open[ref.Digest]; len(copies) > 0 {
			shown := copies[max(0, slices.IndexFunc(copies, func(t openTab) bool { return t.id == ref.Tab }))]
			if intents[shown.conn] == nil {
				intents[shown.conn] = &intent.Intent{Kind: intent.Focus, Tabs: []model.TabID{shown.id}}
			}
			continue
		}
		place, known := places[ref.Digest]
		if !known {
			return nil, model.Errorf(model.TabNotFound, "nothing was opened, because %s is no longer there to find", ref)
		}
		c := conns[max(0, slices.IndexFunc(conns, func(c *browsers.Conn) bool { return c.Browser.ID == place.Browser }))]
		if c.Browser.ID != place.Browser {
			c = inUse(tx, conns)
		}
		if in := intents[c]; in == nil || in.Kind != intent.Reopen {
			intents[c] = &intent.Intent{Kind: intent.Reopen, Show: i == 0 || in != nil}
		}
		intents[c].Closed = append(intents[c].Closed, place)
	}
	return intents, nil
}

// inUse returns the browser whose tabs were used last.
func inUse(tx *browsers.Tx, conns []*browsers.Conn) *browsers.Conn {
	lastUse := func(c *browsers.Conn) (last float64) {
		for t := range c.Mirror(tx).Tabs() {
			last = max(last, t.LastAccessed)
		}
		return last
	}
	return slices.MaxFunc(conns, func(x, y *browsers.Conn) int { return cmp.Compare(lastUse(x), lastUse(y)) })
}

type openTab struct {
	conn *browsers.Conn
	id   model.TabID
}

// openTabs returns the open tabs by the finder.Digest of their pages.
func openTabs(tx *browsers.Tx, conns []*browsers.Conn) map[string][]openTab {
	tabs := map[string][]openTab{}
	for _, c := range conns {
		for t := range c.Mirror(tx).Tabs() {
			digest := finder.Digest(t.Text().Key())
			tabs[digest] = append(tabs[digest], openTab{c, t.ID})
		}
	}
	return tabs
}

// places returns, by digest, where the pages of those refs were that are not open.
func (s *Service) places(ctx context.Context, conns []*browsers.Conn, refs []finder.Ref) map[string]intent.ClosedTab {
	var open map[string][]openTab
	s.registry.Do(func(tx *browsers.Tx) { open = openTabs(tx, conns) })
	places := map[string]intent.ClosedTab{}
	missing := map[finder.Kind]map[string]bool{}
	l := &s.lists
	defer l.releaseLater()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, ref := range refs {
		switch place := l.places[ref.String()]; {
		case open[ref.Digest] != nil:
		case place != nil && place.URL != "":
			places[ref.Digest] = *place
		default:
			// A tab that was open when it was found may have closed since.
			kind := ref.Kind
			if kind == finder.Open {
				kind = finder.Closed
			}
			if missing[kind] == nil {
				missing[kind] = map[string]bool{}
			}
			missing[kind][ref.Digest] = true
		}
	}
	l.stale = true
	for kind, digests := range missing {
		for _, list := range s.listsOf(ctx, conns, kind) {
			for i := range list {
				if digest := finder.Digest(list[i].Key()); digests[digest] {
					places[digest] = *list[i].Place
				}
			}
		}
	}
	return places
}

// listsOf returns all the entries of a kind that is not Open, the oldest first. The caller holds mu.
func (s *Service) listsOf(ctx context.Context, conns []*browsers.Conn, kind finder.Kind) [][]finder.Entry {
	l := &s.lists
	s.readStored()
	switch kind {
	case finder.Saved:
		return [][]finder.Entry{l.saved.Entries()}
	case finder.Closed:
		l.archiveMu.Lock()
		defer l.archiveMu.Unlock()
		_ = s.readArchive() // A page that cannot be read is reported as not found.
		return [][]finder.Entry{slices.Clone(l.closed.Entries()), l.absent.Entries()}
	}
	x := &search{Service: s, ctx: ctx, conns: conns}
	return [][]finder.Entry{x.fetch(kind).Entries()}
}

// maxClosed is how many closed tabs the history lists. The finder has them all.
const maxClosed = 200

// History answers wire.OpHistory.
func (s *Service) History(r rpc.Request, target wire.Target) (intent.History, error) {
	list, err := s.actions.History(r, target)
	if err != nil {
		return list, err
	}
	conns, err := s.registry.Find(r, target.Browser)
	if err != nil {
		return list, err
	}
	tabs, _ := s.archive.Recent() // The steps stand without them, and `doctor` says what is wrong.
	slices.SortStableFunc(tabs, func(x, y intent.ClosedTab) int { return x.Time.Compare(y.Time) })
	type page struct{ browser, key string }
	listed := map[page]bool{}
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range conns {
			for t := range c.Mirror(tx).Tabs() {
				listed[page{c.Browser.ID, model.KeyOf(t.Page().URL)}] = true
			}
		}
	})
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	kept := keeps(config, time.Now())
	list.Closed = []intent.ClosedTab{}
	for _, t := range slices.Backward(tabs) {
		p := t.Page()
		wanted := slices.ContainsFunc(conns, func(c *browsers.Conn) bool { return c.Browser.ID == t.Browser })
		if wanted && len(list.Closed) < maxClosed && !listed[page{t.Browser, p.Key()}] && kept(&p) {
			listed[page{t.Browser, p.Key()}] = true
			list.Closed = append(list.Closed, t)
		}
	}
	return list, nil
}
