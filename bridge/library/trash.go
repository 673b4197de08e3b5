package library

import (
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
	path := lib.folder(name)
	if strings.HasPrefix(name, layout.BackupPrefix) {
		backup, err := lib.findBackup(name)
		if err != nil {
			return err
		}
		path = backup.Path
	} else if !lib.Has(name) {
		return lib.missing(name)
	}
	lib.EmptyTrash()
	// A bin holds its files as they lay in the library, and sorts behind its name's earlier ones.
	number := 0
	if earlier := lib.bins(name); len(earlier) > 0 {
		number, _ = strconv.Atoi(strings.Split(filepath.Base(earlier[len(earlier)-1]), "_")[1])
	}
	bin := fmt.Sprintf("%s_%06d_%s", filepath.Base(lib.folder(name)), number+1, time.Now().UTC().Format(stamp))
	inside, err := filepath.Rel(filepath.Dir(lib.trash), path)
	if err != nil {
		return err
	}
	return move(path, filepath.Join(lib.trash, bin, inside))
}

// bins lists the trash's folders for a name, oldest first.
func (lib Library) bins(name string) (paths []string) {
	entries, _ := os.ReadDir(lib.trash) // No trash is an empty one.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(lib.folder(name))+"_") {
			paths = append(paths, filepath.Join(lib.trash, entry.Name()))
		}
	}
	return paths
}

// Undelete brings back what was last deleted under a name. If the name has been
// saved again since, the versions of both are kept.
func (lib Library) Undelete(name string) error {
	bins := lib.bins(name)
	if len(bins) == 0 {
		return model.Errorf(model.LayoutNotFound, "nothing called %q was deleted in the last 30 days", name)
	}
	bin := bins[len(bins)-1]
	err := fs.WalkDir(os.DirFS(bin), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return move(filepath.Join(bin, path), filepath.Join(filepath.Dir(lib.trash), path))
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(bin)
}

// EmptyTrash removes for good what was deleted too long ago.
func (lib Library) EmptyTrash() {
	entries, _ := os.ReadDir(lib.trash) // No trash is an empty one.
	for _, entry := range entries {
		name := entry.Name()
		deleted, err := time.Parse(stamp, name[strings.LastIndexByte(name, '_')+1:])
		if err == nil && time.Since(deleted) > trashTime {
			_ = os.RemoveAll(filepath.Join(lib.trash, name)) // The next look tries again.
		}
	}
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}
