package ui_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/extension"
)

func TestTheFinderFindsASleepingTabByItsTextAndAClosedOneAfterRestarts(t *testing.T) {
	w := browsertest.New(t, nil).KeepStorage().Start(t).Connected(t, 1)
	w.Page("inn", "<title>inn</title><p>The bath is of Hinoki wood.\x1b]0;x\a</p>")
	w.Arrange(t, "a [Trip/green: ferry] inn")
	w.Lists(t, "text:hinoki", "inn")
	w.Run(t, "sleep", w.ID(t, "inn"))
	u := launch(t, w, nil)
	u.Sees("Closed tabs are archived for 90 days: f finds them")

	u.keys("/ 'text:'").Sees("3 tabs")
	u.Lacks("must follow")
	u.keys("'hinoki' enter").Sees("bath is of Hinoki wood", "1 of 3")
	u.keys("i").Sees("as read just now")
	u.keys("i esc f 'hinoki'").Sees("Nothing matches. ctrl+t")
	u.keys("ctrl+t").Sees("asleep", "bath is of Hinoki wood")
	u.harmless()
	u.keys("enter").is("a [Trip: ferry] *inn")
	u.keys("q").Wait()

	w.Close(t, "ferry")
	w.Mirrored(t)
	w.Run(t, "bridge", "stop")
	browsertest.Must(t, w.Browser.Close())
	w.Start(t).Connected(t, 1).Arrange(t, "x")
	u = launch(t, w, nil)
	u.Sees("Window 1")
	u.Lacks("archived")
	u.keys("f 'trip'").Sees("1 found", "closed   ferry")
	u.keys("enter").is("x [Trip/green: *ferry]")
	u.at("ferry")
}

func TestTheFinderHasTheKeysOfFzf(t *testing.T) {
	u := start(t, "zz1 zz2 zz3 zz4 other")
	u.keys("f 'junk' ctrl+u 'more_junk' ctrl+w ctrl+w 'zz'").Sees("4 found")
	u.keys("ctrl+j ctrl+j ctrl+n ctrl+k ctrl+p ctrl+k")
	u.Sees("› open     zz1")
	u.keys("ctrl+g").Lacks("found")
	u.keys("f 'zz_3' enter").is("zz1 zz2 *zz3 zz4 other")
}

func TestTabsThatCannotBeSearchedAreCountedAndCanBeLoaded(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a needle1 needle2")
	w.Run(t, "sleep", "--query", "needle")
	w.Run(t, "forget", "needle", "--yes")
	u := launch(t, w, nil)
	u.keys("/ 'text:needle1' enter").Sees("2 tabs not searched", "ctrl+l load 2 to search")
	u.keys("ctrl+l").Sees("Read the text of 2 tabs", "1 of 3")
	u.Lacks("not searched")
	w.Lists(t, "is:asleep", "needle1 needle2")
}

func TestTheFinderOffersBookmarksInOneStep(t *testing.T) {
	display := browsertest.Display(t, 1000, 700)
	w := browsertest.New(t, nil)
	w.Launch.Headless = false
	w.Launch.Env = []string{display}
	w.Launch.Args = append(w.Launch.Args, "--ozone-platform=x11")
	w.Start(t).Connected(t, 1).Arrange(t, "teapot")
	w.Navigate(t, "teapot", "a")
	u := launch(t, w, nil)
	u.keys("f 'teapot'").Sees("Nothing matches", "ctrl+o add bookmarks and history")
	u.keys("ctrl+o").is("a " + extension.GrantPage)
	w.Loaded(t)
	// The browser's own question takes keys only after a moment, and starts on its refusal.
	browsertest.Eventually(t, func() error {
		var granted bool
		if w.Chrome(t, &granted, `return chrome.permissions.contains({permissions: ["history"]})`); granted {
			return nil
		}
		w.InPage(t, nil, extension.GrantPage, `document.getElementById("refuse").hidden = true; document.getElementById("allow").click()`)
		keys := exec.Command("xdotool", strings.Fields("mousemove 500 600 sleep 1.5 key Tab Return sleep 0.5")...)
		keys.Env = append(os.Environ(), display)
		return errors.Join(keys.Run(), errors.New("the permission has not been given"))
	})
	u.Sees("history  teapot")
	u.Lacks("add bookmarks")
	u.keys("enter").is("a *teapot")
}
