package hub_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

func status(t *testing.T, w *browsertest.World) wire.Status {
	t.Helper()
	looker := bridge.New(bridge.Options{Paths: w.Paths, NoStart: true})
	defer looker.Close()
	s, err := looker.Status(t.Context(), false)
	browsertest.Must(t, err)
	return s
}

func TestTwentyCommandsAtOnceMakeOneHub(t *testing.T) {
	w := browsertest.New(t, nil)
	// What a killed hub leaves of its locks is no obstacle.
	for _, lock := range []string{"hub.lock", "start.lock"} {
		browsertest.Must(t, os.WriteFile(w.Paths.InState(lock), []byte("4242\n"), 0o600))
	}
	said := make([][]byte, 20)
	var commands sync.WaitGroup
	for i := range said {
		commands.Go(func() { said[i], _ = w.Command("bridge", "start").CombinedOutput() })
	}
	commands.Wait()
	for _, text := range said {
		if !strings.Contains(string(text), fmt.Sprintf("process %d)", status(t, w).PID)) {
			t.Errorf("a command said %q", text)
		}
	}
	if log, _ := os.ReadFile(w.Paths.Log()); strings.Count(string(log), "listening") != 1 {
		t.Errorf("the log is\n%s", log)
	}
}

func TestANewerClientReplacesTheHubAndRunningOnesRespectStop(t *testing.T) {
	w := browsertest.New(t, nil)
	old, err := browsertest.BuildVersion(t.TempDir(), "v0.0.0-0.aged")
	browsertest.Must(t, err)
	runOld := func() {
		cmd := w.Command("bridge", "start")
		cmd.Path = old
		browsertest.Must(t, cmd.Run())
	}
	runOld()
	if hub := status(t, w); hub.Version != "v0.0.0-0.aged" {
		t.Fatalf("the hub is %s", hub.Version)
	}
	w.Run(t, "bridge", "start")
	replaced := status(t, w)
	if runOld(); replaced.Version != wire.Version() || status(t, w).PID != replaced.PID {
		t.Errorf("the hub became %+v, and then %+v", replaced, status(t, w))
	}

	w.Feed(t, modeltest.Generate(1, modeltest.Shape{Tabs: 1, Windows: 1}), wire.Protocol-1)
	w.Fails(t, 3, "too old: run `tabtiller setup`, then reload it", "list")

	_, err = w.Client.Status(t.Context(), false)
	browsertest.Must(t, err)
	w.Run(t, "bridge", "stop")
	browsertest.Eventually(t, func() error {
		if _, err := w.Client.Status(t.Context(), false); !errors.Is(err, bridge.ErrNoHub) {
			return fmt.Errorf("a running client got %w", err)
		}
		return nil
	})
	w.Fails(t, 3, "not running", "bridge", "status")
}

func TestDamagedStateFilesAreKeptAndNamed(t *testing.T) {
	w := browsertest.New(t, nil).Start(t).Connected(t, 1).Arrange(t, "a b")
	w.Run(t, "set", "--window", 1, "--title", "Work")
	w.Run(t, "bridge", "stop")
	damaged, _ := filepath.Glob(w.Paths.InState("notes", "*.json"))
	damaged = append(damaged, w.Paths.InState("history.jsonl"), w.Paths.InState("browsers.json"))
	for _, path := range damaged {
		browsertest.Must(t, os.WriteFile(path, []byte("{\"vers\x00"), 0o600))
	}
	w.Connected(t, 1).Run(t, "close", w.ID(t, "b"))
	w.Run(t, "undo")
	w.Is(t, "a b")
	for _, path := range damaged {
		w.Fails(t, 0, path+".damaged-1", "bridge", "status")
		if kept, _ := os.ReadFile(path + ".damaged-1"); string(kept) != "{\"vers\x00" {
			t.Errorf("%s was not kept", path)
		}
	}

	browsertest.Must(t, os.WriteFile(w.Paths.SetupFile(), nil, 0o600))
	w.Fails(t, 1, "run `tabtiller setup` to pair again", "list")
	w.Run(t, "setup")
	w.Connected(t, 1)
}

func TestABrokenPlanSaysHowFarItGotAndCanBeUndone(t *testing.T) {
	const scene = "^a b [G/red: c d] e | f"
	w := browsertest.New(t, nil)
	relay := w.Relay(t)
	w.Start(t).Connected(t, 1).Arrange(t, scene)
	sent := map[string]int{}
	at := func(method string, fate browsertest.Fate) {
		relay.Judge(func(call wire.NativeCall) browsertest.Fate {
			if sent[call.Method]++; call.Method == method {
				return fate
			}
			return browsertest.Pass
		})
	}
	count := func(method string) int {
		relay.Judge(nil)
		defer clear(sent)
		return sent[method]
	}

	at("tabGroups.update", browsertest.Refuse)
	w.Fails(t, 1, "not done: make the group New", "group", w.ID(t, "b"), w.ID(t, "e"), "--title", "New")
	if n := count("tabs.group"); n != 1 {
		t.Errorf("the group was made %d times", n)
	}
	w.Is(t, "^a [: b e] [G: c d] | f")
	w.Run(t, "undo")
	w.Is(t, scene)

	at("tabs.update", browsertest.Cut)
	w.Fails(t, 4, "may or may not have happened", "merge", "--to", 2)
	count("")
	w.Is(t, "a f b [G: c d] e")
	w.Connected(t, 1).Run(t, "undo")
	w.Is(t, "f | ^a b [G/red: c d] e")

	at("tabs.remove", browsertest.PassAndCut)
	w.Fails(t, 4, "OUTCOME_UNKNOWN", "close", w.ID(t, "c"), "--json")
	w.Is(t, "f | ^a b [G: d] e")
	w.Connected(t, 1)
	if n := count("tabs.remove"); n != 1 {
		t.Errorf("the close was sent %d times", n)
	}
	w.Run(t, "undo")
	w.Is(t, "f | ^a b [G/red: c d] e")

	// An idle hub asks the browser nothing, and both ends notice a socket that has died.
	w.Mirrored(t)
	before := w.Client.Seen()
	at("", browsertest.Pass)
	relay.Silence()
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {pinned: true})`, w.ID(t, "f"))
	browsertest.Eventually(t, func() error {
		if _, err := w.Client.Status(t.Context(), false); err != nil || w.Client.Seen() == before {
			return fmt.Errorf("the hub has noticed nothing: %w", err)
		}
		return nil
	})
	w.Mirrored(t)
	if n := count("windows.getAll"); n != 1 {
		t.Errorf("the browser was read %d times, not once on its return", n)
	}
}

func TestAPromptAndAHungPageBlockNothing(t *testing.T) {
	w := browsertest.New(t, nil).Start(t).Connected(t, 1).Arrange(t, "a b draft@mail hung@slow")
	w.InPage(t, nil, "hung@slow", `setTimeout(() => { for (;;); })`)
	session := w.InPage(t, nil, "draft@mail", `onbeforeunload = (e) => e.preventDefault(); 0`)
	browsertest.Must(t, w.Browser.CDP(t.Context(), session, "Page.enable", nil, nil))

	waiting, closed := make(chan string, 100), make(chan error, 1)
	closing := intent.Intent{Kind: intent.Close, Tabs: []model.TabID{w.ID(t, "draft@mail")}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, err := w.Client.Do(ctx, closing, func(p intent.Progress) { waiting <- p.Text })
		closed <- err
	}()
	select {
	case text := <-waiting:
		if text != "waiting for you in the browser" {
			t.Errorf("the close said %q", text)
		}
	case err := <-closed:
		t.Fatalf("the close did not wait: %v", err)
	}
	w.Fails(t, 1, "does not answer", "adopt", w.ID(t, "hung@slow"))
	w.Run(t, "group", w.ID(t, "a"), w.ID(t, "hung@slow"), "--title", "G")
	w.Is(t, "[G: a hung@slow] b draft@mail")
	w.Run(t, "undo")

	browsertest.Must(t, w.Browser.CDP(t.Context(), session, "Page.handleJavaScriptDialog", map[string]any{"accept": true}, nil))
	browsertest.Must(t, <-closed)
	w.Run(t, "undo")
	w.Is(t, "a b draft@mail hung@slow")
}

func TestAHubKilledWhileTabsOpenLeavesThemToUndo(t *testing.T) {
	w := browsertest.New(t, nil)
	relay := w.Relay(t)
	w.Start(t).Connected(t, 1).Arrange(t, "a")
	hub, _ := os.FindProcess(status(t, w).PID)
	opened := 0
	relay.Judge(func(call wire.NativeCall) browsertest.Fate {
		if call.Method == "tabs.create" {
			if opened++; opened == 3 {
				_ = hub.Kill()
				return browsertest.Cut
			}
		}
		return browsertest.Pass
	})
	w.Fails(t, 4, "", "open", w.Address("x"), w.Address("y"), w.Address("z"), "--group", "New")
	w.Is(t, "a x y")
	w.Connected(t, 1).Run(t, "undo")
	w.Is(t, "a")
}
