// Package library keeps saved layouts and automatic backups on disk. No file in
// it is ever overwritten: saving adds one. It needs neither hub nor browser.
package library

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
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
type Library struct{ layouts, backups, trash string }

// New returns the library under a user's folders.
func New(paths settings.Paths) Library {
	return Library{filepath.Join(paths.Data, "layouts"), filepath.Join(paths.Data, "backups"), filepath.Join(paths.Data, "trash")}
}

// folder holds a name's versions. Only the hash tells names apart, so that none
// can leave the library, clash on a disk that ignores case, or be too long.
func (lib Library) folder(name string) string {
	name = norm.NFC.String(name)
	slug := strings.Join(strings.FieldsFunc(model.Fold(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	return filepath.Join(lib.layouts, strings.TrimPrefix(fmt.Sprintf("%.40s-%.8x", slug, sha256.Sum256([]byte(name))), "-"))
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
	versions, _ := files(lib.folder(name)) // Saving reports a folder that cannot be read.
	return len(versions) > 0
}

// Save stores a layout under its name, keeping the earlier versions, and returns
// once it is on disk.
func (lib Library) Save(l layout.Layout) error {
	if err := CheckName(l.Name); err != nil {
		return err
	}
	folder, now := lib.folder(l.Name), time.Now()
	earlier, err := files(folder)
	if err != nil {
		return err
	}
	if l.Saved.IsZero() {
		l.Saved = now
	}
	if len(earlier) > 0 {
		// The newest version must sort last even if the clock was set back.
		if last, err := time.Parse(stamp+".json", filepath.Base(earlier[0])); err == nil && !now.After(last) {
			now = last.Add(1)
		}
	}
	if err := write(filepath.Join(folder, now.UTC().Format(stamp)+".json"), l); err != nil {
		return err
	}
	for _, path := range earlier[min(len(earlier), keptVersions-1):] {
		if _, err := read(path); err == nil {
			_ = os.Remove(path) // The next save tries again.
		}
	}
	return nil
}

// Add saves a layout as Save does, but with the tabs that are saved under its name
// already. It returns how many there are in all.
func (lib Library) Add(l layout.Layout) (tabs int, err error) {
	if err := os.MkdirAll(lib.layouts, 0o700); err != nil {
		return 0, err
	}
	// Of two stashes at once, the later would hide the other.
	lock := flock.New(lib.layouts + ".lock")
	if err := lock.Lock(); err != nil {
		return 0, err
	}
	defer lock.Close()
	versions, err := files(lib.folder(l.Name))
	if err != nil {
		return 0, err
	}
	for _, path := range versions {
		saved, err := read(path)
		if err == nil {
			saved.Name = l.Name
			l = saved.Add(l)
			break
		}
		if !errors.Is(err, layout.ErrDamaged) {
			return 0, err
		}
	}
	return l.TabCount(), lib.Save(l)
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
	versions, err := files(lib.folder(name))
	switch {
	case err != nil:
		return layout.Layout{}, err
	case len(versions) == 0:
		return layout.Layout{}, lib.missing(name)
	case earlier < 0 || earlier >= len(versions):
		return layout.Layout{}, model.Errorf(model.LayoutNotFound, "the layout %q has %s", name, model.Count(len(versions)-1, "earlier version"))
	}
	l, err := read(versions[earlier])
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
	folders, err := os.ReadDir(lib.layouts)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := []layout.Entry{}
	for _, folder := range folders {
		if versions, _ := files(filepath.Join(lib.layouts, folder.Name())); len(versions) > 0 {
			entries = append(entries, describe(folder.Name(), versions))
		}
	}
	slices.SortStableFunc(entries, func(x, y layout.Entry) int { return y.Saved.Compare(x.Saved) })
	return entries, nil
}

// describe takes the name from the newest version that can be read.
func describe(folder string, versions []string) layout.Entry {
	e := layout.Entry{Name: folder, Path: versions[0], Versions: len(versions)}
	if info, err := os.Stat(e.Path); err == nil {
		e.Saved = info.ModTime()
		e.Size = info.Size()
	}
	for i, path := range versions {
		l, err := read(path)
		if err == nil {
			e.Name = l.Name
			e.Saved = l.Saved
			e.Tabs = l.TabCount()
			e.Windows = len(l.Windows)
			break
		} else if i == 0 {
			e.Problem = model.Clean(err.Error())
		}
	}
	return e
}
