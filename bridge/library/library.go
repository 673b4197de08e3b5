// Package library keeps saved layouts and automatic backups on disk. No file in
// it is ever overwritten: saving adds one. It needs neither hub nor browser.
package library

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

const (
	maxName = 1000
	// keptVersions is how many saves of one name are kept.
	keptVersions = 50
	// stamp names a file by its time, so that names sort by age.
	stamp = "20060102T150405.000000000"
)

// KeptNote tells someone who has saved over a name where the version before went.
const KeptNote = "The earlier version is kept: < in the layouts, or --earlier 1, opens it"

// Library is one user's layouts and backups.
type Library struct {
	paths settings.Paths
	// local holds the layouts unless the config names another folder, and those from before it did.
	local, backups root
}

// root is a folder of layouts or of backups, and the trash that takes what is deleted from it.
type root struct {
	dir, trash string
	// kind is the folder's name inside a bin of the trash.
	kind string
}

// New returns the library under a user's folders.
func New(paths settings.Paths) Library {
	under := func(kind string) root {
		return root{filepath.Join(paths.Data, kind), filepath.Join(paths.Data, "trash"), kind}
	}
	return Library{paths, under("layouts"), under("backups")}
}

// layoutRoots returns where there may be layouts. New ones go to the first.
func (lib Library) layoutRoots() []root {
	config, _ := lib.paths.ReadConfig() // With a mistake in that very line, layouts are saved here, where they stay in view.
	if config.LayoutsDir == "" || !filepath.IsAbs(config.LayoutsDir) || filepath.Clean(config.LayoutsDir) == lib.local.dir {
		return []root{lib.local}
	}
	return []root{{config.LayoutsDir, filepath.Join(config.LayoutsDir, ".trash"), lib.local.kind}, lib.local}
}

// folderName is that of the folder of a name's versions. Only the hash tells names apart, so that
// none can leave the library, clash on a disk that ignores case, or be too long.
func folderName(name string) string {
	name = norm.NFC.String(name)
	slug := strings.Join(strings.FieldsFunc(model.Fold(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	return strings.TrimPrefix(fmt.Sprintf("%.40s-%.8x", slug, sha256.Sum256([]byte(name))), "-")
}

// files lists a folder's JSON files, newest first.
func files(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var paths []string
	for _, entry := range slices.Backward(entries) {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return paths, err
}

func write(path string, l layout.Layout) error {
	var encoded bytes.Buffer
	if err := layout.Encode(&encoded, l); err != nil {
		return err
	}
	return store.WriteFile(path, encoded.Bytes())
}

func read(path string) (layout.Layout, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return layout.Layout{}, err
	}
	return decode(path, data)
}

func decode(path string, data []byte) (layout.Layout, error) {
	l, err := layout.Decode(data)
	if err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// CheckName says why a layout cannot have a name.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "" || len(name) > maxName || !utf8.ValidString(name):
		return model.Errorf(model.Usage, "a layout's name is 1 to %d bytes of text", maxName)
	case strings.HasPrefix(name, layout.BackupPrefix):
		return model.Errorf(model.Usage, "names that start with %q are the backups'", layout.BackupPrefix)
	}
	return nil
}

// Has reports whether a layout of this name is saved.
func (lib Library) Has(name string) bool {
	versions, _ := lib.versions(name) // Saving reports a folder that cannot be read.
	return len(versions) > 0
}

// Save stores a layout under its name, keeping the earlier versions, and returns
// once it is on disk.
func (lib Library) Save(l layout.Layout) error {
	earlier, err := lib.versions(l.Name)
	if err != nil {
		return err
	}
	return lib.saveAfter(l, earlier)
}

// saveAfter is Save for a layout that takes the place of just these versions.
func (lib Library) saveAfter(l layout.Layout, earlier versions) error {
	if err := CheckName(l.Name); err != nil {
		return err
	}
	if l.Saved.IsZero() {
		l.Saved = time.Now()
	}
	path := filepath.Join(lib.layoutRoots()[0].dir, folderName(l.Name), earlier.nextName(lib.machine()))
	if err := write(path, l); err != nil {
		return err
	}
	for _, path := range earlier[min(len(earlier), keptVersions-1):] {
		// What another machine has saved is for that one to thin out.
		if by := parseVersion(path).machine; by != "" && by != lib.machine() {
			continue
		}
		if _, err := read(path); err == nil && !earlier.replacesForeign(path) {
			_ = errors.Join(os.Remove(path), os.Remove(path+openedSuffix)) // The next save tries again.
		}
	}
	return nil
}

// Add saves a layout as Save does, but with the tabs that are saved under its name
// already, unless renew is set and those are a project that has been opened since. It returns how many there are in all.
func (lib Library) Add(l layout.Layout, renew bool) (tabs int, err error) {
	unlock, err := lib.lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	earlier, err := lib.versions(l.Name)
	if err != nil {
		return 0, err
	}
	for i := range earlier {
		saved, err := earlier.read(i)
		if err == nil && renew && earlier.opened() && saved.IsProject() {
			break
		} else if err == nil {
			saved.Name = l.Name
			if earlier.opened() {
				saved.Stash = nil
			}
			l = saved.Add(l)
			break
		}
		if !errors.Is(err, layout.ErrDamaged) {
			return 0, err
		}
	}
	return l.TabCount(), lib.saveAfter(l, earlier)
}

// Edit saves a layout that was edited from an earlier state, with the tabs that have been added
// to it since.
func (lib Library) Edit(from, edited layout.Layout) error {
	unlock, err := lib.lock()
	if err != nil {
		return err
	}
	defer unlock()
	earlier, err := lib.versions(edited.Name)
	if err != nil {
		return err
	}
	if len(earlier) > 0 {
		now, _ := earlier.read(0) // One that cannot be read has nothing to add, and is kept.
		before := now.Match(from.Browser())
		edited = edited.Add(now.Only(func(window, tab int) bool { return before.Tabs[window][tab] == nil }))
	}
	edited.Saved = time.Now()
	if err := lib.saveAfter(edited, earlier); err != nil || !earlier.opened() {
		return err
	}
	return lib.MarkOpened(edited)
}

// lock keeps out other changes that first read. Of two stashes at once, the later would hide the other.
func (lib Library) lock() (unlock func(), err error) {
	if err := os.MkdirAll(lib.local.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(lib.local.dir + ".lock")
	return func() { lock.Close() }, lock.Lock()
}

// Rename gives a layout and all its versions a name that no other has.
func (lib Library) Rename(name, to string) error {
	unlock, err := lib.lock()
	if err = cmp.Or(CheckName(to), err); err != nil {
		return err
	}
	defer unlock()
	all, err := lib.versions(name)
	switch {
	case err != nil:
		return err
	case len(all) == 0:
		return lib.missing(name)
	case lib.Has(to):
		return model.Errorf(model.Usage, "there is a layout %q already", to)
	}
	for _, path := range all {
		moved := filepath.Join(filepath.Dir(filepath.Dir(path)), folderName(to), filepath.Base(path))
		l, unreadable := read(path)
		l = l.Renamed(to)
		if unreadable != nil {
			err = errors.Join(err, move(path, moved))
		} else {
			err = errors.Join(err, write(moved, l))
		}
		_ = os.Rename(path+openedSuffix, moved+openedSuffix) // It is seldom there.
	}
	if err != nil {
		return err
	}
	// Only now, and only these: a version that arrives meanwhile stays under the old name.
	for _, path := range all {
		err = errors.Join(err, os.RemoveAll(path))
		_ = os.Remove(filepath.Dir(path)) // That works once it is empty.
	}
	return err
}

func (lib Library) missing(name string) error {
	entries, _ := lib.List() // It is only for a suggestion.
	if i := slices.IndexFunc(entries, func(e layout.Entry) bool { return model.Fold(e.Name) == model.Fold(name) }); i >= 0 {
		return model.Errorf(model.LayoutNotFound, "there is no layout %q: did you mean %q?", name, entries[i].Name)
	}
	return model.Errorf(model.LayoutNotFound, "there is no layout %q: `tabtiller layout list` shows them", name)
}

// Load returns a layout or a backup by name. Earlier counts versions back from
// the newest, which is 0.
func (lib Library) Load(name string, earlier int) (layout.Layout, error) {
	if strings.HasPrefix(name, layout.BackupPrefix) {
		return lib.loadBackup(name)
	}
	versions, err := lib.versions(name)
	switch {
	case err != nil:
		return layout.Layout{}, err
	case len(versions) == 0:
		return layout.Layout{}, lib.missing(name)
	case earlier < 0 || earlier >= len(versions):
		return layout.Layout{}, model.Errorf(model.LayoutNotFound, "the layout %q has %s", name, model.Count(len(versions)-1, "earlier version"))
	}
	l, err := versions.read(earlier)
	if err != nil && earlier+1 < len(versions) {
		err = fmt.Errorf("%w; --earlier %d opens the version before", err, earlier+1)
	}
	if err != nil {
		return l, fmt.Errorf("the layout %q cannot be opened: %w", name, err)
	}
	l.Name = name
	return l, nil
}

// List describes the saved layouts, newest first.
func (lib Library) List() ([]layout.Entry, error) {
	all, err := lib.allVersions()
	if err != nil {
		return nil, err
	}
	entries := []layout.Entry{}
	for _, folder := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, describe(folder, all[folder]))
	}
	slices.SortStableFunc(entries, func(x, y layout.Entry) int { return y.Saved.Compare(x.Saved) })
	return entries, nil
}

// describe takes the name from the newest version that can be read.
func describe(folder string, versions versions) layout.Entry {
	e := layout.Entry{Name: folder, Path: versions[0], Versions: len(versions)}
	if info, err := os.Stat(e.Path); err == nil {
		e.Saved = info.ModTime()
		e.Size = info.Size()
	}
	for i := range versions {
		l, err := versions.read(i)
		if err == nil {
			e.Name = l.Name
			e.Saved = l.Saved
			e.Tabs = l.TabCount()
			e.Windows = len(l.Windows)
			if l.Stash != nil && !versions.opened() {
				e.Stashed, e.Until = true, l.Stash.Until
			}
			break
		} else if i == 0 {
			e.Problem = model.Clean(err.Error())
		}
	}
	return e
}
