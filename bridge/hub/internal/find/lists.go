package find

import (
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/archive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
)

// keepTime is how long the lists stay in memory after a search. A large archive takes more
// than all the rest of the hub.
const keepTime = 2 * time.Minute

// lists are the pages as they were last read.
type lists struct {
	// mu guards all but the archive. It is taken first, then archiveMu, and then any lock of
	// another part.
	mu sync.Mutex
	// open was read at the hub's count of changes seq. Its keys are worked out when first needed.
	open     *finder.List
	seq      int64
	openKeys map[string]bool
	// saved was made from layouts. Absent is the tabs of browsers that are not
	// connected. Stale says that both must be looked at again.
	saved, absent *finder.List
	layouts       library.Cache
	stale         bool
	// places has the latest results by their refs.
	places  map[string]*intent.ClosedTab
	release *time.Timer

	archiveMu   sync.Mutex
	archiveRead atomic.Bool
	closed      finder.List
	cursor      archive.Cursor
}

func (l *lists) releaseLater() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.release == nil {
		l.release = time.AfterFunc(keepTime, func() {
			l.clear()
			debug.FreeOSMemory()
		})
	}
	l.release.Reset(keepTime)
}

func (l *lists) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open, l.saved, l.absent = nil, nil, nil
	l.openKeys, l.places = nil, nil
	l.layouts = library.Cache{}
	l.archiveMu.Lock()
	defer l.archiveMu.Unlock()
	l.archiveRead.Store(false)
	l.closed = finder.List{}
	l.cursor = archive.Cursor{}
}

func (l *lists) remember(ref string, place *intent.ClosedTab) {
	const remembered = 5000
	if l.places == nil || len(l.places) == remembered {
		l.places = map[string]*intent.ClosedTab{}
	}
	l.places[ref] = place
}

func (l *lists) isOpen(key string) bool {
	if l.openKeys == nil && l.open != nil {
		l.openKeys = map[string]bool{}
		for i := range l.open.Entries() {
			l.openKeys[l.open.Entries()[i].Key()] = true
		}
	}
	return l.openKeys[key]
}

// readOpen reads the open tabs, unless nothing has changed. The caller holds mu.
func (s *Service) readOpen() {
	l := &s.lists
	if l.open != nil && l.seq == s.registry.Seq() {
		return
	}
	var entries []finder.Entry
	s.registry.Do(func(tx *browsers.Tx) {
		l.seq = s.registry.Seq()
		for _, c := range tx.Connected() {
			entries = append(entries, finder.OpenEntries(c.Mirror(tx))...)
		}
	})
	l.open, l.openKeys = &finder.List{}, nil
	l.open.Add(entries)
}

// readStored reads the layouts and the absent browsers' tabs, if they are stale. The caller holds mu.
func (s *Service) readStored() {
	l := &s.lists
	if !l.stale && l.saved != nil {
		return
	}
	l.stale = false
	l.absent = &finder.List{}
	l.absent.Add(entriesOf(s.backups.Absent(), ""))
	layouts, changed := l.layouts.Read(s.library)
	if l.saved != nil && !changed {
		return
	}
	var entries []finder.Entry
	for _, saved := range layouts {
		tabs := intent.ClosedTabs(saved.Layout)
		slices.Reverse(tabs)
		entries = append(entries, entriesOf(tabs, saved.Name)...)
	}
	l.saved = &finder.List{}
	l.saved.Add(entries)
}

// readArchive takes in what has been archived since it was last read. The caller holds archiveMu.
func (s *Service) readArchive() error {
	l := &s.lists
	tabs, whole, err := s.archive.Read(&l.cursor)
	if whole {
		l.closed = finder.List{}
	}
	l.closed.Add(entriesOf(tabs, ""))
	l.archiveRead.Store(true)
	return err
}

// warm reads the archive before a search needs it.
func (s *Service) warm() {
	s.lists.archiveMu.Lock()
	defer s.lists.archiveMu.Unlock()
	_ = s.readArchive() // The next search says what is wrong.
}

func entriesOf(tabs []intent.ClosedTab, folder string) []finder.Entry {
	entries := make([]finder.Entry, len(tabs))
	finder.Parallel(len(tabs), func(i int) { entries[i] = finder.NewEntry(&tabs[i], folder) })
	return entries
}
