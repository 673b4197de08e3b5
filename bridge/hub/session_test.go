package hub_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// sessionWorld is the shared world in a scene, whose sessions end with the test.
func sessionWorld(t *testing.T, scene string) *bt.World {
	w := bt.Shared(t).Arrange(t, scene)
	t.Cleanup(func() {
		for line := range strings.Lines(w.Run(t, "session", "list").Out) {
			name, _, _ := strings.Cut(line, "\t")
			w.Run(t, "session", "finish", name)
		}
	})
	return w
}

func summary(t *testing.T, w *bt.World, name string) own.Summary {
	t.Helper()
	all, err := w.Client.Sessions(bt.Context(t))
	bt.Must(t, err)
	if i := slices.IndexFunc(all, func(s own.Summary) bool { return s.Name == name }); i >= 0 {
		return all[i]
	}
	return own.Summary{}
}

// holding waits until a session holds the tabs with these titles, in strip order.
func holding(t *testing.T, w *bt.World, name, titles string) {
	t.Helper()
	bt.Eventually(t, func() error {
		rows, err := w.Client.Columns(bt.Context(t), "tabs", "session:"+name, "title")
		if have := strings.Join(slices.Concat(rows...), " "); err == nil && have != titles {
			err = fmt.Errorf("%s holds %q, not %q", name, have, titles)
		}
		return err
	})
}

func muted(t *testing.T, w *bt.World, name string, want bool) {
	t.Helper()
	bt.Eventually(t, func() error {
		if w.Tab(t, name).MutedInfo.Muted != want {
			return fmt.Errorf("%s should have muted = %t", name, want)
		}
		return nil
	})
}

func openFor(t *testing.T, w *bt.World, session string, pages ...string) {
	t.Helper()
	args := []any{"open", "--background", "--wait", "load", "--session", session}
	for _, page := range pages {
		args = append(args, w.Address(page))
	}
	w.Run(t, args...)
}

func TestSessionGathersMutesAndFinishes(t *testing.T) {
	w := sessionWorld(t, "*a b")
	openFor(t, w, "job", "c", "d")
	openFor(t, w, "job", "e", "f")
	w.Run(t, "open", "--background", w.Address("mine"))
	w.Run(t, "adopt", w.ID(t, "b"), "--session", "job")
	w.Is(t, "*a b [job: c d e f] mine")
	holding(t, w, "job", "b c d e f")
	w.Fails(t, 1, "NOT_OWNED", "adopt", w.ID(t, "c"), "--session", "other", "--json")

	muted(t, w, "c", true)
	w.Run(t, "mute", w.ID(t, "d"))
	w.Chrome(t, nil, "for (const id of [%s, %s]) await chrome.tabs.update(id, {active: true})", w.ID(t, "d"), w.ID(t, "c"))
	muted(t, w, "c", false)
	muted(t, w, "d", true)

	w.Run(t, "session", "rename", "job", "task")
	w.Fails(t, 1, "cannot be kept", "session", "finish", "task", "--keep", w.ID(t, "e"), w.ID(t, "a"))
	w.Run(t, "session", "finish", "task", "--dry-run")
	w.Is(t, "a b [task: c d e f] mine")

	want := own.Report{Closed: []model.TabID{w.ID(t, "f"), w.ID(t, "c")}, Kept: []model.TabID{w.ID(t, "d"), w.ID(t, "e")}, Released: []model.TabID{w.ID(t, "b")}}
	var report own.Report
	bt.Must(t, json.Unmarshal([]byte(w.Run(t, "session", "finish", "task", "--keep", want.Kept[0], want.Kept[1], "--json").Out), &report))
	if fmt.Sprintf("%v", [][]model.TabID{report.Closed, report.Kept, report.Released, report.Failed}) != fmt.Sprintf("%v", [][]model.TabID{want.Closed, want.Kept, want.Released, nil}) {
		t.Errorf("the report is %#v, not %#v", report, want)
	}
	w.Is(t, "a b d e mine")
	muted(t, w, "e", false)
	muted(t, w, "d", true)
	w.Fails(t, 1, "there is no session", "session", "finish", "task")

	w.Run(t, "undo")
	w.Is(t, "a b [task: c d e f] mine")
	holding(t, w, "task", "b c d e f")
	if summary(t, w, "task").Group != w.Tab(t, "c").GroupID {
		t.Error("the group that came back is not the session's")
	}
	w.Run(t, "redo")
	w.Is(t, "a b d e mine")
	holding(t, w, "task", "")

	w.Run(t, "adopt", w.ID(t, "a"))
	w.Run(t, "session", "finish", "main")
	w.Run(t, "undo")
	holding(t, w, "main", "a")
}

func TestSessionCurrentTabAndLimit(t *testing.T) {
	w := sessionWorld(t, "a")
	bt.Must(t, os.WriteFile(w.Paths.Config, []byte("session_tabs = 3\n"), 0o600))
	defer os.Remove(w.Paths.Config) //nolint:errcheck // A later test would fail.
	openFor(t, w, "s", "b", "c", "d")
	for _, args := range [][]any{{"open", w.Address("e")}, {"adopt", w.ID(t, "a")}, {"call", "tabs.create", "[{}]"}} {
		w.Fails(t, 1, "TAB_LIMIT_EXCEEDED", append(args, "--session", "s", "--json")...)
	}
	w.Is(t, "a [s: b c d]")
	// They opened in the background, so the first is current, and once that has gone the newest.
	for _, name := range []string{"b", "d", "c"} {
		if current := summary(t, w, "s").Current; current != w.ID(t, name) {
			t.Fatalf("the current tab is %d, not %s", current, name)
		}
		w.Run(t, "close", w.ID(t, name))
	}
	if s := summary(t, w, "s"); s.Name == "" || s.Current != 0 {
		t.Errorf("with no tabs the session is %+v", s)
	}
}

func TestSessionGivesUpAGroupThatOthersChange(t *testing.T) {
	for change, c := range map[string]struct{ js, after string }{
		"rename":             {"await chrome.tabGroups.update(g, {title: 'Mine'})", "a b [Mine: c] [t: d]"},
		"recolor":            {"await chrome.tabGroups.update(g, {color: 'grey'})", "a b [s: c] [t: d]"},
		"move":               {"await chrome.tabGroups.move(g, {index: 0})", "[s: c] a b [t: d]"},
		"add":                {"await chrome.tabs.group({groupId: g, tabIds: [b]})", "a [s: b c] [t: d]"},
		"add, then take out": {"await chrome.tabs.group({groupId: g, tabIds: [b]})", "a b [s: c] [t: d]"},
	} {
		t.Run(change, func(t *testing.T) {
			w := sessionWorld(t, "a b")
			openFor(t, w, "s", "c")
			w.Chrome(t, nil, "const [g, b] = [%s, %s]; "+c.js, w.Tab(t, "c").GroupID, w.ID(t, "b"))
			w.Mirrored(t)
			if change == "add, then take out" {
				bt.Eventually(t, func() error {
					state, err := w.Client.State(bt.Context(t))
					if err == nil && state.Browsers[0].Notes.Sessions["s"].Group.ID != 0 {
						err = errors.New("the group is still noted as the session's")
					}
					return err
				})
				w.Run(t, "ungroup", w.ID(t, "b"))
			}
			openFor(t, w, "s", "d")
			w.Run(t, "session", "rename", "s", "t")
			w.Is(t, c.after)
			holding(t, w, "t", "c d")
			w.Run(t, "session", "finish", "t", "--keep", w.ID(t, "c"))
			w.Is(t, strings.TrimSuffix(c.after, " [t: d]"))
		})
	}
}

func TestSessionClaimsWhatItsCallsOpen(t *testing.T) {
	w := sessionWorld(t, "*a b c")
	call := func(method, args string, values ...any) {
		w.Run(t, "call", method, fmt.Sprintf(args, values...), "--session", "s")
		w.Loaded(t)
	}
	call("tabs.query", "[{}]")
	call("tabs.create", `[{"url": %q, "active": false}]`, w.Address("d"))
	call("tabs.duplicate", "[%d]", w.ID(t, "b"))
	call("windows.create", `[{"url": %q, "tabId": %d}]`, w.Address("e"), w.ID(t, "c"))
	w.Is(t, "a b [s: d b] | e c")
	holding(t, w, "s", "d b e")
	muted(t, w, "d", false)

	a := w.ID(t, "a")
	w.Run(t, "adopt", a, "--session", "s")
	w.Run(t, "eval", a, "void open('/popup')", "--session", "s")
	w.Run(t, "cdp", a, "Runtime.evaluate", `{"expression": "void open('/small', '', 'width=300,height=300')", "userGesture": true}`, "--session", "s")
	w.Run(t, "focus", a)
	w.Run(t, "eval", a, "void open('/link')")
	w.Loaded(t)
	holding(t, w, "s", "a d b popup e small")

	watch, err := w.Client.As("s").Watch(bt.Context(t), bridge.WatchSpec{Events: []string{"tabs.onZoomChange"}})
	bt.Must(t, err)
	w.Run(t, "session", "rename", "s", "t")
	w.Run(t, "session", "finish", "t")
	w.Is(t, "a link b | c")
	if batch, err := watch.Read(bt.Context(t), bridge.ReadOptions{}); !batch.Closed || !strings.Contains(batch.Reason, "finished") {
		t.Errorf("after its session, the watch reads %+v, %v", batch, err)
	}

	if copied := w.Run(t, "adopt", "--open-copy", a, "--session", "s"); !strings.Contains(copied.Err, "not carried over") || copied.Out == fmt.Sprintln(a) {
		t.Errorf("--open-copy printed %+v", copied)
	}
	w.Run(t, "session", "finish", "s")
	if w.ID(t, "a") != a {
		t.Error("the original was closed")
	}
}

func TestSessionLastsAsLongAsTheRun(t *testing.T) {
	w := bt.New(t, nil).Start(t).Connected(t, 1)
	script := `"$0" list session:$TABTILLER_SESSION --columns id,title | grep "^$TABTILLER_TAB.t$" && exit 7`
	w.Fails(t, 7, "\tt\n", "with", w.Address("t"), "--", "sh", "-c", script, bt.Binary(t))
	with := w.Command("with", w.Address("u"), "--", "sh", "-c", "echo up; exec sleep 60")
	out, err := with.StdoutPipe()
	bt.Must(t, err)
	bt.Must(t, with.Start())
	_, err = out.Read(make([]byte, 1))
	bt.Must(t, err)
	bt.Must(t, with.Process.Signal(syscall.SIGTERM))
	if err := with.Wait(); with.ProcessState.ExitCode() != 143 {
		t.Errorf("after SIGTERM: %v", err)
	}
	if left := w.Run(t, "list", "site:localhost").Out + w.Run(t, "groups").Out + w.Run(t, "session", "list").Out; left != "" {
		t.Errorf("with left behind: %s", left)
	}

	w.Arrange(t, "a")
	openFor(t, w, "s", "b", "c")
	w.Run(t, "sleep", w.ID(t, "b"))
	term, waiting := guided(t, w)
	bt.Must(t, w.Browser.StopWorker(bt.Context(t), extension.ID))
	bt.Must(t, w.Browser.CDP(bt.Context(t), "", "Target.createTarget", map[string]string{"url": w.Address("waker")}, nil))
	holding(t, w, "s", "b c")
	addToGroup(t, w, waiting, "a")
	exits(t, term, 0, "Adopted")
	w.KillHub(t)
	w.Run(t, "release", w.ID(t, "a"))
	w.KillHub(t)
	w.Chrome(t, nil, "await chrome.tabs.discard(%s)", w.ID(t, "c"))
	holding(t, w, "s", "b c")
	if summary(t, w, "s").Group == 0 {
		t.Error("the group is no longer the session's")
	}

	w.KillHub(t)
	files, _ := filepath.Glob(w.Paths.InState("notes", "*.json"))
	intact, err := os.ReadFile(files[0])
	bt.Must(t, err)
	bt.Must(t, os.WriteFile(files[0], intact[:len(intact)/2], 0o600))
	w.Connected(t, 1).Fails(t, 1, "cannot be read", "session", "finish", "s")
	w.Is(t, "a [s: b c] waker")

	// A page that will not close is reported, and stays the session's.
	openFor(t, w, "s", "d")
	d := w.ID(t, "d")
	w.Run(t, "eval", d, "onbeforeunload = (e) => e.preventDefault()")
	brief, stop := context.WithTimeout(bt.Context(t), 2*time.Second)
	defer stop()
	if report, err := w.Client.As("s").Finish(brief, wire.Finish{}); err == nil || len(report.Closed) > 0 || !slices.Equal(report.Failed, []model.TabID{d}) {
		t.Errorf("finish reports %#v, %v", report, err)
	}
	holding(t, w, "s", "d")

	w.Browser.Kill()
	if _, err := w.Start(t).Connected(t, 1).Client.As("s").Finish(bt.Context(t), wire.Finish{}); !strings.Contains(fmt.Sprint(err), "no session") {
		t.Errorf("in the browser's next run, finish says: %v", err)
	}
}
