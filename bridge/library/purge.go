package library

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// files lists the JSON files under the root, with those that were deleted from it.
func (r root) files() (paths []string, err error) {
	roots := []string{r.dir}
	bins, _ := os.ReadDir(r.trash) // No trash is an empty one.
	for _, bin := range bins {
		roots = append(roots, filepath.Join(r.trash, bin.Name(), r.kind))
	}
	for _, root := range roots {
		failure := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".json") {
				paths = append(paths, path)
			}
			return err
		})
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return paths, err
}

// PurgeBackups removes pages from every backup, also from those in the trash. It returns
// the paths of those that cannot be read.
func (lib Library) PurgeBackups(purge intent.Purge) (damaged []string, err error) {
	paths, err := lib.backups.files()
	for _, path := range paths {
		file, unreadable := readBackup(path)
		if unreadable != nil {
			damaged = append(damaged, path)
			continue
		}
		removed := false
		filter := func(l layout.Layout) layout.Layout {
			kept := purge.Layout(l)
			removed = removed || kept.TabCount() < l.TabCount()
			return kept
		}
		file.Layout = filter(file.Layout)
		if file.Recovery != nil {
			file.Recovery.Open.Saved = file.Saved
			file.Recovery = new(file.Recovery.Filter(filter))
		}
		if removed {
			err = errors.Join(err, replaceBackup(path, file))
		}
	}
	return damaged, err
}

// replaceBackup writes a backup again, under a name that has its new count of tabs.
func replaceBackup(path string, file backupFile) error {
	data, err := json.Marshal(file)
	if err == nil {
		err = store.WriteFile(path, data)
	}
	fields := strings.Split(strings.TrimSuffix(filepath.Base(path), ".json"), "_")
	if err != nil || len(fields) < 3 {
		return err
	}
	fields[2] = strconv.Itoa(file.TabCount())
	return os.Rename(path, filepath.Join(filepath.Dir(path), strings.Join(fields, "_")+".json"))
}

// Holding names the layouts that have a page which passes a test, in any version.
func (lib Library) Holding(test func(*intent.ClosedTab) bool) (_ []string, err error) {
	names := map[string]bool{}
	for _, r := range lib.layoutRoots() {
		paths, failure := r.files()
		err = errors.Join(err, failure)
		for _, path := range paths {
			l, _ := read(path) // One that cannot be read has no name to give.
			if strings.HasPrefix(path, r.trash) {
				l.Name += " (deleted)"
			}
			if slices.ContainsFunc(intent.ClosedTabs(l), func(t intent.ClosedTab) bool { return test(&t) }) {
				names[model.Clean(l.Name)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names)), err
}
