package safety_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model/layout"
)

const day = "^mail a [G/red: b c] d | e [H/cyan: f g] h | i j"

// recovers restores the backup, which must bring a scene beside the browser's first window.
func recovers(t *testing.T, w *bt.World, scene string) bt.Result {
	t.Helper()
	said := w.Run(t, "layout", "restore", "--backup")
	w.Is(t, scene)
	return said
}

func backupFiles(t *testing.T, w *bt.World) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(w.Paths.Data, "backups", "*", "*.json"))
	bt.Must(t, err)
	return files
}

// backedUp waits until the newest backup has this many tabs.
func backedUp(t *testing.T, w *bt.World, tabs int) {
	t.Helper()
	bt.Eventually(t, func() error {
		if backups := decode[[]layout.Entry](t, w.Run(t, "layout", "backups", "--json")); len(backups) == 0 || backups[0].Tabs != tabs {
			return fmt.Errorf("the backups are %+v", backups)
		}
		return nil
	})
}

func TestRecoveryBringsTheLatestWorkAndNotWhatWasClosed(t *testing.T) {
	w := own(t, day)
	backedUp(t, w, 11)
	w.CloseWindow(t, "i")
	w.Close(t, "a", "d", "h")
	w.Open(t, "n1", "n2")
	w.Chrome(t, nil, `await chrome.tabGroups.update(%s, {title: "New"})`, w.Tab(t, "b").GroupID)
	latest := bt.Scene(w.Truth(t), true, false)
	crash(t, w)
	recovers(t, w, "about:blank | "+latest)

	// Once restored, it is not on offer: what is closed by hand stays closed.
	w.Close(t, "n1")
	says(t, w.Run(t, "layout", "restore", "--backup"), "Nothing is missing")
	w.Lists(t, "n1", "")
}

func TestWindowsClosedOnTheWayOutComeBack(t *testing.T) {
	w := own(t, day)
	// However old the last full copy is.
	backedUp(t, w, 11)
	w.Run(t, "bridge", "stop")
	shiftBackups(t, w, -time.Hour)
	w.Connected(t, 1)
	w.CloseWindow(t, "e")
	backedUp(t, w, 7)
	w.CloseWindow(t, "mail")
	backedUp(t, w, 2)
	bt.Must(t, w.Browser.Close())
	w.Connected(t, 0)
	same(t, "with no browser, the backup", saved(t, w, "--backup"), "^mail a [G: b c] d | e [H: f g] h | i j")
	w.Start(t).Connected(t, 1)
	recovers(t, w, "about:blank | "+day)
}

func TestAPageThatChangesItsOwnAddressIsNoSignOfWork(t *testing.T) {
	w := own(t, "*ticker | a b c")
	w.CloseWindow(t, "a")
	backedUp(t, w, 1)
	w.InPage(t, nil, "ticker", `history.replaceState(null, "", "/ticked")`)
	w.Is(t, "ticked")
	crash(t, w)
	recovers(t, w, "about:blank | ticked | a b c")
}

func TestPinningAnIncognitoTabIsNoSignOfWork(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Incognito = true
	w.Start(t).Connected(t, 1).Arrange(t, "home | a b c")
	openWindow(t, w, true, "secret")
	backedUp(t, w, 4)
	w.CloseWindow(t, "a")
	w.Run(t, "pin", w.ID(t, "secret"))
	w.Browser.Kill()
	w.Connected(t, 0)
	same(t, "the backup", saved(t, w, "--backup"), "home | a b c")
}

// shiftBackups changes the time in the backups' names, as if the clock had been different.
func shiftBackups(t *testing.T, w *bt.World, by time.Duration) {
	const stamp = "20060102T150405.000000000"
	for _, path := range backupFiles(t, w) {
		was, rest, _ := strings.Cut(filepath.Base(path), "_")
		at, err := time.Parse(stamp, was)
		bt.Must(t, err)
		bt.Must(t, os.Rename(path, filepath.Join(filepath.Dir(path), at.Add(by).Format(stamp)+"_"+rest)))
	}
}

func TestALossIsOwedThroughSmallRunsAndASecondCrash(t *testing.T) {
	w, relay := relayed(t, day)
	backedUp(t, w, 11)
	crash(t, w)
	w.Open(t, "news", "weather", "x", "y", "z")
	backedUp(t, w, 6)
	w.Close(t, "news", "weather", "x", "y", "z")
	same(t, "after a few pages, the backup", saved(t, w, "--backup"), "^mail a [G: b c] d | e [H: f g] h | i j")
	for range 2 {
		crash(t, w)
		w.Arrange(t, "^mail")
	}
	interrupt(t, w, relay, "tabs.create", 6, func(*os.Process) bt.Fate {
		w.Browser.Kill()
		return bt.Cut
	}, "layout", "restore", "--backup")
	w.Connected(t, 0).Start(t).Connected(t, 1)
	recovers(t, w, "about:blank | "+day)

	// Undone, it is owed again.
	w.Run(t, "undo")
	w.Is(t, "about:blank")
	recovers(t, w, "about:blank | "+day)
}

func TestALaterRunReplacesALossAndNamesIt(t *testing.T) {
	w := own(t, day)
	crash(t, w)
	w.Arrange(t, pages("n", 9))
	crash(t, w)
	said := recovers(t, w, "about:blank | "+pages("n", 9))
	other := regexp.MustCompile(`An earlier loss of 11 tabs.* (backup:\S+)`).FindStringSubmatch(said.Err)
	if other == nil {
		t.Fatalf("the other candidate is not named in %q", said.Err)
	}
	w.Run(t, "layout", "restore", other[1])
	w.Is(t, "about:blank | "+pages("n", 9)+" | "+day)
}

func TestRecoveryOutlastsAClockSetBackAndADamagedCopy(t *testing.T) {
	w := own(t, day)
	backedUp(t, w, 11)
	w.Run(t, "bridge", "stop")
	shiftBackups(t, w, 48*time.Hour)
	w.Connected(t, 1).Close(t, "i", "j")
	w.Open(t, "later")
	want := bt.Scene(w.Truth(t), true, false)
	crash(t, w)
	recovers(t, w, "about:blank | "+want)

	earlier := backupFiles(t, w)
	w.Close(t, "later")
	w.Mirrored(t)
	w.Browser.Kill()
	w.Connected(t, 0)
	backedUp(t, w, 9)
	w.Run(t, "bridge", "stop")
	for _, path := range backupFiles(t, w) {
		if !slices.Contains(earlier, path) {
			bt.Must(t, os.Truncate(path, 100))
		}
	}
	w.Start(t).Connected(t, 1)
	says(t, recovers(t, w, "about:blank | "+want), "A later backup cannot be read")
}

func TestACopiedProfileHasItsOwnBackups(t *testing.T) {
	w := own(t, day)
	w.Browser.Kill()
	w.Connected(t, 0)
	original, copied := w.Launch.ProfileDir, filepath.Join(w.Paths.Home, "copied")
	bt.Must(t, exec.Command("cp", "-a", original, copied).Run())
	w.Launch.ProfileDir = copied
	w.Start(t).Connected(t, 1).Arrange(t, pages("other", 12))
	w.Launch.ProfileDir = original
	crash(t, w)
	recovers(t, w, "about:blank | "+day)
}

type frame struct {
	Type                     string
	Left, Top, Width, Height int
}

func frames(t *testing.T, w *bt.World) (all []frame) {
	w.Chrome(t, &all, `return (await chrome.windows.getAll()).sort((a, b) => a.id - b.id)`)
	return all
}

// aged returns a browser whose tabs a, b and d were last used three seconds ago.
func aged(t *testing.T) *bt.World {
	w := own(t, "a b *c | d *e")
	w.Run(t, "set", "--window", 2, "--title", "Work")
	w.Lists(t, "older:3s", "a b d")
	return w
}

func TestWindowsAndAgesComeBack(t *testing.T) {
	w := aged(t)
	w.Chrome(t, nil, `await chrome.windows.update(%s, {left: 40, top: 30, width: 640, height: 480});
		await chrome.windows.create({url: %s, type: "popup", left: 60, top: 50, width: 520, height: 400})`, w.Tab(t, "d").WindowID, w.Address("app"))
	w.Loaded(t)
	before := frames(t, w)
	backedUp(t, w, 6)
	crash(t, w)
	recovers(t, w, "*about:blank | a b *c | d *e | *app")
	same(t, "what is older than the restore", w.Run(t, "list", "older:3s", "--columns", "title").Out, "a\nb\nd\n")
	w.Lists(t, "window:Work", "d e")
	if after := frames(t, w)[1:]; !slices.Equal(after, before) {
		t.Errorf("the windows were %v, and are %v", before, after)
	}
}

func TestTheBrowsersOwnRestoreKeepsNamesAgesAndUndo(t *testing.T) {
	w := aged(t)
	w.Run(t, "close", w.ID(t, "d"))
	bt.Must(t, w.Browser.Close())
	w.Connected(t, 0)
	w.Launch.Args = append(w.Launch.Args, "--restore-last-session")
	w.Start(t).Connected(t, 1)
	w.Lists(t, "localhost", "a b c e")
	says(t, w.Run(t, "layout", "restore", "--backup"), "Nothing is missing")
	same(t, "what is older than the restart", w.Run(t, "list", "older:3s", "localhost", "--columns", "url").Out, w.Address("a")+"\n"+w.Address("b")+"\n")
	w.Run(t, "undo")
	w.Lists(t, "window:Work localhost", "d e")
}

func TestBackupsOfTheFirstReleaseStillRecover(t *testing.T) {
	w := bt.New(t, nil)
	for name, tabs := range map[string]string{"20270101T090000.000000000_aaaaaaaa_4": "a b c d", "20270101T100000.000000000_bbbbbbbb_1": "home"} {
		var list []string
		for page := range strings.FieldsSeq(tabs) {
			list = append(list, fmt.Sprintf(`{"url": %q, "title": "", "pinned": false, "group": null}`, w.Address(page)))
		}
		text := `{"version": 1, "name": "Chromium", "saved": "2027-01-01T09:00:00Z", "windows": [{"groups": [], "tabs": [` + strings.Join(list, ",") + `]}]}`
		bt.Must(t, store.WriteFile(filepath.Join(w.Paths.Data, "backups", "gone", name+".json"), []byte(text)))
	}
	w.Start(t).Connected(t, 1)
	recovers(t, w, "about:blank | a b c d | home")
}
