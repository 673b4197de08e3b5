package livetest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

var ofStored = bridge.WatchSpec{Events: []string{stored}}

const listened = "chrome." + stored + ".hasListeners()"

func TestCursors(t *testing.T) {
	w := undisturbed(t)
	events := watch(t, w.Client, ofStored)
	fire(t, w, "one", "two", "three", "four")

	first := read(t, events, bridge.ReadOptions{Limit: 1})
	equal(t, fmt.Sprint(values(first.Entries), first.HasMore, first.Reset), "onetrue false")
	equal(t, values(read(t, events, bridge.ReadOptions{Filter: "three"}).Entries), "three")
	if rest := read(t, events, bridge.ReadOptions{}); rest.HasNews() || rest.HasMore {
		t.Fatalf("the filter did not advance past what it skipped: %+v", rest)
	}
	equal(t, values(read(t, events, bridge.ReadOptions{Cursor: first.Cursor, Limit: 2}).Entries), "two three")
	equal(t, values(read(t, events, bridge.ReadOptions{Cursor: events.Start()}).Entries), "one two three four")
	equal(t, len(read(t, events, bridge.ReadOptions{}).Entries), 0)
	_, err := events.Read(within(t), bridge.ReadOptions{Cursor: "yesterday"})
	refused(t, err, model.Usage, "not a cursor")
}

func TestOverflowIsCounted(t *testing.T) {
	w := undisturbed(t)
	usual := watch(t, w.Client, ofStored)
	config(t, w, "watch_buffer = 3")
	configured, given := watch(t, w.Client, ofStored), watch(t, w.Client, bridge.WatchSpec{Events: []string{stored}, Buffer: 2})
	fire(t, w, append(strings.Fields(strings.Repeat("early ", 500)), "a", "b", "c")...)

	batch := read(t, usual, bridge.ReadOptions{})
	equal(t, [2]int{batch.Dropped, len(batch.Entries)}, [2]int{3, 500})
	batch = read(t, configured, bridge.ReadOptions{Filter: `"c"`})
	equal(t, fmt.Sprint(values(batch.Entries), batch.Dropped), "c500")
	batch = read(t, given, bridge.ReadOptions{})
	equal(t, fmt.Sprint(values(batch.Entries), batch.Dropped), "b c501")
	equal(t, read(t, given, bridge.ReadOptions{}).Dropped, 0)

	fire(t, w, strings.Repeat("é", wire.MaxEntryBytes))
	big := entry(t, given, "")
	if !big.Truncated || len(big.Args[0]) > wire.MaxEntryBytes || !json.Valid(big.Args[0]) {
		t.Fatalf("truncated is %t with %d bytes", big.Truncated, len(big.Args[0]))
	}
}

func TestWatchesLeaveNoListener(t *testing.T) {
	w := browsertest.Shared(t)
	becomes(t, w, false, listened)
	events := watch(t, w.Client, ofStored)
	becomes(t, w, true, listened)
	must(t, events.Close(within(t)))
	becomes(t, w, false, listened)
	equal(t, read(t, events, bridge.ReadOptions{}).Closed, true)

	client := w.NewClient()
	defer client.Close()
	events = watch(t, client, ofStored)
	becomes(t, w, true, listened)
	client.Close()
	becomes(t, w, false, listened)
	equal(t, read(t, events, bridge.ReadOptions{}).Closed, true)

	_, err := w.Client.Watch(within(t), bridge.WatchSpec{Events: []string{stored, "tabs.onNothing"}})
	refused(t, err, model.BrowserError, "tabs.onNothing")
	becomes(t, w, false, listened)
}

func TestWatchesEndWithTheirSession(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	w.Run(t, "open", w.Address("b"), "--session", "task")
	own, other := stream(t, w, nil, "watch", stored, "--session", "task"), watch(t, w.Client, bridge.WatchSpec{})
	becomes(t, w, true, listened)
	w.Run(t, "session", "finish", "task")
	own.ends(t, 1)
	has(t, own.err.String(), "session was finished")
	becomes(t, w, false, listened)
	equal(t, read(t, other, bridge.ReadOptions{}).Closed, false)
}

func TestWatchesAreRefusedClearly(t *testing.T) {
	w := browsertest.Shared(t)
	w.Fails(t, 2, "needs a response, a Port", "watch", "runtime.onConnect")
	w.Fails(t, 2, "needs a response", "watch", "webRequest.onBeforeRequest", "--args", `[{"urls":[]},["blocking"]]`)
	w.Fails(t, 2, "is a method", "watch", "tabs.query")
	w.Fails(t, 2, "takes 0 filter arguments", "watch", "tabs.onUpdated", "--args", "[{}]")
	w.Fails(t, 1, "did you mean tabs.onUpdated", "watch", "tabs.onUpdaetd")
	w.Fails(t, 1, "setup --permission bookmarks", "watch", "bookmarks.onCreated")

	client := w.NewClient()
	defer client.Close()
	var last *bridge.Watch
	for range wire.MaxClientWatches {
		last = watch(t, client, bridge.WatchSpec{})
	}
	_, err := client.Watch(within(t), bridge.WatchSpec{})
	refused(t, err, model.LimitExceeded, "64 watches")
	must(t, last.Close(within(t)))
	watch(t, client, bridge.WatchSpec{})
}

func TestFilterArgumentsReachChrome(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	popups := watch(t, w.Client, bridge.WatchSpec{Events: []string{"chrome.windows.onCreated"}, Args: []json.RawMessage{[]byte(`{"windowTypes":["popup"]}`)}})
	w.Chrome(t, nil, `for (const type of ["normal", "popup"]) await chrome.windows.create({type, url: %s})`, w.Address("b"))
	has(t, string(entry(t, popups, "").Args[0]), `"type":"popup"`)
}

func TestRestartsShowAsResets(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	tab, other := w.ID(t, "a"), w.ID(t, "b")
	events, console := watch(t, w.Client, ofStored), watch(t, w.Client, bridge.WatchSpec{Source: wire.SourceConsole, Tab: tab})
	command := stream(t, w, nil, "watch", stored, "--filter", "after")
	for i, restart := range []func(){
		func() {
			must(t, w.Browser.StopWorker(within(t), extension.ID))
			// The gap is told of as it begins. Any new tab then wakes the worker.
			until(t, events, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Reset })
			must(t, w.Browser.CDP(within(t), "", "Target.createTarget", map[string]any{"url": w.Address("c")}, nil))
		},
		func() { w.KillHub(t) },
	} {
		_, err := w.Client.Eval(within(t), other, "1")
		must(t, err)
		fire(t, w, "before")
		entry(t, events, "before")
		restart()
		for _, each := range []*bridge.Watch{events, console} {
			if until(t, each, bridge.ReadOptions{}, func(b bridge.Batch) bool { return b.Reset }).Browsers == 0 {
				eventually(t, func() error { return count(read(t, each, bridge.ReadOptions{}).Browsers, 1) })
			}
		}
		// The attachment that nobody uses any more has gone with the connection.
		becomes(t, w, false, debugged(other))
		eventually(t, func() error {
			open, err := w.Client.Activity(within(t))
			must(t, err)
			return count(len(open.Watches), 3)
		})
		mark := fmt.Sprint("after", i)
		fire(t, w, mark)
		entry(t, events, mark)
		w.Run(t, "eval", tab, "console.log('"+mark+"')")
		entry(t, console, mark)
		command.out.shows(t, mark)
		has(t, strings.Split(command.out.String(), "\n")[i], `"reset":true`)
	}
	has(t, command.err.String(), "reset, events may have been missed")
}

func count(got, want int) error {
	if got != want {
		return fmt.Errorf("there are %d, not %d", got, want)
	}
	return nil
}
