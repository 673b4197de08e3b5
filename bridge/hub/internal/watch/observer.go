package watch

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Observer feeds the watches, and has them follow browsers that come and go.
func (s *Service) Observer() browsers.Observer {
	// A removal is passed on while the mirror still knows whose tab or window it was.
	removal := func(e *browsers.Event) bool { return e.Name == model.TabRemoved || e.Name == model.WindowRemoved }
	offer := func(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
		for _, w := range *s.watches.In(tx) {
			w.offer(tx, c, EntryOf(e))
		}
	}
	return browsers.Observer{
		Before: func(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
			for _, w := range *s.watches.In(tx) {
				w.judgeBefore(tx, c, e)
			}
			if removal(e) {
				offer(tx, c, e)
			}
		},
		After: func(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
			if !removal(e) {
				offer(tx, c, e)
			}
		},
		Synced: func(tx *browsers.Tx, c *browsers.Conn) {
			for _, w := range *s.watches.In(tx) {
				if w.wants(tx, c) {
					w.resume(tx, c)
				}
			}
		},
		Left: func(tx *browsers.Tx, c *browsers.Conn) {
			for _, w := range *s.watches.In(tx) {
				if w.unsubscribe(tx, c) {
					w.reset(tx, c.Mirror(tx).Name+" has disconnected; the watch goes on when it is back")
				}
			}
		},
	}
}

// EntryOf returns one of the mirror's events as a watch holds it.
func EntryOf(e *browsers.Event) wire.Entry {
	return wire.Entry{Event: e.Name, Args: e.Args, Time: e.Time, Tab: e.TabID, Who: e.Who}
}
