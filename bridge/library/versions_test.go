package library_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// machine is a user whose layouts are in a folder that some other program syncs.
type machine struct {
	library.Library
	paths  settings.Paths
	folder string
}

func newMachine(t *testing.T) machine {
	paths := settings.Under(t.TempDir())
	return machine{library.New(paths), paths, t.TempDir()}
}

func (m machine) syncing(t *testing.T) machine {
	must(t, os.MkdirAll(filepath.Dir(m.paths.Config), 0o700))
	must(t, os.WriteFile(m.paths.Config, fmt.Appendf(nil, "layouts_dir = %q", m.folder), 0o600))
	return m
}

// copyTo copies the files as a syncing program does, and fails where that would report a conflict.
func (m machine) copyTo(t *testing.T, other machine) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(m.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, _ := os.ReadFile(filepath.Join(m.folder, name))
		to := filepath.Join(other.folder, name)
		if theirs, err := os.ReadFile(to); err == nil && string(theirs) != string(data) {
			t.Errorf("both machines wrote %s", name)
		}
		must(t, os.MkdirAll(filepath.Dir(to), 0o700))
		return os.WriteFile(to, data, 0o600)
	}))
}

func TestTwoMachinesSaveWhileApartAndLoseNothing(t *testing.T) {
	desk, laptop := newMachine(t).syncing(t), newMachine(t).syncing(t)
	must(t, desk.Save(stash("a")))
	desk.copyTo(t, laptop)
	must(t, desk.Save(stash("a b")))
	must(t, laptop.Save(stash("a c")))
	desk.copyTo(t, laptop)
	laptop.copyTo(t, desk)
	wantVersions(t, desk.Library, "a c b", "a b", "a")
	wantVersions(t, laptop.Library, "a c b", "a b", "a")

	// A save that has seen both takes the place of both.
	must(t, desk.Save(stash("d")))
	desk.copyTo(t, laptop)
	wantVersions(t, laptop.Library, "d", "a c", "a b", "a")
}

func TestLayoutsFromBeforeTheFolderWasChosenStayInView(t *testing.T) {
	m := newMachine(t)
	must(t, m.Save(stash("a")))
	_, err := m.syncing(t).Add(stash("b"), false)
	must(t, err)
	wantVersions(t, m.Library, "a b", "a")
	if saved, _ := filepath.Glob(filepath.Join(m.folder, "*", "*.json")); len(saved) != 1 {
		t.Errorf("the folder holds %v", saved)
	}
}

func TestAnEditKeepsWhatWasStashedMeanwhile(t *testing.T) {
	lib := newLibrary(t)
	must(t, lib.Save(stash("a b")))
	_, err := lib.Add(stash("c"), false)
	must(t, err)
	must(t, lib.Edit(stash("a b"), stash("b")))
	wantVersions(t, lib, "b c", "a b c", "a b")
}
