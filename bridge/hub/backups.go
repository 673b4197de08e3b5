package hub

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// backupDelay gathers a burst of changes into one copy.
const backupDelay = 2 * time.Second

// backups saves each browser's layout shortly after it changes.
type backups struct {
	hub *Hub
	// dirty holds the browsers that have changed. It is guarded by the hub's mu.
	dirty map[*browser]bool
	wake  chan struct{}
	// written holds a digest of each browser's latest copy, by id.
	written map[string][sha256.Size]byte
}

func (h *Hub) installBackups() {
	s := &backups{hub: h, dirty: map[*browser]bool{}, wake: make(chan struct{}, 1), written: map[string][sha256.Size]byte{}}
	h.hooks.synced = append(h.hooks.synced, s.touch)
	h.hooks.named = append(h.hooks.named, s.touch)
	h.hooks.after = append(h.hooks.after, s.observe)
	h.tasks.Go(s.run)
}

// observe passes over what changes all day and is not worth a copy: titles that
// count unread mail, and which tab is in front.
func (s *backups) observe(b *browser, e model.Event) {
	if s.dirty[b] {
		return
	}
	switch e.Name {
	case model.TabActivated, model.TabHighlighted, model.WindowFocused, model.TabReplaced:
		return
	case model.TabUpdated:
		var change model.Change
		_ = e.Decode(new(model.TabID), &change) // Apply has dealt with one that cannot be read.
		if change.URL == nil && change.Status == nil && change.Pinned == nil && change.GroupID == nil {
			return
		}
	}
	s.touch(b)
}

func (s *backups) touch(b *browser) {
	s.dirty[b] = true
	rouse(s.wake)
}

func (s *backups) run() {
	for ended := s.hub.ctx.Done(); s.hub.ctx.Err() == nil; s.save() {
		select {
		case <-ended:
		case <-s.wake:
			select {
			case <-ended:
			case <-time.After(backupDelay):
			}
		}
	}
}

func (s *backups) save() {
	h := s.hub
	var due []*browser
	h.locked(func() { due = slices.Collect(maps.Keys(s.dirty)); clear(s.dirty) })
	if len(due) == 0 {
		return
	}
	// A mistake elsewhere in the config must not lapse the backups, nor switch them on.
	config, _ := h.Paths.ReadConfig()
	if !config.Backups {
		return
	}
	for _, b := range due {
		var l layout.Layout
		var id string
		worth := false
		b.View(func(m *model.Browser) {
			tabs := slices.Collect(m.Tabs())
			worth = slices.ContainsFunc(tabs, func(t *model.Tab) bool { return layout.Savable(t) && worthReopening(t.Address()) })
			l, id = layout.Capture(m, tabs), m.ID
			l.Name = m.Name
		})
		sum := sha256.New()
		fmt.Fprint(sum, b.about.Run)
		_ = layout.Encode(sum, l) // A hash takes every write.
		if digest := [sha256.Size]byte(sum.Sum(nil)); worth && digest != s.written[id] {
			l.Saved = time.Now()
			err := library.New(h.Paths).Backup(id, b.about.Run, l, int64(max(config.BackupMiB, 1))<<20)
			if err == nil {
				s.written[id] = digest
			} else {
				err = fmt.Errorf("the backups are failing: %w", err)
			}
			h.locked(func() { h.report("backups", err) })
		}
	}
}
