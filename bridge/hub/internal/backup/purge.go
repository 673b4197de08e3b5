package backup

import (
	"context"
	"errors"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/archive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// Absent returns the tabs that the browsers which are not connected had when they were last
// seen. They go to the archive once a later run shows that they have closed.
func (s *Service) Absent() (tabs []intent.ClosedTab) {
	var ids []string
	s.registry.Do(func(tx *browsers.Tx) { ids = tx.Absent() })
	if len(ids) > 0 {
		s.Save()
	}
	for _, id := range ids {
		for _, t := range intent.ClosedTabs(s.lastSeen(id)) {
			t.Browser = id
			tabs = append(tabs, archive.Recorded(t))
		}
	}
	return tabs
}

// lastSeen returns the tabs of a browser that is not connected.
func (s *Service) lastSeen(id string) (l layout.Layout) {
	config, _ := s.config.Get() // Even with a mistake, it says whether backups are on.
	seen := false
	s.registry.Do(func(tx *browsers.Tx) { l, seen = (*s.left.In(tx))[id] })
	if seen && !config.Backups {
		return l
	}
	record, _, _ := s.library.LastRecord(id, nil)
	return record.Tabs()
}

// Purge removes pages from the records and from every backup. It returns the paths of the
// backups that cannot be read. What is open is backed up again.
func (s *Service) Purge(purge intent.Purge) (damaged []string, err error) {
	defer s.Save()
	s.saving.Lock()
	defer s.saving.Unlock()
	removed := false
	noting := intent.Purge(func(t *intent.ClosedTab) bool {
		remove := purge(t)
		removed = removed || remove
		return remove
	})
	damaged, err = s.library.PurgeBackups(noting)
	s.registry.Do(func(tx *browsers.Tx) {
		for id, l := range *s.left.In(tx) {
			(*s.left.In(tx))[id] = purge.Layout(l)
		}
		for _, r := range *s.runs.In(tx) {
			state := r.state.In(tx)
			record := state.record.Filter(noting.Layout)
			if !removed {
				continue
			}
			state.record = record
			for i, loss := range state.toSetAside {
				state.toSetAside[i] = purge.Layout(loss)
			}
			r.written = staleDigest
			// The mirror of a browser that has gone still has the pages.
			state.dirty = r.conn.Live(tx)
		}
	})
	return damaged, err
}

// staleDigest is no record's digest, so that the next one is written.
const staleDigest = "stale"

// DropCopies has each connected extension drop its copies of the tabs, and waits for that.
func (s *Service) DropCopies(ctx context.Context) (err error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	var conns []*browsers.Conn
	s.registry.Do(func(tx *browsers.Tx) { conns = tx.Connected() })
	for _, c := range conns {
		if c.Can.Extras {
			err = errors.Join(err, c.Request(ctx, wire.ExtHandOver, wire.HandOver{On: s.on}, nil))
		}
	}
	return err
}
