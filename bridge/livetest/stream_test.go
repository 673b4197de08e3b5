package livetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestWatchPrintsLines(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	command := stream(t, w, nil, "watch", "--filter", "Odd", "--limit", 1)
	w.Chrome(t, nil, `await chrome.tabGroups.update(await chrome.tabs.group({tabIds: %s}), {title: "Odd\u009b\u202e"})`, w.ID(t, "b"))
	command.ends(t, 0)
	var line map[string]any
	must(t, json.Unmarshal([]byte(command.out.String()), &line))
	equal(t, fmt.Sprint(slices.Sorted(maps.Keys(line))), "[args cursor event time]")
	has(t, command.out.String(), `"event":"tabGroups.onUpdated"`, `Odd\u009b\u202e`)
}

func TestSlowReaderLosesOnlyItsOwnAndIsTold(t *testing.T) {
	w := undisturbed(t)
	pipe, stdout, err := os.Pipe()
	must(t, err)
	defer pipe.Close()
	slow, quick := stream(t, w, stdout, "watch", stored, "--buffer", 5), stream(t, w, nil, "watch", stored)
	const events = 100
	fire(t, w, append(slices.Repeat([]string{strings.Repeat("x", 10_000)}, events-1), "last")...)
	quick.out.shows(t, "last")
	equal(t, strings.Count(quick.out.String(), "\n"), events)

	printed, dropped := 0, 0
	for lines := bufio.NewScanner(pipe); !strings.Contains(lines.Text(), "last") && lines.Scan(); printed++ {
		var line struct{ Dropped int }
		must(t, json.Unmarshal(lines.Bytes(), &line))
		dropped += line.Dropped
	}
	equal(t, printed+dropped, events)
	slow.err.shows(t, "dropped")
}

func TestStreamsEndQuietlyWithTheirPipe(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a")
	for _, args := range [][]any{{"watch", stored}, {"console", w.ID(t, "a")}, {"logs"}} {
		pipe, stdout, err := os.Pipe()
		must(t, err)
		command := stream(t, w, stdout, args...)
		pipe.Close()
		command.ends(t, 0)
		equal(t, command.err.String(), "watching\n")
	}
	becomes(t, w, false, listened)
}

func TestConsole(t *testing.T) {
	w := browsertest.Shared(t)
	w.Page("chatty", `<link rel="icon" href="data:,"><script>console.log("%cearly %d", "color:red", 1)</script>`)
	tab := w.Arrange(t, "a chatty").ID(t, "chatty")
	all, errors := stream(t, w, nil, "console", tab), stream(t, w, nil, "console", tab, "--level", "error", "--json", "--limit", 1)
	w.Run(t, "eval", tab, `console.warn("two\nlines\x1b[2J", {a: [2], b: "c"}); setTimeout(() => { throw new Error("boom") })`)
	all.out.shows(t, "\terror\tUncaught Error: boom")
	has(t, all.out.String(), "\tinfo\tearly 1\n", "\twarning\ttwo lines\ufffd[2J {a: Array(1), b: \"c\"}\n")
	errors.ends(t, 0)
	has(t, errors.out.String(), `"level":"error"`, "boom")
	w.Fails(t, 2, "is not a level", "console", tab, "--level", "loud")

	w.Fails(t, 1, "'Nowhere.enable' wasn't found", "watch", "--cdp", tab, "Nowhere")
	network := stream(t, w, nil, "watch", "--cdp", tab, "Network.responseReceived", "--filter", "/fetched", "--limit", 1)
	w.Run(t, "eval", tab, `fetch("/fetched").then((r) => r.status)`)
	network.ends(t, 0)
	has(t, network.out.String(), `"event":"Network.responseReceived"`)

	w.Run(t, "close", tab)
	all.ends(t, 1)
	has(t, all.err.String(), "the tab closed")
}

func TestLogHoldsNoSecrets(t *testing.T) {
	w := browsertest.Shared(t)
	logs := stream(t, w, nil, "logs")
	w.Fails(t, 1, "hunter2", "call", "tabs.query", `[{"url":"nonsense://me:hunter2@x/?token=hunter2"}]`)
	w.Fails(t, 1, "hunter2", "call", "https://me:hunter2@x/?token=hunter2")
	w.Fails(t, 1, "No tab with id", "call", "tabs.get", "[7]")
	logs.out.shows(t, "\terror\ttabs.get failed: No tab with id: 7")
	text := logs.out.String()
	has(t, text, "connected to the hub", "tabs.query failed")
	if strings.Contains(text, "hunter2") || strings.Contains(text, "token") || strings.Contains(text, w.Setup.Secret) {
		t.Fatal(text)
	}
}
