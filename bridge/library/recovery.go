package library

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// What there is to recover is not a file of its own. It is worked out from a run's
// last record, and named by that run.
const (
	// lastPrefix names all that a run that has ended leaves to recover.
	lastPrefix = layout.BackupPrefix + "last:"
	// missingPrefix names what a run is still owed.
	missingPrefix = layout.BackupPrefix + "missing:"
)

// MissingName is the name of what there is to recover during a run.
func MissingName(run string) string { return missingPrefix + shortID(run) }

// IsCandidate reports whether a name is of something to recover, and not of a file.
func IsCandidate(name string) bool {
	return strings.HasPrefix(name, lastPrefix) || strings.HasPrefix(name, missingPrefix)
}

// OtherCandidate is the remark that names lost tabs that are not on offer.
func OtherCandidate(name string, l layout.Layout) string {
	return fmt.Sprintf("An earlier loss of %s, from %s, is kept as %s", model.Count(l.TabCount(), "tab"), l.Saved.Local().Format("Mon 2 Jan 15:04"), name)
}

// newRunTabs is as many tabs as a browser shows when it starts afresh.
const newRunTabs = 3

// lastRecord reads the first of backups, which are newest first, that can be read.
func lastRecord(backups []backup) (r recovery.Record, from backup, found bool) {
	var damage string
	for i, b := range backups {
		if b.SetAside {
			continue
		}
		file, err := readBackup(b.Path)
		if err != nil {
			damage = cmp.Or(damage, model.Clean(fmt.Sprintf("A later backup cannot be read, so its changes are missing (%v)", err)))
			continue
		}
		if file.Recovery != nil {
			r = *file.Recovery
		} else if b.Tabs <= newRunTabs {
			// Older releases kept no record. A run that had hardly begun is owed the one before.
			others := slices.DeleteFunc(slices.Clone(backups[i:]), func(other backup) bool { return other.Run == b.Run })
			earlier, _, _ := lastRecord(others)
			r, _ = earlier.Next()
		}
		r.Open = file.Layout
		r.Damage = damage
		return r, b, true
	}
	return r, from, false
}

func readBackup(path string) (file backupFile, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	l, err := decode(path, data)
	if err != nil {
		return file, err
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return file, fmt.Errorf("%s: %w: %w", path, layout.ErrDamaged, err)
	}
	file.Layout = l
	return file, nil
}

// fromRun returns the backups of the browser that had a run, from that run's last one back.
func fromRun(browsers [][]backup, run string) []backup {
	for _, backups := range browsers {
		if i := slices.IndexFunc(backups, func(b backup) bool { return b.Run == run && !b.SetAside }); i >= 0 {
			return backups[i:]
		}
	}
	return nil
}

// LastRecord returns the last record of a profile whose runs, oldest first, are in
// lineage, and the run that it is of; that is empty if the run is not among them.
// A copy of a profile has its id, and only the runs tell their backups apart.
func (lib Library) LastRecord(browser string, lineage []string) (r recovery.Record, run string, found bool) {
	browsers, _ := lib.allBackups() // Writing the next backup reports what is wrong.
	var backups []backup
	for _, run := range slices.Backward(lineage) {
		backups = fromRun(browsers, shortID(run))
		if backups != nil {
			break
		}
	}
	if backups == nil {
		backups, _ = lib.backupsOf(browser)
	}
	r, from, found := lastRecord(backups)
	if i := slices.IndexFunc(lineage, func(run string) bool { return shortID(run) == from.Run }); i >= 0 {
		run = lineage[i]
	}
	return r, run, found
}

// candidates returns what there is to recover of a browser, and its name. Running
// is its present run, if it is open.
func candidates(backups []backup, running string) (entries []layout.Entry, name string) {
	present := fromRun([][]backup{backups}, shortID(running))
	if present != nil {
		backups = present
	}
	r, from, found := lastRecord(backups)
	if !found {
		return nil, ""
	}
	entry := func(prefix string, l layout.Layout) layout.Entry {
		e := from.Entry
		e.Name = prefix + from.Run
		e.Saved = l.Saved
		e.Tabs = l.TabCount()
		e.Windows = len(l.Windows)
		return e
	}
	if running != "" && from.Run == shortID(running) {
		entries = append(entries, entry(missingPrefix, r.Present()))
	} else {
		last, replaced := r.Last()
		entries = append(entries, entry(lastPrefix, last))
		if replaced {
			entries = append(entries, entry(missingPrefix, r.Present()))
			r.Notes = []string{OtherCandidate(entries[1].Name, r.Present())}
		}
	}
	if r.Damage != "" {
		r.Notes = append(r.Notes, r.Damage)
	}
	entries[0].Recovery = true
	entries[0].Notes = r.Notes
	entries[0].FirstRun = r.First
	return entries, r.Open.Name
}

func (lib Library) loadCandidate(name string) (layout.Layout, error) {
	browsers, err := lib.allBackups()
	r, _, found := lastRecord(fromRun(browsers, name[strings.LastIndexByte(name, ':')+1:]))
	switch {
	case !found:
		return layout.Layout{}, errors.Join(err, noBackup(name))
	case strings.HasPrefix(name, missingPrefix):
		return r.Present(), nil
	}
	last, _ := r.Last()
	return last, nil
}
