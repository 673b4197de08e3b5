package library

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model/layout"
)

// versions are the files of one layout, newest first. Each is named TIME_MACHINE_PARENTS.json,
// by the machine that saved it and the versions that it took the place of; older releases
// wrote only the time. So where two machines save at once in a synced folder, neither file
// changes, and the names tell that both count.
type versions []string

// openedSuffix names the empty file beside a stash's version that says that it has been opened.
const openedSuffix = ".opened"

type version struct {
	stamp, machine string
	parents        []string
}

func parseVersion(path string) version {
	fields := append(strings.Split(strings.TrimSuffix(filepath.Base(path), ".json"), "_"), "")
	return version{fields[0], fields[1], fields[min(2, len(fields)):]}
}

func (v version) id() string { return shortID(v.stamp + v.machine) }

// machine tells this user's tabtiller from any other that saves in the same folder, and from
// itself when it saves in another.
func (lib Library) machine() string {
	host, _ := os.Hostname() // The folder alone may do.
	return shortID(host + "\n" + lib.paths.Data + "\n" + lib.layoutRoots()[0].dir)
}

func (lib Library) versions(name string) (versions, error) {
	return versionsIn(lib.layoutRoots(), folderName(name))
}

func versionsIn(roots []root, folder string) (all versions, err error) {
	for _, r := range roots {
		paths, failure := files(filepath.Join(r.dir, folder))
		all, err = append(all, paths...), errors.Join(err, failure)
	}
	slices.SortStableFunc(all, func(x, y string) int { return strings.Compare(filepath.Base(y), filepath.Base(x)) })
	return slices.CompactFunc(all, func(x, y string) bool { return filepath.Base(x) == filepath.Base(y) }), err
}

// allVersions returns every layout's versions, by the name of their folder.
func (lib Library) allVersions() (all map[string]versions, err error) {
	all = map[string]versions{}
	roots := lib.layoutRoots()
	for _, r := range roots {
		folders, failure := os.ReadDir(r.dir)
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
		for _, folder := range folders {
			if found, _ := versionsIn(roots, folder.Name()); len(found) > 0 { // What is no folder holds no layout.
				all[folder.Name()] = found
			}
		}
	}
	return all, err
}

// heads returns the newest version, and the newest of each other machine if none has taken its place.
func (all versions) heads() (heads versions) {
	replaced, machines := map[string]bool{}, map[string]bool{}
	for _, path := range all {
		v := parseVersion(path)
		if !replaced[v.id()] && !machines[v.machine] && (v.machine != "" || heads == nil) {
			heads = append(heads, path)
		}
		if v.machine == "" {
			break
		}
		machines[v.machine] = true
		for _, parent := range v.parents {
			replaced[parent] = true
		}
	}
	return heads
}

// replacesForeign reports whether a version's name is what keeps another machine's from counting.
func (all versions) replacesForeign(path string) bool {
	v := parseVersion(path)
	return slices.ContainsFunc(all, func(other string) bool {
		parent := parseVersion(other)
		return parent.machine != v.machine && parent.machine != "" && slices.Contains(v.parents, parent.id())
	})
}

// read returns a version. The newest comes with the tabs of the other heads.
func (all versions) read(i int) (layout.Layout, error) {
	l, err := read(all[i])
	if err != nil || i > 0 {
		return l, err
	}
	saved, stash := l.Saved, l.Stash
	for _, path := range all.heads()[1:] {
		// One that has only half arrived counts once it is whole.
		if other, err := read(path); err == nil {
			l = l.Add(other)
		}
	}
	l.Saved, l.Stash = saved, stash
	return l, nil
}

// nextName names the version that takes the place of the heads which can be read.
func (all versions) nextName(machine string) string {
	now := time.Now()
	if len(all) > 0 {
		// The newest version must sort last even if the clock was set back.
		if last, err := time.Parse(stamp, parseVersion(all[0]).stamp); err == nil && !now.After(last) {
			now = last.Add(1)
		}
	}
	name := now.UTC().Format(stamp) + "_" + machine
	for _, path := range all.heads() {
		if _, err := read(path); err == nil {
			name += "_" + parseVersion(path).id()
		}
	}
	return name + ".json"
}

// opened reports whether every head has been opened since it was saved.
func (all versions) opened() bool {
	return len(all) > 0 && !slices.ContainsFunc(all.heads(), func(path string) bool {
		_, err := os.Stat(path + openedSuffix)
		return err != nil
	})
}

// MarkOpened notes that a stash has been opened, if l is all of what it holds now.
func (lib Library) MarkOpened(l layout.Layout) (err error) {
	all, err := lib.versions(l.Name)
	if len(all) == 0 || l.Stash == nil {
		return err
	}
	if newest, err := all.read(0); err != nil || !newest.Saved.Equal(l.Saved) || newest.TabCount() != l.TabCount() {
		return err
	}
	for _, path := range all.heads() {
		err = errors.Join(err, os.WriteFile(path+openedSuffix, nil, 0o600))
	}
	return err
}

// MarkStashed takes MarkOpened back.
func (lib Library) MarkStashed(name string) error {
	all, err := lib.versions(name)
	for _, path := range all.heads() {
		err = errors.Join(err, os.RemoveAll(path+openedSuffix))
	}
	return err
}

// Saved is a layout as it is now.
type Saved struct {
	layout.Layout
	// Opened says of a stash that it has been opened since.
	Opened bool
}

// Cache holds the layouts, and reads again only those that change. Its zero value is empty.
type Cache struct {
	// OnlyStashes leaves out, and so does not hold, the other layouts.
	OnlyStashes bool
	// byHeads has each layout under the paths of its heads.
	byHeads map[string]layout.Layout
}

// Read returns the layouts that can be read, newest first, and whether any has come or gone.
func (c *Cache) Read(lib Library) (layouts []Saved, changed bool) {
	all, _ := lib.allVersions() // Listing the layouts says what is wrong.
	known := map[string]layout.Layout{}
	for _, versions := range all {
		key := strings.Join(versions.heads(), "\n")
		l, cached := c.byHeads[key]
		if !cached {
			var err error
			if l, err = versions.read(0); err != nil {
				continue
			}
			changed = true
		}
		if c.OnlyStashes && l.Stash == nil {
			known[key] = layout.Layout{}
			continue
		}
		known[key] = l
		layouts = append(layouts, Saved{l, l.Stash != nil && versions.opened()})
	}
	changed = changed || len(known) != len(c.byHeads)
	c.byHeads = known
	slices.SortFunc(layouts, func(x, y Saved) int { return cmp.Or(y.Saved.Compare(x.Saved), cmp.Compare(x.Name, y.Name)) })
	return layouts, changed
}
