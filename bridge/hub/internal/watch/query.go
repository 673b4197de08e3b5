package watch

import (
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

// parseQuery reads a watch's query. A client behind a filter may have none, since what
// matches would tell it of what it may not read.
func parseQuery(spec wire.WatchSpec, filter Filter) (q query.Query, err error) {
	switch {
	case spec.Query == "":
		return q, nil
	case spec.Source != wire.SourceEvents:
		return q, model.Errorf(model.Usage, "a query goes only with chrome.* events")
	case filter != nil:
		return q, model.Errorf(model.NotOwned, "this agent may not watch by a query")
	}
	return query.Parse(spec.Query)
}

// matches reports whether a tab is open, and matches the watch's query now.
func (w *watch) matches(m *model.Browser, id model.TabID) bool {
	t := m.Tab(id)
	return t != nil && w.query.Matcher(m, time.Now())(t)
}

// judgeBefore notes whether an event's tab matches until that event, so that the watch
// also gets the event by which it stops matching.
func (w *watch) judgeBefore(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	w.state.In(tx).matchedBefore = !w.query.Empty() && w.matches(c.Mirror(tx), e.TabID)
}

// selects reports whether an entry passes the watch's query.
func (w *watch) selects(tx *browsers.Tx, c *browsers.Conn, e wire.Entry) bool {
	if w.query.Empty() || e.Tab != 0 && w.state.In(tx).matchedBefore {
		return true
	}
	return w.matches(c.Mirror(tx), model.Event{Name: e.Event, Args: e.Args}.NamedTab())
}
