package backup

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// run is one run of one browser, as seen through its latest connection.
type run struct {
	conn *browsers.Conn
	// collected says that the extension's own copies are in the record.
	collected bool
	// written is a digest of the latest copy, or empty. Service.saving guards it.
	written string
	state   browsers.Guarded[runState]
}

type runState struct {
	record recovery.Record
	// following says that the connection has been read, so the record can follow the mirror.
	following bool
	dirty     bool
	// replayed says that copies have gone into the record since it last saw the mirror.
	replayed bool
	// closed and undone are the addresses of the tabs that the person, and an undo, has
	// closed since the record was last brought up to date.
	closed, undone []string
	// toSetAside are the losses that are no longer on offer, and not on disk yet.
	toSetAside []layout.Layout
}

// next starts the record afresh, with all that it held as owed.
func (s *runState) next() {
	next, replaced := s.record.Next()
	next.Open.Name = s.record.Open.Name
	s.record = next
	s.setAside(replaced)
}

func (s *runState) setAside(loss layout.Layout) {
	if len(loss.Windows) > 0 {
		loss.Name = s.record.Open.Name
		s.toSetAside = append(s.toSetAside, loss)
	}
}

// forgotten is what a browser forgot when it brought tabs back by itself.
type forgotten struct {
	names map[model.WindowID]string
	used  map[model.TabID]float64
}

// update brings the record up to date with the mirror.
func (s *runState) update(m *model.Browser) (f forgotten) {
	s.record.Mark(s.closed, true)
	s.record.Mark(s.undone, false)
	if s.record.Notice(m) || s.replayed {
		f.names, f.used = recovery.Carry(s.record.Owed, m)
	}
	s.record.Open = snapshot(m)
	s.record.Trim()
	s.closed = nil
	s.undone = nil
	s.replayed = false
	s.dirty = false
	return f
}

// giveBack names the browser's windows and dates its tabs.
func (s *Service) giveBack(c *browsers.Conn, f forgotten) {
	for id, name := range f.names {
		_ = c.NameWindow(id, name) // Saving the notes reports its own failure.
	}
	if len(f.used) == 0 || !c.Can.Extras {
		return
	}
	ages := map[model.TabID]model.Extras{}
	for id, used := range f.used {
		ages[id] = model.Extras{Used: used}
	}
	if err := c.Request(s.registry.Context(), wire.ExtInherit, ages, nil); err != nil {
		s.registry.Log.Info("tabs did not get their ages back", "code", model.CodeOf(err))
	}
}

// offer tells the clients how much is missing.
func (r *run) offer(tx *browsers.Tx) {
	m := r.conn.Mirror(tx)
	if loss := r.state.In(tx).record.Loss(m); !reflect.DeepEqual(loss, m.Notes.Loss) {
		m.Notes.Loss = loss
		r.conn.Browser.PublishNotes(tx)
	}
}

func snapshot(m *model.Browser) layout.Layout {
	return snapshotOf(m, slices.Collect(m.Tabs()), time.Time{})
}

// snapshotOf returns tabs as a backup holds them: without the pages that ask the
// person something, and with no window that is only blank. Closing is as for layout.Snapshot.
func snapshotOf(m *model.Browser, tabs []*model.Tab, closing time.Time) layout.Layout {
	l := layout.Snapshot(m, tabs, closing)
	l.Name = m.Name
	l.Saved = time.Now()
	worth := make([]bool, len(l.Windows))
	for i, w := range l.Windows {
		worth[i] = slices.ContainsFunc(w.Tabs, func(t layout.Tab) bool { return extension.WorthReopening(t.URL) })
	}
	return l.Only(func(window, tab int) bool {
		return worth[window] && !strings.HasPrefix(l.Windows[window].Tabs[tab].URL, extension.AskPage)
	})
}
