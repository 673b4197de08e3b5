package hub

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// backupDelay gathers a burst of changes into one copy. The config is read as often.
const backupDelay = 2 * time.Second

// backups keeps each browser's recovery.Record, and saves it shortly after it changes.
type backups struct {
	hub     *Hub
	library library.Library
	wake    chan struct{}
	// runs holds each browser's latest run, by id. It is guarded by the hub's mu.
	runs map[string]*backedUp

	// saving keeps the files in order, and guards all below. It is taken before mu.
	saving sync.Mutex
	// on is the backups setting as the extensions were last told it.
	on bool
	// unthinned holds the files that were written while the config had a mistake.
	unthinned map[string]bool
}

// backedUp is one run of one browser. It is guarded by the hub's mu.
type backedUp struct {
	id, run string
	record  recovery.Record
	// browser is the connection that the record follows; nil until that has been read.
	browser *browser
	dirty   bool
	// arrived says that the record has not seen the mirror yet.
	arrived bool
	// collected says that the extension's own copies are in the record.
	collected bool
	// closed and undone are the addresses of the tabs that the person, and an undo,
	// has closed since the record was last brought up to date.
	closed, undone []string
	// replaced are the losses that have yet to be set aside.
	replaced []layout.Layout
	// written is a digest of the latest copy. It is guarded by saving.
	written [sha256.Size]byte
}

func (h *Hub) installBackups() {
	s := &backups{hub: h, library: library.New(h.Paths), wake: make(chan struct{}, 1), runs: map[string]*backedUp{}, unthinned: map[string]bool{}}
	h.backups = s
	handle(h, wire.OpFlush, func(r request, _ wire.None) (wire.Status, error) {
		h.gather(r, true)
		s.save()
		return h.status(r, wire.StatusRequest{})
	})
	handle(h, wire.OpDismiss, s.dismiss)
	h.hooks.synced = append(h.hooks.synced, s.follow)
	h.hooks.named = append(h.hooks.named, s.follow)
	h.hooks.before = append(h.hooks.before, s.observe)
	h.hooks.after = append(h.hooks.after, s.observeLastWindow)
	h.tasks.Go(s.run)
}

// follow has the record of a browser's run follow this connection. The caller holds mu.
func (s *backups) follow(b *browser) {
	if r := s.runs[b.mirror.ID]; r != nil && r.run == b.mirror.Run {
		r.browser = b
		s.touch(r)
	}
}

// runOf returns the run that follows a connection, or nil. The caller holds mu.
func (s *backups) runOf(b *browser) *backedUp {
	if r := s.runs[b.mirror.ID]; r != nil && r.browser == b {
		return r
	}
	return nil
}

func (s *backups) touch(r *backedUp) {
	r.dirty = true
	rouse(s.wake)
}

func (s *backups) run() {
	s.library.EmptyTrash()
	config := time.NewTicker(backupDelay)
	defer config.Stop()
	defer s.save()
	for ended := s.hub.ctx.Done(); s.hub.ctx.Err() == nil; {
		select {
		case <-ended:
		case <-config.C:
		case <-s.wake:
			select {
			case <-ended:
			case <-time.After(backupDelay):
			}
		}
		s.save()
	}
}

// save writes the records that have changed.
func (s *backups) save() {
	s.saving.Lock()
	defer s.saving.Unlock()
	h := s.hub
	// A mistake elsewhere in the config must not stop the backups, nor switch them on.
	config, mistake := h.Paths.ReadConfig()
	s.announce(config.Backups)
	var due []*backedUp
	h.locked(func() {
		for _, r := range s.runs {
			if !config.Backups {
				r.record = recovery.Record{First: true}
				r.closed, r.undone, r.replaced = nil, nil, nil
				r.offer()
			} else if r.dirty && r.browser != nil {
				due = append(due, r)
			}
		}
	})
	for _, r := range due {
		var came carried
		h.locked(func() { came = r.update() })
		came.giveTo(h)
		_ = s.write(r, config, mistake) // It reports its own failure.
	}
}

// announce tells the extensions when backups are switched on or off. The caller holds saving.
func (s *backups) announce(on bool) {
	if setup, err := s.hub.Paths.ReadSetup(); err == nil {
		_ = extension.SetBackups(setup, on) // A connected extension is told below as well.
	}
	if s.on == on {
		return
	}
	s.on = on
	s.hub.locked(func() {
		for _, r := range s.runs {
			if r.dirty = true; r.collected && r.browser != nil {
				r.browser.Ask(wire.ExtHandOver, wire.HandOver{On: on}).Abandon()
			}
		}
	})
}

// write stores a run's record unless the last copy is the same. The caller holds saving.
func (s *backups) write(r *backedUp, config settings.Config, mistake error) (err error) {
	h := s.hub
	defer h.locked(func() {
		if err != nil {
			r.dirty = true
			err = fmt.Errorf("the backups are failing: %w", err)
		}
		h.report("backups", err)
	})
	if err := s.setAside(r); err != nil {
		return err
	}
	var record recovery.Record
	h.locked(func() { record = r.record })
	digest := digestOf(r.run, record)
	if digest == r.written || record.First && r.written == [sha256.Size]byte{} && len(record.Open.Windows)+len(record.Closed) == 0 {
		return nil
	}
	path, err := s.library.Backup(r.id, r.run, record)
	if err != nil {
		return err
	}
	r.written = digest
	if mistake != nil {
		// How much to keep is not known, so none of the earlier backups may go.
		s.unthinned[path] = true
		return s.library.Thin(r.id, math.MaxInt64, s.unthinned)
	}
	clear(s.unthinned)
	return s.library.Thin(r.id, int64(config.BackupMiB)<<20, nil)
}

// setAside stores the losses that a run no longer offers, and has its record name
// them. The caller holds saving.
func (s *backups) setAside(r *backedUp) error {
	var losses []layout.Layout
	s.hub.locked(func() { losses = r.replaced })
	for _, l := range losses {
		name, err := s.library.SetAside(r.id, r.run, l)
		if err != nil {
			return err
		}
		s.hub.locked(func() {
			r.replaced = r.replaced[1:]
			r.record.Notes = append(slices.Clip(r.record.Notes), library.OtherCandidate(name, l))
		})
	}
	return nil
}

func digestOf(run string, record recovery.Record) [sha256.Size]byte {
	sum := sha256.New()
	record.Open.Saved = time.Time{}
	_ = json.NewEncoder(sum).Encode([]any{run, record, record.Open}) // A hash takes every write.
	return [sha256.Size]byte(sum.Sum(nil))
}
