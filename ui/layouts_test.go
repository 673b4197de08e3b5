package ui_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

func TestLayouts(t *testing.T) {
	u := start(t, "a [R/red: bee cow] d | e")
	library := u.w.Client.Library()
	u.keys("j j space / 'cow' enter L")
	for _, c := range [][3]string{{"marked", "M", "1 tab"}, {"filter", "F", "1 tab"}, {"group", "G", "2 tabs"}, {"window", "W", "4 tabs"}, {"every", "All/día", "5 tabs"}} {
		u.keys("s '" + c[0] + "' enter '" + c[1] + "' enter").Sees("Saved " + c[2] + " as “" + c[1] + "”")
	}
	u.keys("esc esc L S 'group' enter enter").Sees("Stashed 2 tabs as “R”", "+ missing")
	u.is("a d | e")
	u.keys("S 'every' enter 'gone' enter").Sees("Stash 3 tabs as “gone”?", "quits")
	if u.keys("n").Sees("Nothing was changed"); library.Has("gone") {
		t.Error("a stash that was declined was saved")
	}

	u.keys("/ 'dia' enter").Sees("≡ All/día", "3 open, 0 moved, 2 missing")
	u.Lacks("≡ W")
	u.keys("enter / 'cow' enter G space esc").Sees("restore 1 shown")
	u.keys("space").Sees("restore 1 marked")
	u.keys("r").Sees("u to undo")
	if scene := browsertest.Scene(u.w.Truth(t), false, false); !strings.Contains(scene, "[R: cow]") || strings.Contains(scene, "bee") {
		t.Errorf("the marked part was not what was restored: %s", scene)
	}
	u.keys("u").is("a d | e")
	u.keys("L / 'dia' enter r").is("a [R/red: bee cow] d | e")

	// A search finds a layout by a tab in it.
	u.keys("L / '/bee' enter").Sees("≡ M", "≡ W")
	u.Lacks("≡ F")
	u.keys("esc s 'every' enter 'M' enter").Sees("M, version 2 of 2", "5 open")
	u.keys("<").Sees("M, version 1 of 2", "4 other tabs")
	u.keys("o").Sees("Open, but not in M", "“cow”")
	u.keys("esc x").Sees("Delete “M”?", "1 earlier version")
	if u.keys("n x y").Sees("Deleted “M”"); library.Has("M") || !library.Has("W") {
		t.Error("the wrong layout was deleted")
	}

	old := layout.Layout{Saved: time.Now(), Windows: []layout.Window{{Tabs: []layout.Tab{{URL: u.w.Address("lost"), Title: "lost"}}}}}
	_, err := library.Backup("another", "run", recovery.Record{Open: old})
	browsertest.Must(t, err)
	u.keys("esc L / '/lost' enter").Sees("newest backup: just now", "↺", "1 missing")
	u.keys("r").is("a [R: bee cow] d | e | lost")
}

func TestRestoreShowsProgressAndCanBeCancelled(t *testing.T) {
	w, release := browsertest.Shared(t), make(chan struct{})
	defer close(release)
	w.Handle("slower", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	many := layout.Layout{Name: "many", Windows: make([]layout.Window, 1)}
	for i := range 60 {
		many.Windows[0].Tabs = append(many.Windows[0].Tabs, layout.Tab{URL: fmt.Sprint(w.Address("slower"), "?", i)})
	}
	browsertest.Must(t, w.Client.Library().Save(many.Normalized()))
	u := start(t, "a")
	u.keys("L r").Sees("of 60", "esc cancels")
	u.keys("esc").Sees("cancelled after opening")
	if n := w.Truth(t).TabCount(); n > 60 {
		t.Errorf("all the tabs were opened: there are %d", n)
	}
}
