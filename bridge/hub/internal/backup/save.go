package backup

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

const problemTopic = "backups"

// Save writes the records that have changed. It reports a failure as a problem of the hub.
func (s *Service) Save() { _ = s.save() }

func (s *Service) save() (failure error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	config, _ := s.config.Get() // Even with a mistake, it says whether backups are on.
	s.announce(config.Config)
	var due []*run
	s.registry.Do(func(tx *browsers.Tx) {
		for _, r := range *s.runs.In(tx) {
			state := r.state.In(tx)
			if !config.Backups {
				*state = runState{record: recovery.Record{First: true}, following: state.following, dirty: true}
				r.offer(tx)
			} else if state.dirty && state.following {
				due = append(due, r)
			}
		}
	})
	for _, r := range due {
		var f forgotten
		s.registry.Do(func(tx *browsers.Tx) {
			f = r.state.In(tx).update(r.conn.Mirror(tx))
			r.offer(tx)
		})
		s.giveBack(r.conn, f)
		failure = cmp.Or(s.write(r, r.conn.Browser.Run, config), failure)
	}
	return failure
}

// announce tells the extensions whether backups are on. The caller holds saving.
func (s *Service) announce(config settings.Config) {
	if setup, err := s.paths.ReadSetup(); err == nil {
		_ = extension.SetCopies(setup, config) // A connected extension is told below as well.
	}
	on := config.Backups
	if s.on == on {
		return
	}
	s.on = on
	s.registry.Do(func(tx *browsers.Tx) {
		for _, r := range *s.runs.In(tx) {
			if r.collected {
				r.conn.Ask(wire.ExtHandOver, wire.HandOver{On: on}).Abandon()
			}
		}
	})
}

// write stores the record as that of a run, and reports a failure. The caller holds saving.
func (s *Service) write(r *run, runID string, config config.Config) error {
	err := s.writeLosses(r, runID)
	if err == nil {
		err = s.writeRecord(r, runID, config)
	}
	s.registry.Do(func(tx *browsers.Tx) {
		if err != nil {
			r.state.In(tx).dirty = true
			err = fmt.Errorf("the backups are failing: %w", err)
		}
		tx.Report(problemTopic, err)
	})
	return err
}

// writeLosses stores the losses that are no longer on offer, and has the record name them.
func (s *Service) writeLosses(r *run, runID string) error {
	var losses []layout.Layout
	s.registry.Do(func(tx *browsers.Tx) { losses = r.state.In(tx).toSetAside })
	for _, loss := range losses {
		name, err := s.library.SetAside(r.conn.Browser.ID, runID, loss)
		if err != nil {
			return err
		}
		s.registry.Do(func(tx *browsers.Tx) {
			state := r.state.In(tx)
			state.toSetAside = state.toSetAside[1:]
			state.record.Notes = append(slices.Clip(state.record.Notes), library.OtherCandidate(name, loss))
		})
	}
	return nil
}

// writeRecord stores the record unless the last copy is the same, and thins the older ones.
func (s *Service) writeRecord(r *run, runID string, config config.Config) error {
	var record recovery.Record
	s.registry.Do(func(tx *browsers.Tx) { record = r.state.In(tx).record })
	digest := digestOf(runID, record)
	nothingYet := record.First && r.written == "" && len(record.Open.Windows)+len(record.Closed) == 0
	if digest == r.written || nothingYet {
		return nil
	}
	browser := r.conn.Browser.ID
	path, err := s.library.Backup(browser, runID, record)
	if err != nil {
		return err
	}
	r.written = digest
	if config.Mistake != nil {
		// The file may ask for more to be kept, so none of the earlier backups may go.
		s.writtenInDoubt[path] = true
		return s.library.Thin(browser, math.MaxInt64, s.writtenInDoubt)
	}
	clear(s.writtenInDoubt)
	return s.library.Thin(browser, int64(config.BackupMiB)<<20, nil)
}

func digestOf(runID string, record recovery.Record) string {
	record.Open.Saved = time.Time{}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode([]any{runID, record, record.Open}) // A hash takes every write.
	return string(sum.Sum(nil))
}
