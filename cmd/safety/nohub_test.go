package safety_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

// openWindow opens pages in a new window, with no word to the hub.
func openWindow(t *testing.T, w *bt.World, incognito bool, names string) {
	t.Helper()
	var urls []string
	for name := range strings.FieldsSeq(names) {
		urls = append(urls, w.Address(name))
	}
	w.Chrome(t, nil, `await chrome.windows.create({url: %s, incognito: %s})`, urls, incognito)
	w.Loaded(t)
}

func TestADayWithNoHubIsRecovered(t *testing.T) {
	w := own(t, pages("old", 5))
	bt.Must(t, w.Browser.Close())
	w.Connected(t, 0).Run(t, "bridge", "stop")

	w.Start(t)
	openWindow(t, w, false, "gone1 gone2")
	w.Copied(t, "gone2")
	w.CloseWindow(t, "gone1")
	openWindow(t, w, false, "a b c d byhand")
	openWindow(t, w, false, "e f")
	w.Chrome(t, nil, `await chrome.tabGroups.update(await chrome.tabs.group({tabIds: %s, createProperties: {windowId: %s}}), {title: "Named", color: "red"})`,
		w.ID(t, "b"), w.Tab(t, "b").WindowID)
	w.Copied(t, "Named")
	w.Close(t, "byhand")
	w.CloseWindow(t, "e")
	changed := time.Now()
	w.Copied(t, `"closed":[{`)
	if took := time.Since(changed); took > 10*time.Second {
		t.Errorf("the copy took %v", took)
	}
	w.Browser.Kill()
	// An empty start in between changes nothing.
	w.Start(t).Copied(t, "about:blank")
	w.Browser.Kill()

	w.Start(t)
	says(t, w.Run(t, "layout", "restore", "--backup"), "An earlier loss of 5 tabs")
	w.Is(t, "about:blank | a [Named/red: b] c d | e f")
	bt.Eventually(t, func() error {
		if stored := w.Stored(t); strings.Contains(stored, "localhost") {
			return fmt.Errorf("the extension keeps a copy that the hub has: %s", stored)
		}
		return nil
	})
}

func TestTheLatestOfManyDaysWithNoHubIsRecovered(t *testing.T) {
	w := bt.New(t, nil).KeepStorage().Start(t)
	openWindow(t, w, false, pages("latest", 5))
	w.Copied(t, "latest4")
	// Nine earlier days, each of them fuller, use up the room for copies.
	w.Chrome(t, nil, `const [[key, copy]] = Object.entries(await chrome.storage.local.get(null)).filter(([key]) => key.startsWith("copy "));
		const fuller = JSON.parse(JSON.stringify({...copy, run: "earlier"}).replaceAll("latest", "earlier"));
		fuller.open.windows.push(fuller.open.windows.at(-1));
		await chrome.storage.local.set({"copy 000000010": copy});
		for (let day = 1; day < 10; day++) await chrome.storage.local.set({["copy 00000000" + day]: fuller});`)
	for _, next := range []string{"copy 000000011", "copy 000000012"} {
		w.Browser.Kill()
		w.Start(t).Copied(t, next)
	}
	w.Run(t, "layout", "restore", "--backup")
	w.Lists(t, "latest", pages("latest", 5))
}

func TestWhatWasReopenedAndThenClosedWithNoHubStaysClosed(t *testing.T) {
	w := bt.New(t, nil).KeepStorage().Start(t)
	openWindow(t, w, false, pages("p", 5))
	w.Copied(t, "p4")
	w.Browser.Kill()
	w.Start(t).Copied(t, "copy 000000002")
	w.Open(t, "p0", "p1", "p2", "p3", "p4", "more")
	w.Copied(t, "more")
	w.Close(t, "p1", "p2", "p3")
	w.Open(t, "last")
	w.Copied(t, "/last")
	w.Browser.Kill()
	w.Start(t).Connected(t, 1)
	if said := recovers(t, w, "about:blank | p0 p4 more last"); strings.Contains(said.Out+said.Err, "earlier loss") {
		t.Errorf("the closed tabs count as lost: %s%s", said.Out, said.Err)
	}
}

func TestTheExtensionsCopyHeedsIncognitoAndTheConfig(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Incognito = true
	w.Start(t)
	openWindow(t, w, true, "HIDDEN")
	openWindow(t, w, false, "public")
	w.Copied(t, "public")
	if stored := w.Stored(t); strings.Contains(stored, "HIDDEN") {
		t.Errorf("the copy holds something incognito: %s", stored)
	}

	bt.Must(t, os.WriteFile(w.Paths.Config, []byte("backups = false\n"), 0o600))
	w.Run(t, "setup")
	w.Try(t, "", "bridge", "stop")
	openWindow(t, w, false, "private")
	bt.Eventually(t, func() error {
		if stored := w.Stored(t); strings.Contains(stored, "localhost") {
			return fmt.Errorf("with backups off, the extension keeps %s", stored)
		}
		return nil
	})
	w.Connected(t, 1).Run(t, "bridge", "stop")
	if files := backupFiles(t, w); len(files) > 0 {
		t.Errorf("with backups off, the hub wrote %v", files)
	}
}

func TestABrowserWithNoWindowConnectsOpensAndRecovers(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Args = append(w.Launch.Args, "--keep-alive-for-test")
	w.Start(t).Connected(t, 1).Arrange(t, "a [G/red: b]")
	w.CloseWindow(t, "a")
	w.Is(t, "")
	w.Mirrored(t)
	w.Run(t, "bridge", "stop")
	w.Run(t, "open", w.Address("new"))
	w.Is(t, "new")
	recovers(t, w, "new | a [G/red: b]")
}

func TestAFailedGreetingBacksOffAndShows(t *testing.T) {
	w := bt.New(t, nil)
	relay := w.Relay(t)
	attempts := make(chan time.Time, 10_000)
	relay.Judge(func(call wire.NativeCall) bt.Fate {
		if call.Method == "windows.getAll" {
			attempts <- time.Now()
			return bt.Refuse
		}
		return bt.Pass
	})
	w.Start(t).Run(t, "bridge", "start")
	first, last := <-attempts, time.Time{}
	for range 3 {
		last = <-attempts
	}
	if took := last.Sub(first); took < time.Second {
		t.Errorf("the browser dialled four times in %v", took)
	}
	w.Fails(t, 1, "cannot be read", "doctor")
	w.Fails(t, 3, "cannot be read", "list")
	relay.Judge(nil)
	if said := w.Connected(t, 1).Run(t, "bridge", "status"); strings.Contains(said.Out+said.Err, "cannot be read") {
		t.Errorf("the problem is still shown: %s", said.Out)
	}
}
