package agent

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/query"
)

// doc returns as much of a tab's text as the agent may read, or nil. Short of being allowed
// everything, that leaves out the frames of other origins.
func (a *Agent) doc(tx *browsers.Tx, c *browsers.Conn, t *model.Tab) *fulltext.Doc {
	if a.access(tx, c.Mirror(tx), subjectOf(t)) < readable {
		return nil
	}
	doc := a.service.texts.Doc(tx, c.Browser, t)
	if a.Level == wire.All {
		return doc
	}
	return doc.Own()
}

// searchText is the model.Browser.SearchText for the agent's queries. A page that it may not
// read is unknown to it, so that neither a match nor a miss says anything.
func (a *Agent) searchText(tx *browsers.Tx, c *browsers.Conn) func(*model.Tab, string) model.Answer {
	return func(t *model.Tab, phrase string) model.Answer { return a.doc(tx, c, t).Search(phrase) }
}

// Find answers an agent's wire.OpFind. Only one that is allowed everything finds more than the
// open tabs that it may list.
func (a *Agent) Find(r rpc.Request, req wire.FindRequest) (found wire.Found, err error) {
	b, target, err := a.enter(r)
	if err != nil {
		return found, err
	}
	s := a.service
	if a.Level == wire.All {
		req.Target = target
		return s.finder.Find(r, req)
	}
	q, err := query.Parse(req.Query)
	if err != nil {
		return found, err
	}
	c, err := a.connFor(r, b, q)
	if err != nil {
		return found, err
	}
	words, rest := q.Words()
	found.Results = []finder.Result{}
	s.registry.Do(func(tx *browsers.Tx) {
		m := a.listedTabs(tx, c)
		found.Unknown = len(q.Unsearched(m, time.Now()))
		var list finder.List
		list.Add(finder.OpenEntries(m))
		matches := rest.Matcher(m, time.Now())
		for e := range list.Rank(finder.Words{All: words}) {
			t := m.Tab(e.Tab)
			if !matches(t) {
				continue
			}
			if found.More = req.Limit > 0 && len(found.Results) == req.Limit; found.More {
				break
			}
			result := e.Result(finder.Open, time.Now())
			result.Snippet = a.doc(tx, c, t).Snippet(q.Phrases())
			found.Results = append(found.Results, result)
		}
	})
	return found, nil
}

// listedTabs returns the browser as if it had only the tabs that the agent may list.
func (a *Agent) listedTabs(tx *browsers.Tx, c *browsers.Conn) *model.Browser {
	m := c.Mirror(tx)
	visible := &model.Browser{ID: m.ID, SearchText: a.searchText(tx, c)}
	var windows []*model.Window
	for _, w := range m.Windows {
		unlisted := func(t *model.Tab) bool { return a.access(tx, m, subjectOf(t)) < listed }
		if tabs := slices.DeleteFunc(slices.Clone(w.Tabs), unlisted); len(tabs) > 0 {
			windows = append(windows, &model.Window{ID: w.ID, Type: w.Type, Tabs: tabs})
		}
	}
	visible.SetWindows(windows)
	if a.Level != wire.OwnTabs {
		visible.Groups, visible.Notes, visible.LastFocused = m.Groups, m.Notes, m.LastFocused
	}
	return visible
}
