package library

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// backup is a stored copy of a browser's tabs. Its file is named
// TIME_RUN_TABS_NUMBER.json, which is all that thinning needs to know. The number
// orders a browser's backups whatever the clock did; older releases wrote none.
type backup struct {
	layout.Entry
	number int
}

// setAsideMark ends the file name of lost tabs that are no longer on offer.
const setAsideMark = "aside"

// backupFile is a layout that also has its run's record.
type backupFile struct {
	layout.Layout
	Recovery *recovery.Record `json:"recovery,omitempty"`
}

func shortID(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id)))[:8] }

// Backup stores a run's record, and returns the file's path.
func (lib Library) Backup(browser, run string, record recovery.Record) (string, error) {
	return lib.writeBackup(browser, run, backupFile{record.Open.Normalized(), &record})
}

// SetAside stores lost tabs that are no longer on offer, and returns their name.
func (lib Library) SetAside(browser, run string, l layout.Layout) (string, error) {
	path, err := lib.writeBackup(browser, run, backupFile{Layout: l.Normalized()})
	stored, _ := parseBackup(browser, path)
	return stored.Name, err
}

func (lib Library) writeBackup(browser, run string, file backupFile) (string, error) {
	earlier, err := lib.backupsOf(browser)
	if err != nil {
		return "", err
	}
	number := 1
	if len(earlier) > 0 {
		number += earlier[0].number
	}
	name := fmt.Sprintf("%s_%s_%d_%d", file.Saved.UTC().Format(stamp), shortID(run), file.TabCount(), number)
	if file.Recovery == nil {
		name += "_" + setAsideMark
	}
	data, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	path := filepath.Join(lib.backups.dir, browser, name+".json")
	return path, store.WriteFile(path, data)
}

// Thin removes those of a browser's backups that are surplus to a size. With among
// not nil, it looks only at the files whose paths are in it.
func (lib Library) Thin(browser string, size int64, among map[string]bool) error {
	backups, err := lib.backupsOf(browser)
	var entries []layout.Entry
	for _, b := range backups {
		if among == nil || among[b.Path] {
			entries = append(entries, b.Entry)
		}
	}
	for _, surplus := range layout.Thin(entries, time.Now(), size) {
		err = errors.Join(err, os.Remove(surplus.Path))
	}
	return err
}

func parseBackup(browser, path string) (b backup, ok bool) {
	fields := strings.Split(strings.TrimSuffix(filepath.Base(path), ".json"), "_")
	saved, unnamed := time.Parse(stamp, fields[0])
	info, gone := os.Stat(path)
	if len(fields) < 3 || unnamed != nil || gone != nil {
		return b, false
	}
	b.Entry = layout.Entry{Saved: saved, Browser: browser, Run: fields[1], Path: path, Size: info.Size()}
	b.Name = layout.BackupPrefix + saved.Local().Format("2006-01-02T15:04:05.000") + ":" + shortID(browser)[:4]
	b.Tabs, _ = strconv.Atoi(fields[2])
	if len(fields) > 3 {
		b.number, _ = strconv.Atoi(fields[3])
	}
	if fields[len(fields)-1] == setAsideMark {
		b.SetAside = true
		b.Name += ":" + strconv.Itoa(b.number)
	}
	return b, true
}

// backupsOf lists a browser's backups, newest first.
func (lib Library) backupsOf(browser string) (backups []backup, err error) {
	paths, err := files(filepath.Join(lib.backups.dir, browser))
	for _, path := range paths {
		if b, ok := parseBackup(browser, path); ok {
			backups = append(backups, b)
		}
	}
	slices.SortStableFunc(backups, func(x, y backup) int { return y.number - x.number })
	return backups, err
}

// allBackups lists the backups of each browser that has any.
func (lib Library) allBackups() (all [][]backup, err error) {
	browsers, err := os.ReadDir(lib.backups.dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for _, browser := range browsers {
		if backups, _ := lib.backupsOf(browser.Name()); len(backups) > 0 { // What is no folder holds no backups.
			all = append(all, backups)
		}
	}
	return all, err
}

// Backups describes each browser's backups, newest first, and what there is to
// recover of it. Running gives the run of each browser that is open now, by id.
func (lib Library) Backups(running map[string]string) ([]layout.Entry, error) {
	browsers, err := lib.allBackups()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(browsers, func(x, y []backup) int { return y[0].Saved.Compare(x[0].Saved) })
	all := []layout.Entry{}
	for _, backups := range browsers {
		var entries []layout.Entry
		for _, b := range backups {
			if b.Tabs > 0 {
				entries = append(entries, b.Entry)
			}
		}
		recoverable, name := candidates(backups, running[backups[0].Browser])
		entries = slices.Insert(entries, min(1, len(entries)), recoverable...)
		for _, e := range entries {
			e.Browser = cmp.Or(name, e.Browser)
			all = append(all, e)
		}
	}
	return all, nil
}

func noBackup(name string) error {
	return model.Errorf(model.LayoutNotFound, "there is no %s: `tabtiller layout backups` shows them", name)
}

func (lib Library) findBackup(name string) (backup, error) {
	browsers, err := lib.allBackups()
	for _, b := range slices.Concat(browsers...) {
		if b.Name == name {
			return b, nil
		}
	}
	return backup{}, errors.Join(err, noBackup(name))
}

func (lib Library) loadBackup(name string) (l layout.Layout, err error) {
	if IsCandidate(name) {
		l, err = lib.loadCandidate(name)
	} else if b, missing := lib.findBackup(name); missing != nil {
		err = missing
	} else {
		l, err = read(b.Path)
	}
	l.Name = name
	return l, err
}
