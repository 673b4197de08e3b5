package finding

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model/finder"
)

func TestMain(m *testing.M) { bt.Main(m) }

// own starts a browser of the test's own that keeps its id across restarts.
func own(t *testing.T, config string) *bt.World {
	t.Helper()
	w := bt.New(t, nil)
	configure(t, w, config)
	return w.KeepStorage().Start(t).Connected(t, 1)
}

// shared returns the package's browser with nothing recorded.
func shared(t *testing.T, config string) *bt.World {
	t.Helper()
	w := bt.Shared(t).Arrange(t, "start")
	configure(t, w, config)
	w.Run(t, "forget", "--all", "--yes")
	return w
}

func configure(t *testing.T, w *bt.World, config string) {
	t.Helper()
	bt.Must(t, os.WriteFile(w.Paths.Config, []byte(config), 0o600))
}

// says serves a page with a body.
func says(w *bt.World, name, body string) {
	w.Page(name, "<!doctype html><title>"+name+`</title><link rel="icon" href="data:,">`+body)
}

func find(t *testing.T, w *bt.World, args ...any) (results []finder.Result) {
	t.Helper()
	bt.Must(t, json.Unmarshal([]byte(w.Run(t, append([]any{"find", "--json"}, args...)...).Out), &results))
	return results
}

// finds waits until a search gives results of these kinds and titles, as in "open:a closed:b".
func finds(t *testing.T, w *bt.World, want string, args ...any) (results []finder.Result) {
	t.Helper()
	bt.Eventually(t, func() error {
		results = find(t, w, args...)
		var have []string
		for _, r := range results {
			have = append(have, string(r.Kind)+":"+r.Title)
		}
		if strings.Join(have, " ") != want {
			return fmt.Errorf("find %v gives %q, not %q", args, have, want)
		}
		return nil
	})
	return results
}

// onDisk lists tabtiller's files, and the extension's storage, that hold a text in any case.
func onDisk(t *testing.T, w *bt.World, text string) (places []string) {
	t.Helper()
	bt.Must(t, filepath.WalkDir(w.Paths.Home, func(path string, entry fs.DirEntry, _ error) error {
		if path == w.Launch.ProfileDir {
			return fs.SkipDir
		}
		if data, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(data)), text) {
			places = append(places, path)
		}
		return nil
	}))
	if strings.Contains(strings.ToLower(w.Stored(t)), text) {
		places = append(places, "the extension's storage")
	}
	return places
}

func nowhere(t *testing.T, w *bt.World, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if places := onDisk(t, w, text); places != nil {
			t.Errorf("%q is in %v", text, places)
		}
	}
}

// discard puts a tab to sleep as the browser does by itself.
func discard(t *testing.T, w *bt.World, name string) {
	t.Helper()
	w.Chrome(t, nil, `await chrome.tabs.discard(%s)`, w.ID(t, name))
	w.Mirrored(t)
}

func restartHub(t *testing.T, w *bt.World) {
	t.Helper()
	w.Run(t, "bridge", "stop")
	w.Connected(t, 1)
}
