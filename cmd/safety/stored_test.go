package safety_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestAStashAdds(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "keep [G/red: a b] c")
	w.Run(t, "layout", "stash", "later", "--group", "G")
	says(t, w.Run(t, "layout", "stash", "later", w.ID(t, "c")), "now has 3 tabs")
	w.Run(t, "layout", "restore", "later")
	w.Is(t, "keep [G/red: a b] c")
	w.Run(t, "open", w.Address("d"), "--group", "G", "--wait", "load")
	w.Run(t, "layout", "stash", "later", "--group", "G")
	same(t, "the stash", saved(t, w, "later"), "[G: a b d] c")
}

func TestDeletingALayoutCanBeUndone(t *testing.T) {
	w := bt.New(t, nil)
	save(t, w, "trip", "a")
	save(t, w, "trip", "a b")
	w.Run(t, "layout", "delete", "trip")
	w.Run(t, "bridge", "stop")
	says(t, w.Run(t, "undo"), "Undid: Deleted “trip”")
	same(t, "the layout", saved(t, w, "trip"), "a b")
	w.Run(t, "layout", "show", "trip", "--earlier", 1)
	w.Run(t, "redo")
	w.Fails(t, 1, "no layout", "layout", "show", "trip")
	w.Run(t, "layout", "undelete", "trip")
	same(t, "the layout", saved(t, w, "trip"), "a b")
}

func TestAMistakeInTheConfigDeletesNoBackup(t *testing.T) {
	w := own(t, "a")
	backedUp(t, w, 1)
	folder := filepath.Dir(backupFiles(t, w)[0])
	bt.Must(t, os.WriteFile(w.Paths.Config, []byte("backup_mib = 500\ntheme = \"dark\n"), 0o600))
	for month := range 6 {
		path := filepath.Join(folder, fmt.Sprintf("20200%d01T090000.000000000_aaaaaaaa_9.json", month+1))
		bt.Must(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 10<<20)))
	}
	before := backupFiles(t, w)
	w.Open(t, "b")
	backedUp(t, w, 2)
	w.Run(t, "bridge", "stop")
	for _, path := range before {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}
