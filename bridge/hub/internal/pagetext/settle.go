package pagetext

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Many pages fill themselves in after they have loaded. So for renderTime after that, a page's
// text counts as whole only once it has stayed as it is for quietTime.
const renderTime, quietTime = 10 * time.Second, 2 * time.Second

// rereadDelays are the pauses from a change to the next read. A page that goes on changing after
// these is read only when its text is needed.
var rereadDelays = []time.Duration{time.Second, 3 * time.Second, 10 * time.Second}

// rendering reports whether a page that has just loaded has yet to come to rest.
func (r *reading) rendering() bool {
	return time.Now().Before(r.settles) || time.Since(r.loaded) < renderTime && (r.pending() || r.changed && r.reread != nil)
}

// listen has a connection report the pages that change, and says whether it did not before.
func (s *Service) listen(tx *browsers.Tx, c *browsers.Conn) bool {
	const event = wire.ExtTextChanged
	if !c.Can.ReadText || c.Listens(tx, event) {
		return false
	}
	c.Listen(tx, wire.NativeWatch{Key: event, Event: event}, func(tx *browsers.Tx, e wire.NativeEvent) {
		var id model.TabID
		if len(e.Args) == 0 || wire.Unmarshal(e.Args[0], &id) != nil {
			return
		}
		s.unsettle(tx, c, id)
		if r := s.state.In(tx).tabs[tabKey{c.Browser, id}]; r != nil {
			r.changed = true
			s.readLater(r)
		}
	}).Abandon()
	return true
}

// loaded starts the settling of a page afresh.
func (s *Service) loaded(tx *browsers.Tx, r *reading) {
	r.loaded = time.Now()
	r.rereads = 0
	r.cancelReread()
	s.unsettle(tx, r.conn, r.tab)
	s.awaitQuiet(r)
}

// begin notes that a read begins, which takes in every change so far.
func (s *Service) begin(r *reading, at time.Time) {
	if r.changed && at.Sub(r.loaded) < renderTime {
		s.awaitQuiet(r)
	}
	r.began = at
	r.changed = false
	r.cancelReread()
}

// awaitQuiet has a page's text settle after quietTime, and no sooner.
func (s *Service) awaitQuiet(r *reading) {
	r.settles = time.Now().Add(quietTime)
	time.AfterFunc(quietTime, func() { s.registry.Do(func(tx *browsers.Tx) { s.settle(tx, r) }) })
}

// readLater plans another read, unless there is one or have been enough. Nobody waits for it until then.
func (s *Service) readLater(r *reading) {
	if r.reread != nil || r.rereads == len(rereadDelays) {
		return
	}
	r.reread = time.AfterFunc(rereadDelays[r.rereads], func() {
		s.registry.Do(func(tx *browsers.Tx) {
			r.cancelReread()
			tx.Notify()
			if t := r.conn.Mirror(tx).Tab(r.tab); t != nil && r.conn.Live(tx) && readable(r.conn, t) {
				s.ask(tx, r.conn, t, 0)
			}
		})
	})
	r.rereads++
}

func (r *reading) cancelReread() {
	if r.reread != nil {
		r.reread.Stop()
		r.reread = nil
	}
}

// settle counts a tab's text as whole, if its page is still there and has not changed since it was read.
func (s *Service) settle(tx *browsers.Tx, r *reading) {
	tx.Notify()
	state, key := s.state.In(tx), tabKey{r.conn.Browser, r.tab}
	t, e := r.conn.Mirror(tx).Tab(r.tab), state.open[key]
	if t == nil || e == nil || state.tabs[key] != r || !r.conn.Live(tx) || !readable(r.conn, t) || t.Loading() {
		return
	}
	if e.unsettled && !r.changed && !r.failed && !e.read.Before(r.began) && !time.Now().Before(r.settles) {
		e.unsettled = false
		s.unsaved.Trigger()
	}
}

// unsettle counts what is known of a tab's text as only a part, until it has been read again.
func (s *Service) unsettle(tx *browsers.Tx, c *browsers.Conn, id model.TabID) {
	if e := s.state.In(tx).open[tabKey{c.Browser, c.Mirror(tx).Follow(id)}]; e != nil && !e.unsettled {
		e.unsettled = true
		s.unsaved.Trigger()
	}
}

// awaitRendered gives those of some tabs that have just loaded time to fill themselves in.
func (s *Service) awaitRendered(ctx context.Context, timeout time.Duration, wanted func(*reading) bool) {
	var waiting []*reading
	s.registry.Do(func(tx *browsers.Tx) {
		for _, r := range s.state.In(tx).tabs {
			if r.rendering() && wanted(r) {
				waiting = append(waiting, r)
			}
		}
	})
	_ = s.registry.AwaitUntil(ctx, time.Now().Add(timeout), func(*browsers.Tx) bool { // What is late stays unsettled.
		return !slices.ContainsFunc(waiting, (*reading).rendering)
	})
}
