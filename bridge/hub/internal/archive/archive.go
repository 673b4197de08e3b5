// Package archive keeps every tab that has closed, in a journal that outlives the hub.
package archive

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

const (
	// writeDelay makes one write of a burst of closes. The extension repeats any that a
	// killed hub had not written.
	writeDelay = 100 * time.Millisecond
	// configTime is how often the config is looked at while nothing closes.
	configTime = 2 * time.Second
	// maxWaiting bounds the tabs that wait for the disk, or for the config to be fixed.
	maxWaiting = 50_000

	problemTopic = "archive"
)

// Service is the archive.
type Service struct {
	registry *browsers.Registry
	config   *config.Source
	due      debounce.Debouncer
	waiting  browsers.Guarded[[]intent.ClosedTab]
	// told has the windows' names as each browser's extension knows them.
	told browsers.Guarded[map[string]map[model.WindowID]string]
	// disk guards the journal. It is taken before the hub's lock.
	disk    sync.Mutex
	journal journal
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, paths settings.Paths, config *config.Source) *Service {
	s := &Service{registry: registry, config: config, due: debounce.New(), journal: journal{path: paths.Archive()}}
	s.told = browsers.Guard(map[string]map[model.WindowID]string{})
	registry.Go(func() {
		for s.due.Wait(registry.Context().Done(), configTime, writeDelay) {
			_ = s.Flush() // It reports its own failure.
		}
		_ = s.Flush()
	})
	return s
}

// Observer collects the tabs that closed while no hub ran, or with no event.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{
		Greeted: s.collect,
		Missed: func(tx *browsers.Tx, c *browsers.Conn, t *model.Tab) {
			s.Add(tx, intent.Closing(c.Mirror(tx), t, time.Now()))
		},
		Synced: func(tx *browsers.Tx, c *browsers.Conn) {
			delete(*s.told.In(tx), c.Browser.ID)
			s.tellNames(tx, c.Browser)
		},
		NotesChanged: s.tellNames,
	}
}

// tellNames has the extension note windows' names with the tabs that close while no hub runs.
// By the time that they are collected, the window or its run may be gone.
func (s *Service) tellNames(tx *browsers.Tx, b *browsers.Browser) {
	if !b.Connected(tx) || !b.Conn(tx).Can.NoteClosed {
		return
	}
	names := b.Mirror(tx).Notes.WindowNames
	if told, ok := (*s.told.In(tx))[b.ID]; !ok || !maps.Equal(told, names) {
		(*s.told.In(tx))[b.ID] = maps.Clone(names)
		b.Conn(tx).Ask(wire.ExtNameWindows, names).Abandon()
	}
}

func (s *Service) collect(c *browsers.Conn) {
	var tabs []intent.ClosedTab
	ctx := s.registry.Context()
	if !c.Can.NoteClosed || c.Request(ctx, wire.ExtClosed, nil, &tabs) != nil || len(tabs) == 0 {
		return
	}
	s.registry.Do(func(tx *browsers.Tx) {
		for _, t := range tabs {
			t.Browser = c.Browser.ID
			if t.WindowName == "" && t.Run == c.Browser.Run {
				t.WindowName = c.Mirror(tx).Notes.WindowNames[t.Window]
			}
			s.Add(tx, t)
		}
	})
	if s.Flush() == nil {
		_ = c.Request(ctx, wire.ExtDropClosed, nil, nil) // Otherwise the next hub gets them again, which is harmless.
	}
}

// Add archives a tab as the page that it showed, unless that is incognito or not worth it.
func (s *Service) Add(tx *browsers.Tx, t intent.ClosedTab) {
	if t.Incognito || !extension.WorthReopening(t.URL) {
		return
	}
	waiting := s.waiting.In(tx)
	*waiting = append((*waiting)[max(0, len(*waiting)+1-maxWaiting):], Recorded(t))
	s.due.Trigger()
}

// Recorded returns a tab as the archive has it: unwrapped, and with no password.
func Recorded(t intent.ClosedTab) intent.ClosedTab {
	if t.Title == t.URL {
		t.Title = ""
	}
	t.URL = model.WithoutPassword(model.Unwrap(t.URL))
	t.Title = model.Redact(t.Title)
	return t
}

// Flush writes the tabs that are waiting, and removes those that have expired.
func (s *Service) Flush() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	var tabs []intent.ClosedTab
	s.registry.Do(func(tx *browsers.Tx) { tabs, *s.waiting.In(tx) = *s.waiting.In(tx), nil })
	err := s.write(tabs, config)
	s.registry.Do(func(tx *browsers.Tx) {
		if err != nil {
			*s.waiting.In(tx) = append(tabs, *s.waiting.In(tx)...)
			err = fmt.Errorf("closed tabs are not being archived: %w", err)
		}
		tx.Report(problemTopic, err)
	})
	return err
}

func (s *Service) write(tabs []intent.ClosedTab, config config.Config) error {
	kept := config.ArchiveTime()
	switch {
	case config.Unsure:
		return config.Mistake
	case kept == 0 && config.Mistake != nil:
		return nil
	case kept == 0:
		return s.journal.remove()
	}
	unrecorded := config.Unrecorded()
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(t intent.ClosedTab) bool { return unrecorded(new(t.Page())) })
	if err := s.journal.append(tabs); err != nil || config.Mistake != nil {
		return err
	}
	return s.journal.expire(time.Now().Add(-kept))
}

// Cursor says how far the archive has been read. The zero value is its start.
type Cursor struct {
	generation int
	offset     int64
}

// Read returns the tabs that were archived after a cursor, and moves that on. Whole says
// that the archive has been rewritten since, so that these are all that it has.
func (s *Service) Read(cursor *Cursor) (tabs []intent.ClosedTab, whole bool, err error) {
	unwritten := s.Flush() // What has been written can be read all the same.
	s.disk.Lock()
	defer s.disk.Unlock()
	if cursor.generation != s.journal.generation || cursor.offset > s.journal.size() {
		*cursor = Cursor{generation: s.journal.generation}
	}
	whole = cursor.offset == 0
	tabs, cursor.offset, err = s.journal.read(cursor.offset)
	return tabs, whole, cmp.Or(err, unwritten)
}

// Recent returns about the last thousand tabs, in the order in which they were archived.
func (s *Service) Recent() ([]intent.ClosedTab, error) {
	const tail = 400 << 10
	_ = s.Flush() // What has been written can be read all the same.
	s.disk.Lock()
	defer s.disk.Unlock()
	tabs, _, err := s.journal.read(max(0, s.journal.size()-tail))
	return tabs, err
}

// Purge removes pages.
func (s *Service) Purge(purge intent.Purge) error {
	s.disk.Lock()
	defer s.disk.Unlock()
	s.registry.Do(func(tx *browsers.Tx) {
		waiting := s.waiting.In(tx)
		*waiting = slices.DeleteFunc(*waiting, func(t intent.ClosedTab) bool { return purge(&t) })
	})
	return s.journal.purge(purge)
}
