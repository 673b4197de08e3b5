package pagetext

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/query"
)

// saveDelay makes one pass over the files of a burst of reads.
const saveDelay = 200 * time.Millisecond

// files is the copy on disk that page_text = "disk" asks for: a file for each entry.
type files struct {
	folder string
	// mu is taken before the hub's lock.
	mu sync.Mutex
	// saved has each entry's file. It is nil while the folder is known not to exist.
	saved map[*entry]savedFile
}

// savedFile is a file's name, and what it says of the one thing about its text that can change.
type savedFile struct {
	name      string
	unsettled bool
}

// file is an entry as it is stored.
type file struct {
	store.Format
	Browser   string    `json:"browser"`
	Unsettled bool      `json:"unsettled,omitempty"`
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	Read      time.Time `json:"read"`
	fulltext.Source
}

// load takes in the files of an earlier hub. Their tabs find them by their pages.
func (s *Service) load() {
	s.files.saved = map[*entry]savedFile{}
	config, _ := s.config.Get() // With a mistake the files stay, and so are worth reading.
	if config.PageText != settings.TextOnDisk && config.Mistake == nil {
		return
	}
	names, _ := os.ReadDir(s.files.folder) // Saving reports what is wrong with it.
	entries := make([]*entry, len(names))
	finder.Parallel(len(names), func(i int) {
		var f file
		path := filepath.Join(s.files.folder, names[i].Name())
		data, _ := os.ReadFile(path)
		if wire.Unmarshal(data, &f) != nil || f.Version != store.Version {
			_ = os.Remove(path) // Its page is read again when it next loads.
			return
		}
		page := query.Page{Text: model.NewText(f.Title, f.URL), Time: f.Read.UnixMilli(), Unplaced: true}
		entries[i] = &entry{page: page, browser: f.Browser, doc: fulltext.New(f.Source), read: f.Read, unsettled: f.Unsettled}
	})
	s.registry.Do(func(tx *browsers.Tx) {
		state := s.state.In(tx)
		for i, e := range entries {
			if e == nil {
				continue
			}
			s.files.saved[e] = savedFile{names[i].Name(), e.unsettled}
			if other := state.closed[e.key()]; other == nil || other.read.Before(e.read) {
				state.keepClosed(e)
			}
		}
	})
}

// maintain applies the config to the cache, and makes the disk agree. It reports a failure as
// a problem of the hub.
func (s *Service) maintain() error {
	// A page that is closed and opened again keeps its text, even with no archive.
	const shortestLife = time.Hour
	f := &s.files
	f.mu.Lock()
	defer f.mu.Unlock()
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	onDisk := config.PageText == settings.TextOnDisk && !config.Unsure
	unsaved := map[*entry]file{}
	var surplus []*entry
	var size int
	s.registry.Do(func(tx *browsers.Tx) {
		state := s.state.In(tx)
		s.enforce(tx, config)
		s.expire(tx, time.Now().Add(-max(shortestLife, config.ArchiveTime())))
		size = state.size
		surplus = slices.DeleteFunc(slices.Collect(maps.Keys(f.saved)), func(e *entry) bool { return state.all[e] })
		for e := range state.all {
			if saved, ok := f.saved[e]; onDisk && (!ok || saved.unsettled != e.unsettled) {
				unsaved[e] = file{
					Format: store.Current, Browser: e.browser, Unsettled: e.unsettled, URL: e.page.URL, Title: e.page.Title, Read: e.read,
				}
			}
		}
	})
	s.pacer.set(size)
	var err error
	if !onDisk && config.Mistake == nil {
		err = f.removeAll()
	} else if err = errors.Join(f.write(unsaved), f.remove(surplus)); err != nil {
		err = fmt.Errorf("pages' text is not being stored: %w", err)
	}
	s.registry.Do(func(tx *browsers.Tx) { tx.Report("page text", err) })
	return err
}

// write does not wait for the disk: a file that a crash tears only has its page read again.
func (f *files) write(unsaved map[*entry]file) error {
	for e, stored := range unsaved {
		stored.Source = e.doc.Source()
		name := cmp.Or(f.saved[e].name, rand.Text()+".json")
		data, err := json.Marshal(stored)
		if err = errors.Join(err, os.MkdirAll(f.folder, 0o700)); err != nil {
			return err
		}
		if f.saved == nil {
			f.saved = map[*entry]savedFile{}
		}
		if err := os.WriteFile(filepath.Join(f.folder, name), data, 0o600); err != nil {
			return errors.Join(err, os.RemoveAll(filepath.Join(f.folder, name)))
		}
		f.saved[e] = savedFile{name, stored.Unsettled}
	}
	return nil
}

func (f *files) remove(entries []*entry) error {
	for _, e := range entries {
		if err := os.RemoveAll(filepath.Join(f.folder, f.saved[e].name)); err != nil {
			return err
		}
		delete(f.saved, e)
	}
	return nil
}

func (f *files) removeAll() error {
	if f.saved == nil {
		return nil
	}
	if err := os.RemoveAll(f.folder); err != nil {
		return err
	}
	f.saved = nil
	return nil
}
