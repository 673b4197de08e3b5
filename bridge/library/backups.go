package library

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// BackupPrefix starts the name of every backup.
const BackupPrefix = "backup:"

// Backup stores a copy of a browser's layout, and thins that browser's older
// copies to fit a size. The file's name holds all that thinning needs to know.
func (lib Library) Backup(browser, run string, l layout.Layout, size int64) error {
	name := fmt.Sprintf("%s_%s_%d.json", l.Saved.UTC().Format(stamp), shortID(run), l.TabCount())
	if err := write(filepath.Join(lib.backups, browser, name), l); err != nil {
		return err
	}
	backups, err := lib.backupsOf(browser)
	for _, surplus := range layout.Thin(backups, l.Saved, size) {
		err = errors.Join(err, os.Remove(surplus.Path))
	}
	return err
}

func shortID(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id)))[:8] }

func (lib Library) backupsOf(browser string) (backups []layout.Entry, err error) {
	paths, err := files(filepath.Join(lib.backups, browser))
	for _, path := range paths {
		fields := strings.Split(strings.TrimSuffix(filepath.Base(path), ".json"), "_")
		saved, unnamed := time.Parse(stamp, fields[0])
		info, gone := os.Stat(path)
		if len(fields) != 3 || unnamed != nil || gone != nil {
			continue
		}
		tabs, _ := strconv.Atoi(fields[2])
		backups = append(backups, layout.Entry{
			Name:  BackupPrefix + saved.Local().Format("2006-01-02T15:04:05.000") + ":" + shortID(browser)[:4],
			Saved: saved, Tabs: tabs, Browser: browser, Run: fields[1], Path: path, Size: info.Size(),
		})
	}
	return backups, err
}

// Backups describes every backup, newest first. Running gives the run of each
// browser that is open now, by id; it decides which backups are for Recovery.
func (lib Library) Backups(running map[string]string) ([]layout.Entry, error) {
	browsers, err := os.ReadDir(lib.backups)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []layout.Entry{}
	for _, browser := range browsers {
		backups, _ := lib.backupsOf(browser.Name()) // What is no folder holds no backups.
		if len(backups) == 0 {
			continue
		}
		backups[layout.Recovery(backups, shortID(running[browser.Name()]))].Recovery = true
		name := browser.Name()
		if newest, err := read(backups[0].Path); err == nil {
			name = newest.Name
		}
		for i := range backups {
			backups[i].Browser = name
		}
		all = append(all, backups...)
	}
	slices.SortStableFunc(all, func(x, y layout.Entry) int { return y.Saved.Compare(x.Saved) })
	return all, nil
}

func (lib Library) findBackup(name string) (layout.Entry, error) {
	backups, err := lib.Backups(nil)
	if i := slices.IndexFunc(backups, func(e layout.Entry) bool { return e.Name == name }); i >= 0 {
		return backups[i], nil
	}
	return layout.Entry{}, errors.Join(err, model.Errorf(model.LayoutNotFound, "there is no %s: `tabtiller layout backups` shows them", name))
}

func (lib Library) loadBackup(name string) (layout.Layout, error) {
	backup, err := lib.findBackup(name)
	if err != nil {
		return layout.Layout{}, err
	}
	l, err := read(backup.Path)
	l.Name = name
	return l, err
}
