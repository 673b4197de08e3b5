package find

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
)

const (
	// loadsAtOnce keeps the browser usable, and its memory low.
	loadsAtOnce = 4
	loadTime    = 20 * time.Second
)

// Index answers wire.OpIndex. It loads the tabs whose text is not known, a few at a time,
// and puts those that were asleep back to sleep.
func (s *Service) Index(r rpc.Request, req wire.TabsRequest) (intent.Outcome, error) {
	q, err := query.Parse(req.Query)
	if err != nil {
		return intent.Outcome{}, err
	}
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return intent.Outcome{}, err
	}
	outcome := intent.NewOutcome("No sleeping tab has text that loading it would make known")
	work := map[*browsers.Conn][]model.TabID{}
	loadable := s.texts.Loadable()
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range conns {
			judge := q.Judge(c.Mirror(tx), time.Now())
			for t := range c.Mirror(tx).Tabs() {
				if judge(t) != query.Mismatch && loadable(tx, c, t) {
					work[c] = append(work[c], t.ID)
					outcome.Tabs = append(outcome.Tabs, t.ID)
				}
			}
		}
	})
	total := len(outcome.Tabs)
	if total == 0 {
		return outcome, nil
	}
	outcome.Changed = true
	done, read := 0, total
	for _, c := range conns {
		for batch := range slices.Chunk(work[c], loadsAtOnce) {
			if req.DryRun || err != nil {
				break
			}
			r.Progress(intent.Progress{Done: done, Total: total, Text: "loading pages to read them"})
			var unknown int
			unknown, err = s.load(r, c, batch)
			done += len(batch)
			read -= unknown
		}
	}
	if err != nil {
		read -= total - done
	} else if read < total {
		outcome.Notes = []string{model.Count(total-read, "tab") + " gave no text, as happens with a PDF or a login"}
	}
	outcome.Label = "Read the text of " + model.Count(read, "tab")
	return outcome, err
}

// load loads and reads some tabs, and returns how many are still unknown.
func (s *Service) load(r rpc.Request, c *browsers.Conn, ids []model.TabID) (unknown int, err error) {
	var asleep []model.TabID
	pages := map[model.TabID]model.Extras{}
	loadable := s.texts.Loadable()
	s.registry.Do(func(tx *browsers.Tx) {
		for _, t := range c.Mirror(tx).Lookup(ids) {
			if !loadable(tx, c, t) {
				continue
			}
			pages[t.ID] = model.Extras{Restored: new(t.Page())}
			if t.Asleep() {
				asleep = append(asleep, t.ID)
			}
		}
	})
	ids = slices.Sorted(maps.Keys(pages))
	// A tab that lands on a login page must still count as the page that it had.
	if err := c.Request(r, wire.ExtInherit, pages, nil); err != nil {
		return len(ids), err
	}
	err = s.change(r, c, intent.Reload, ids)
	loaded := func(m *model.Browser) bool {
		return !slices.ContainsFunc(m.Lookup(ids), func(t *model.Tab) bool { return t.Loading() || t.Asleep() })
	}
	if err == nil {
		_ = c.AwaitWithin(r, loadTime, loaded) // A slow page gives what it has by then.
		s.texts.Read(r, c, ids)
	}
	err = errors.Join(err, s.change(rpc.Internal(s.registry.Context()), c, intent.Sleep, asleep), r.Err())
	s.registry.Do(func(tx *browsers.Tx) {
		for _, t := range c.Mirror(tx).Lookup(ids) {
			if t.Redirected() || s.texts.Doc(tx, c.Browser, t) == nil {
				unknown++
			}
		}
	})
	return unknown, err
}

// change reloads tabs or puts them to sleep, as no step to undo. It leaves out those that have
// closed, or that the person has begun to use.
func (s *Service) change(r rpc.Request, c *browsers.Conn, kind intent.Kind, ids []model.TabID) error {
	a := &act.Action{Kind: kind, Unrecorded: true}
	a.Draft = func(tx *browsers.Tx, _ []*browsers.Conn) (parts []*act.Part, err error) {
		m := c.Mirror(tx)
		tabs := slices.DeleteFunc(m.Lookup(ids), func(t *model.Tab) bool { return plan.InUse(t) || t.Shown() && !t.Asleep() })
		if len(tabs) == 0 {
			return nil, nil
		}
		p := act.NewPart(tx, c)
		p.Draft, err = intent.Resolve(m, p.Base, intent.Intent{Kind: kind, Tabs: model.IDs(tabs)}, time.Now())
		return []*act.Part{p}, err
	}
	_, err := s.actions.Perform(r, c.Browser.ID, a)
	return err
}
