package library_test

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

const name = "Work"

func newLibrary(t *testing.T) library.Library { return library.New(settings.Paths{Data: t.TempDir()}) }

// stash returns a layout with a tab for each of the words in titles.
func stash(titles string) layout.Layout {
	w := layout.Window{Part: true}
	for title := range strings.FieldsSeq(titles) {
		w.Tabs = append(w.Tabs, layout.Tab{URL: "https://example.com/" + title, Title: title})
	}
	return layout.Layout{Name: name, Windows: []layout.Window{w}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantVersions checks the titles in each version that is kept, newest first.
func wantVersions(t *testing.T, lib library.Library, want ...string) {
	t.Helper()
	var got []string
	for {
		l, err := lib.Load(name, len(got))
		if model.CodeOf(err) == model.LayoutNotFound {
			break
		}
		if errors.Is(err, layout.ErrDamaged) {
			got = append(got, "damaged")
			continue
		}
		must(t, err)
		var titles []string
		for tab := range l.Browser().Tabs() {
			titles = append(titles, tab.Title)
		}
		got = append(got, strings.Join(titles, " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the versions are %q, want %q", got, want)
	}
}

func overwriteNewest(t *testing.T, lib library.Library, text string) {
	t.Helper()
	entries, err := lib.List()
	must(t, err)
	must(t, os.WriteFile(entries[0].Path, []byte(text), 0o600))
}

func remove(t *testing.T, lib library.Library) {
	t.Helper()
	_, err := lib.Delete(name)
	must(t, err)
}

func TestFiftyVersionsAreKept(t *testing.T) {
	// The fake clock stands still, so the order cannot come from the time.
	synctest.Test(t, func(t *testing.T) {
		lib := newLibrary(t)
		var newestFirst []string
		for i := range 52 {
			must(t, lib.Save(stash(strconv.Itoa(i))))
			newestFirst = slices.Insert(newestFirst, 0, strconv.Itoa(i))
		}
		wantVersions(t, lib, newestFirst[:50]...)
	})
}

func TestAddKeepsWhatWasSaved(t *testing.T) {
	lib := newLibrary(t)
	for i, titles := range []string{"a b", "b c"} {
		if total, err := lib.Add(stash(titles), false); err != nil || total != i+2 {
			t.Errorf("adding %q makes %d tabs, %v", titles, total, err)
		}
	}
	wantVersions(t, lib, "a b c", "a b")
}

func TestAddSkipsADamagedVersionButNotANewerFormat(t *testing.T) {
	lib := newLibrary(t)
	must(t, lib.Save(stash("a")))
	must(t, lib.Save(stash("b")))
	overwriteNewest(t, lib, "{")
	_, err := lib.Add(stash("c"), false)
	must(t, err)
	wantVersions(t, lib, "a c", "damaged", "a")

	overwriteNewest(t, lib, `{"version": 99}`)
	if _, err := lib.Add(stash("d"), false); !errors.Is(err, layout.ErrNewer) {
		t.Errorf("adding to a newer format gives %v", err)
	}
}

func TestAddsAtTheSameTimeLoseNothing(t *testing.T) {
	lib := newLibrary(t)
	var adding sync.WaitGroup
	for i := range 8 {
		adding.Go(func() {
			if _, err := lib.Add(stash(strconv.Itoa(i)), false); err != nil {
				t.Error(err)
			}
		})
	}
	adding.Wait()
	if l, err := lib.Load(name, 0); l.TabCount() != 8 {
		t.Errorf("%d tabs are saved, %v", l.TabCount(), err)
	}
}

func TestUndeleteBringsBackTheLatestDeletionFirst(t *testing.T) {
	lib := newLibrary(t)
	must(t, lib.Save(stash("a")))
	must(t, lib.Save(stash("b")))
	remove(t, lib)
	must(t, lib.Save(stash("c")))
	remove(t, lib)
	wantVersions(t, lib)
	if _, err := lib.Delete(name); model.CodeOf(err) != model.LayoutNotFound {
		t.Errorf("deleting it again gives %v", err)
	}

	must(t, lib.Undelete(name))
	wantVersions(t, lib, "c")
	must(t, lib.Undelete(name))
	wantVersions(t, lib, "c", "b", "a")
	if err := lib.Undelete(name); model.CodeOf(err) != model.LayoutNotFound {
		t.Errorf("an empty trash gives %v", err)
	}
}

func TestTheTrashKeepsThingsForThirtyDays(t *testing.T) {
	const day = 24 * time.Hour
	for age, kept := range map[time.Duration]bool{29 * day: true, 31 * day: false} {
		synctest.Test(t, func(t *testing.T) {
			lib := newLibrary(t)
			must(t, lib.Save(stash("a")))
			remove(t, lib)
			time.Sleep(age)
			lib.EmptyTrash()
			if err := lib.Undelete(name); (err == nil) != kept {
				t.Errorf("after %v: %v", age, err)
			}
		})
	}
}
