package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	browsertest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func decode[T any](t *testing.T, r browsertest.Result) (value T) {
	t.Helper()
	browsertest.Must(t, json.Unmarshal([]byte(r.Out), &value))
	return value
}

func TestRandomLayoutsRestoreExactlyIntoAFreshBrowser(t *testing.T) {
	source := browsertest.Shared(t).Arrange(t, "^a b [G/red: c d e] f f | h [H/cyan/collapsed: i j] k l@x | m n")
	fresh, random := browsertest.New(t, nil).Start(t).Connected(t, 1), rand.New(rand.NewPCG(6, 1))
	for round := range 4 {
		source.Stir(t, random, 25, true)
		source.Loaded(t)
		source.Mirrored(t)
		source.Run(t, "set", "--window", 1, "--title", fmt.Sprint("Work ", round))
		name := fmt.Sprint("../räume/仕事 ", round)
		source.Run(t, "layout", "save", name)
		fresh.Try(t, source.Run(t, "layout", "export", name).Out, "layout", "import", "-")

		want := "about:blank | " + browsertest.Scene(source.Truth(t), true, true)
		fresh.Run(t, "layout", "restore", name)
		fresh.Is(t, "*"+want)
		for tab := range fresh.Truth(t).Tabs() {
			if !tab.Active && !tab.Asleep() {
				t.Errorf("%s was left awake", tab.URL)
			}
		}
		fresh.Fails(t, 0, fmt.Sprint("Work ", round), "windows")
		fresh.Fails(t, 0, "is open already", "layout", "restore", name)
		fresh.Run(t, "undo")
		fresh.Is(t, "about:blank")
	}
}

func TestRestoreReusesTabsAndClosesNothing(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "^a [G/red: b c] d | e")
	w.Run(t, "layout", "save", "reuse", "--window", 1)
	w.Run(t, "layout", "save", "reuse", "--group", "G")
	if l := decode[layout.Layout](t, w.Run(t, "layout", "show", "reuse", "--json")); l.TabCount() != 2 {
		t.Errorf("the newest version has %d tabs", l.TabCount())
	}
	w.Arrange(t, "d mine b | c x y z")
	b := w.ID(t, "b")
	w.Fails(t, 0, "missing\ta\t", "layout", "diff", "reuse", "--earlier", 1)
	w.Fails(t, 0, "opened 1 tab and reused 3", "layout", "restore", "reuse", "--earlier", 1)
	w.Is(t, "^a [G/red: b c] mine d | x y z")
	if w.ID(t, "b") != b {
		t.Error("b was opened anew")
	}
	w.Run(t, "layout", "delete", "reuse")
	w.Fails(t, 1, "LAYOUT_NOT_FOUND", "layout", "show", "reuse", "--json")
}

func TestRestoreGoesOnPastPagesThatFail(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	w.Handle("old", func(rw http.ResponseWriter, r *http.Request) { http.Redirect(rw, r, "/new", http.StatusFound) })
	// A server that hangs up is what a network that is down looks like.
	w.Handle("down", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	l := layout.Layout{Version: 1, Name: "rough", Windows: []layout.Window{{Tabs: []layout.Tab{
		{URL: w.Address("b"), Active: true}, {URL: "javascript:alert(1)"}, {URL: w.Address("down")}, {URL: "chrome://kill"}, {URL: w.Address("old")},
	}}}}
	for range 2 {
		if _, err := w.Client.Restore(t.Context(), l, false, nil); err == nil || !strings.Contains(err.Error(), "javascript:") || !strings.Contains(err.Error(), "chrome://kill") {
			t.Errorf("the pages that cannot be opened were reported as: %v", err)
		}
		w.Is(t, "a | b down old")
	}
	if !w.Tab(t, "down").Asleep() {
		t.Error("the page that is down was not put to sleep")
	}
}

func TestRestoreCanBeCancelledAndUndone(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	var tabs []layout.Tab
	for i := range 500 {
		tabs = append(tabs, layout.Tab{URL: w.Address(fmt.Sprint("p", i))})
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	outcome, err := w.Client.Restore(ctx, layout.Layout{Name: "big", Windows: []layout.Window{{Tabs: tabs}}}, false, func(p intent.Progress) {
		if p.Done >= 20 && p.Total == 500 {
			cancel()
		}
	})
	if n := w.Truth(t).TabCount(); model.CodeOf(err) != model.Cancelled || n < 20 || n > 250 || len(outcome.Tabs) != n-1 {
		t.Fatalf("with %d tabs open and %d reported: %v", n, len(outcome.Tabs), err)
	}
	w.Run(t, "undo")
	w.Is(t, "a")
}

func TestStashClosesOnlyWhatIsSaved(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a [G/pink: b c]")
	// A file where the folder should be makes saving fail, even for root.
	layouts := filepath.Join(w.Paths.Data, "layouts")
	browsertest.Must(t, errors.Join(os.RemoveAll(layouts), os.WriteFile(layouts, nil, 0o600)))
	w.Fails(t, 1, "nothing was saved or closed", "layout", "stash", "later", "--group", "G")
	w.Is(t, "a [G: b c]")
	browsertest.Must(t, os.Remove(layouts))
	w.Fails(t, 0, "Stashed 2 tabs", "layout", "stash", "later", "--group", "G")
	w.Is(t, "a")
	w.Run(t, "layout", "restore", "later", "--query", "/c")
	w.Is(t, "a [G/pink: c]")
}

func TestImportsNeedNoBrowserAndNeverOverwrite(t *testing.T) {
	w := browsertest.New(t, nil)
	file := write(t, "onetab.txt", "\ufeffMy tabs\r\nhttps://a.example/ | A | B\r\n\r\nhttps://b.example/\r\n")
	said := w.Run(t, "layout", "import", file)
	if !strings.Contains(said.Err, "Read 2 tabs") || !strings.Contains(said.Err, "line 1") {
		t.Errorf("import said %q", said.Err)
	}
	w.Fails(t, 0, "onetab (2)", "layout", "import", file)
	w.Fails(t, 0, "https://a.example/ | A | B", "layout", "export", "onetab", "--format", "onetab")
	w.Fails(t, 1, "nothing was imported", "layout", "import", write(t, "photo.png", "\x89PNG\r\n\x1a\n\x00\x00"))
	huge := write(t, "huge.json", "")
	browsertest.Must(t, os.Truncate(huge, 300<<20))
	w.Fails(t, 1, "limit of 256 MiB", "layout", "import", huge)

	entries := decode[[]layout.Entry](t, w.Run(t, "layout", "list", "--json"))
	if len(entries) != 2 {
		t.Fatalf("the library holds %+v", entries)
	}
	for i, content := range []string{`{"version":2,"name":"x","windows":[]}`, `{"version":1,"na`} {
		e := entries[i]
		browsertest.Must(t, os.WriteFile(e.Path, []byte(content), 0o600))
		w.Fails(t, 1, e.Path, "layout", "show", e.Name)
		w.Run(t, "layout", "import", file, "--name", e.Name)
		if kept, _ := os.ReadFile(e.Path); string(kept) != content {
			t.Errorf("%s was overwritten", e.Path)
		}
	}
	for _, name := range []string{"..", "../../x", "/etc/x", "CON", strings.Repeat("長", 300)} {
		w.Run(t, "layout", "import", file, "--name", name)
	}
	for _, e := range decode[[]layout.Entry](t, w.Run(t, "layout", "list", "--json")) {
		if filepath.Dir(filepath.Dir(e.Path)) != filepath.Join(w.Paths.Data, "layouts") {
			t.Errorf("%q is stored at %s", e.Name, e.Path)
		}
	}
}

func TestRecoveryFromABackupAfterACrash(t *testing.T) {
	const scene = "^a [G/red: b c] d | [H/cyan/collapsed: e] f"
	w := browsertest.New(t, nil).Start(t).Connected(t, 1).Arrange(t, scene)
	backedUp := func(tabs int) {
		browsertest.Eventually(t, func() error {
			if backups := decode[[]layout.Entry](t, w.Run(t, "layout", "backups", "--json")); len(backups) == 0 || backups[0].Tabs != tabs {
				return fmt.Errorf("the backups are %+v", backups)
			}
			return nil
		})
	}
	backedUp(6)
	w.Fails(t, 0, "the newest has 6 tabs (age: now)", "doctor")
	w.Browser.Kill()
	w.Start(t).Connected(t, 1).Arrange(t, "home")
	backedUp(1)
	w.Run(t, "layout", "restore", "--backup")
	w.Is(t, "home | "+scene)

	browsertest.Must(t, filepath.WalkDir(w.Paths.Home, func(path string, entry fs.DirEntry, err error) error {
		if path == w.Launch.ProfileDir {
			return fs.SkipDir
		}
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, info.Mode())
		}
		return nil
	}))

	// The hub writes what is due as it stops, so this shows the switch without waiting.
	browsertest.Must(t, os.WriteFile(w.Paths.Config, []byte("backups = false\n"), 0o600))
	w.Run(t, "open", w.Address("private"), "--wait", "load")
	w.Run(t, "bridge", "stop")
	for _, e := range decode[[]layout.Entry](t, w.Run(t, "layout", "backups", "--json")) {
		if data, _ := os.ReadFile(e.Path); strings.Contains(string(data), "private") {
			t.Errorf("%s was written with backups off", e.Path)
		}
	}
}

func TestTwoBrowsers(t *testing.T) {
	home := browsertest.New(t, nil)
	home.KeepStorage().Start(t).Connected(t, 1).Arrange(t, "^a [G/red: b c] d")
	home.Run(t, "set", "--browser", "Chromium", "--title", "Home")
	work := home.Another(t).Connected(t, 2).Arrange(t, "x")
	home.Run(t, "set", "--browser", "Chromium", "--title", "Work")

	home.Fails(t, 2, "--browser", "open", home.Address("n"))
	home.Fails(t, 0, "\tWork\n", "list", "/x")
	home.Fails(t, 0, "Sent 3 tabs to Work", "send", home.ID(t, "a"), home.ID(t, "b"), home.ID(t, "c"), "--to", "work")
	home.Is(t, "d")
	work.Is(t, "^a x [G/red: b c]")
	home.Run(t, "undo")
	home.Is(t, "^a [G/red: b c] d")
	work.Is(t, "x")
	home.Run(t, "pin", home.ID(t, "d"), work.ID(t, "x"))
	work.Is(t, "^x")

	before := home.Run(t, "browsers").Out
	browsertest.Must(t, errors.Join(home.Browser.Close(), work.Browser.Close()))
	home.Run(t, "bridge", "stop")
	work.Start(t).Connected(t, 1)
	defer work.Browser.Kill()
	home.Start(t).Connected(t, 2)
	for line := range strings.Lines(before) {
		home.Fails(t, 0, strings.Join(strings.Split(line, "\t")[:2], "\t"), "browsers")
	}
	if names := decode[[]struct{ Browser string }](t, home.Run(t, "list", "--json", "--browser", "work")); !slices.ContainsFunc(names, func(r struct{ Browser string }) bool { return r.Browser == "Work" }) {
		t.Errorf("--browser work lists %v", names)
	}
}

func TestAutostartEntryStartsTheHub(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this reads the entry as a Linux desktop does")
	}
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	w := browsertest.New(t, nil)
	w.Run(t, "setup", "--autostart")
	entries, _ := filepath.Glob(filepath.Join(config, "autostart", "tabtiller*.desktop"))
	if len(entries) != 1 {
		t.Fatalf("the entries are %v", entries)
	}
	entry, _ := os.ReadFile(entries[0])
	_, command, _ := strings.Cut(string(entry), "Exec=")
	w.Fails(t, 3, "not running", "bridge", "status")
	browsertest.Must(t, exec.Command("sh", "-c", command).Run())
	w.Run(t, "bridge", "status")
	w.Run(t, "setup", "--autostart=false")
	if _, err := os.Stat(entries[0]); err == nil {
		t.Error("the entry is still there")
	}
}
