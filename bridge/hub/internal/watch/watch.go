package watch

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watchbuf"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/query"
)

// watch is one client's buffer of events.
type watch struct {
	wire.WatchSpec
	wire.WatchInfo
	service *Service
	client  *rpc.Client
	filter  Filter
	query   query.Query
	state   browsers.Guarded[watchState]
}

type watchState struct {
	session       string
	buffer        *watchbuf.Ring
	subscriptions map[*browsers.Conn]*subscription
	// matchedBefore says that the tab of the mirror's latest event matched the query until then.
	matchedBefore bool
}

func newWatch(s *Service, client *rpc.Client, req wire.WatchRequest, filter Filter) *watch {
	buffer := watchbuf.New(req.Buffer)
	return &watch{
		WatchSpec: req.WatchSpec,
		WatchInfo: wire.WatchInfo{ID: buffer.ID(), Cursor: buffer.Start()},
		service:   s,
		client:    client,
		filter:    filter,
		state:     browsers.Guard(watchState{session: req.Session, buffer: buffer, subscriptions: map[*browsers.Conn]*subscription{}}),
	}
}

// offer adds one of the mirror's events if the watch is for it.
func (w *watch) offer(tx *browsers.Tx, c *browsers.Conn, e wire.Entry) {
	if sub := w.state.In(tx).subscriptions[c]; sub != nil && slices.Contains(sub.mirrorEvents, e.Event) {
		w.add(tx, c, e)
	}
}

// add adds an entry, if the watch may see it.
func (w *watch) add(tx *browsers.Tx, c *browsers.Conn, e wire.Entry) {
	e.Browser = c.Mirror(tx).Name
	if w.selects(tx, c, e) && (w.filter == nil || w.filter(tx, c, &e)) {
		w.state.In(tx).buffer.Add(e)
		tx.Notify()
	}
}

func (w *watch) read(tx *browsers.Tx, options wire.ReadOptions) (wire.Batch, error) {
	state := w.state.In(tx)
	batch, err := state.buffer.Read(options)
	for _, sub := range state.subscriptions {
		if sub.listening {
			batch.Browsers++
		}
	}
	return batch, err
}

// reset tells the reader that an unknown number of events may have been missed.
func (w *watch) reset(tx *browsers.Tx, reason string) {
	w.state.In(tx).buffer.Reset(reason)
	tx.Notify()
}

// end stops the watch listening. Its client can still read what it holds, and the reason.
func (w *watch) end(tx *browsers.Tx, reason string) {
	state := w.state.In(tx)
	state.buffer.Close(reason)
	for c := range state.subscriptions {
		w.unsubscribe(tx, c)
	}
	tx.Notify()
}
