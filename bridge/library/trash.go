package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// trashTime is how long what was deleted can be brought back.
const trashTime = 30 * 24 * time.Hour

// Delete moves a layout with all its versions, or one backup, to the trash.
func (lib Library) Delete(name string) (intent.Outcome, error) {
	if err := lib.delete(name); err != nil {
		return intent.Outcome{}, err
	}
	return intent.Outcome{Label: "Deleted “" + model.Clean(name) + "”", Changed: true}, nil
}

func (lib Library) delete(name string) error {
	if IsCandidate(name) {
		return model.Errorf(model.Usage, "that is what there is to recover, not a file: `tabtiller layout dismiss` gives it up")
	}
	lib.EmptyTrash()
	if strings.HasPrefix(name, layout.BackupPrefix) {
		backup, err := lib.findBackup(name)
		if err != nil {
			return err
		}
		return lib.backups.discard(backup.Path, lib.nextBin(name))
	}
	if !lib.Has(name) {
		return lib.missing(name)
	}
	bin := lib.nextBin(name)
	for _, r := range lib.layoutRoots() {
		if err := r.discard(filepath.Join(r.dir, folderName(name)), bin); err != nil {
			return err
		}
	}
	return nil
}

// discard moves a file or a folder, if it is there, to a bin. That holds it as it lay in the library.
func (r root) discard(path, bin string) error {
	inside, err := filepath.Rel(r.dir, path)
	if _, absent := os.Stat(path); err != nil || absent != nil {
		return err
	}
	return move(path, filepath.Join(r.trash, bin, r.kind, inside))
}

// nextBin names a bin so that it sorts behind the earlier ones of a name.
func (lib Library) nextBin(name string) string {
	number := 0
	if last := lib.lastBin(name); last != "" {
		number, _ = strconv.Atoi(strings.Split(last, "_")[1])
	}
	return fmt.Sprintf("%s_%06d_%s", folderName(name), number+1, time.Now().UTC().Format(stamp))
}

// lastBin returns the name of a name's latest bin, or "".
func (lib Library) lastBin(name string) (last string) {
	for _, r := range lib.layoutRoots() {
		entries, _ := os.ReadDir(r.trash) // No trash is an empty one.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), folderName(name)+"_") {
				last = max(last, entry.Name())
			}
		}
	}
	return last
}

// Undelete brings back what was last deleted under a name. If the name has been
// saved again since, the versions of both are kept.
func (lib Library) Undelete(name string) error {
	bin := lib.lastBin(name)
	if bin == "" {
		return model.Errorf(model.LayoutNotFound, "nothing called %q was deleted in the last 30 days", name)
	}
	roots := append(lib.layoutRoots(), lib.backups)
	for _, r := range roots {
		from := filepath.Join(r.trash, bin, r.kind)
		err := fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return move(filepath.Join(from, path), filepath.Join(r.dir, path))
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	var err error
	for _, r := range roots {
		err = errors.Join(err, os.RemoveAll(filepath.Join(r.trash, bin)))
	}
	return err
}

// EmptyTrash removes for good what was deleted too long ago.
func (lib Library) EmptyTrash() {
	for _, r := range lib.layoutRoots() {
		entries, _ := os.ReadDir(r.trash) // No trash is an empty one.
		for _, entry := range entries {
			name := entry.Name()
			deleted, err := time.Parse(stamp, name[strings.LastIndexByte(name, '_')+1:])
			if err == nil && time.Since(deleted) > trashTime {
				_ = os.RemoveAll(filepath.Join(r.trash, name)) // The next look tries again.
			}
		}
	}
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}
