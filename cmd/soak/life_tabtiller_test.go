//go:build unix

package soak

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

// What the person does with tabtiller, and what befalls both.

// interrupted runs a command, and may cut it off as Chrome gets one of its calls.
func (l *life) interrupted(methods string, args ...any) {
	how, countdown := l.random.IntN(5), 1+l.random.IntN(2)*l.random.IntN(4)
	client := l.NewClient()
	defer client.Close()
	status, err := client.Status(l.t.Context(), false)
	browsertest.Must(l.t, err)
	cmd, started := l.Command(args...), make(chan struct{})
	l.relay.Judge(func(call wire.NativeCall) browsertest.Fate {
		if !strings.Contains(methods, call.Method) {
			return browsertest.Pass
		}
		if countdown--; countdown != 0 {
			return browsertest.Pass
		}
		switch <-started; how {
		case 0, 1:
			_ = cmd.Process.Signal(os.Interrupt) // It may have ended.
		case 2:
			_ = cmd.Process.Kill()
		case 3:
			_ = syscall.Kill(status.PID, syscall.SIGKILL)
			return browsertest.PassAndCut
		}
		return browsertest.Pass
	})
	var said strings.Builder
	cmd.Stderr = &said
	browsertest.Must(l.t, cmd.Start())
	close(started)
	_ = cmd.Wait() // The laws say whether it ended well.
	l.relay.Judge(nil)
	l.note("%v, cut off in way %d: %v: %s", args, how, cmd.ProcessState, strings.TrimSpace(said.String()))
	l.Connected(l.t, 1)
}

// bringBack asks for what was taken, perhaps signed out, until a command runs to its end.
func (l *life) bringBack(args ...any) {
	t := l.t
	l.signedOut.Store(l.random.IntN(2) == 0)
	defer l.signedOut.Store(false)
	before := l.Run(t, "history", "--json").Out
	l.interrupted("tabs.create windows.create sessions.restore", args...)
	l.settled()
	// An undo that got to its end must not be repeated: it would take back another step.
	if args[0] != "undo" || l.Run(t, "history", "--json").Out == before {
		l.note("%v: %s", args, l.Run(t, args...).Err)
	}
	l.Loaded(t)
	l.Mirrored(t)
	l.Run(t, "layout", "save", "now")
	if saved := l.Run(t, "layout", "show", "now").Out; strings.Contains(saved, "login") {
		t.Fatalf("a login page was taken for its page:\n%s", saved)
	}
	// The person signs in, and each login page leads on to its own.
	l.signedOut.Store(false)
	for name, tabs := range l.open() {
		if strings.Contains(tabs[0].Address(), "login") {
			l.Chrome(t, nil, `await chrome.tabs.update(%s, {url: %s})`, tabs[0].ID, l.Address(name))
		}
	}
}

// settled waits until the hub has wound up what was cut off.
func (l *life) settled() { l.Run(l.t, "sort", "--dry-run") }

// undoesIfTaken brings back what the last step closed, if it closed any.
func (l *life) undoesIfTaken() {
	if l.settled(); l.missing() != nil {
		l.bringBack("undo")
	}
}

func (l *life) closes() {
	l.interrupted("tabs.remove", "close", "--query", []string{"!home", "!home !wiki", "draft"}[l.random.IntN(3)]+" localhost")
	l.undoesIfTaken()
}

func (l *life) sleeps() { l.interrupted("tabs.discard", "sleep", "--query", "localhost") }

func (l *life) stashes() {
	name := fmt.Sprint("stash ", len(l.diary))
	l.interrupted("tabs.remove", "layout", "stash", name, "--query", "localhost !home !page")
	if l.settled(); l.missing() != nil {
		l.bringBack("layout", "restore", name)
	}
}

// pressesKeys marks all that a filter shows and closes it, and may cancel or lose the terminal.
func (l *life) pressesKeys() {
	ui := termtest.Start(l.t, l.Command(), 120, 40, termtest.Timeout(browsertest.Patience))
	ui.Sees("Window 1")
	ui.Press("/")
	ui.Type("localhost !home")
	ui.Press("enter", "ctrl+a", "x")
	how := l.random.IntN(3)
	l.note("closes by keys, in way %d", how)
	ui.Until("a question or an answer", func(screen string) bool {
		return strings.Contains(screen, "y close") || strings.Contains(screen, "Closed") || strings.Contains(screen, "Nothing was done")
	})
	if strings.Contains(ui.Screen(), "y close") {
		// Before the person answers, one of the tabs goes to another page.
		l.navigates()
		l.Loaded(l.t)
		l.Mirrored(l.t)
		navigated := l.open()
		ui.Press("y")
		if how == 0 {
			ui.Press("esc")
		}
		ui.Until("the answer", func(screen string) bool {
			return l.missing() != nil || strings.Contains(screen, "Closed") || strings.Contains(screen, "ancelled")
		})
		ui.Signal(syscall.SIGHUP)
		ui.Wait()
		l.settled()
		for name := range navigated {
			if strings.HasSuffix(name, fmt.Sprint("-", l.serial)) && l.open()[name] == nil {
				l.t.Fatalf("%s was closed, although the person was shown another page in its tab", name)
			}
		}
	} else {
		ui.Signal(syscall.SIGHUP)
		ui.Wait()
	}
	l.undoesIfTaken()
}

// arranges sorts or groups, while the person pins a tab that this does not concern.
func (l *life) arranges() {
	args := [][]any{{"sort", "--by", "title"}, {"sort", "--by", "recent"}, {"group", "--query", "page !is:pinned", "--title", fmt.Sprint("G", l.serial)}}[l.random.IntN(3)]
	name, tab := l.pick(func(name string, tab *model.Tab) bool {
		return !tab.Pinned && tab.GroupID == model.NoGroup && !strings.HasPrefix(name, "page")
	})
	reached, acted, ended := make(chan struct{}), make(chan struct{}), make(chan browsertest.Result)
	first := sync.OnceFunc(func() {
		close(reached)
		<-acted
	})
	l.relay.Judge(func(call wire.NativeCall) browsertest.Fate {
		if strings.HasSuffix(call.Method, ".move") || call.Method == "tabs.group" {
			first()
		}
		return browsertest.Pass
	})
	defer l.relay.Judge(nil)
	go func() { ended <- l.Try(l.t, "", args...) }()
	select {
	case <-ended:
		return
	case <-reached:
	}
	if name != "" {
		l.pins[name] = true
		l.Chrome(l.t, nil, `await chrome.tabs.update(%s, {pinned: true})`, tab.ID)
	}
	close(acted)
	l.note("%v, while the person pins %s: %s", args, name, (<-ended).Err)
	if l.random.IntN(2) == 0 {
		l.note("undo: %s", l.Run(l.t, "undo").Err)
	}
}

func (l *life) killsTheHub() {
	l.note("the hub is killed")
	l.KillHub(l.t)
}

// restarts ends the browser in one of the ways of life, just after some work, and recovers.
func (l *life) restarts() {
	t := l.t
	how, restores := []string{"a crash", "a crash with no hub", "a quit", "closing its windows"}[l.random.IntN(4)], false
	if how == "a crash with no hub" {
		l.Run(t, "bridge", "stop")
	}
	for range 3 {
		l.closesATab()
	}
	last := l.newPage()
	l.Chrome(t, nil, `await chrome.tabs.create({url: %s})`, l.Address(last))
	l.Loaded(t)
	l.note("opens %s; the browser ends by %s", last, how)
	if how == "a crash with no hub" {
		l.Copied(t, last)
	} else {
		l.Mirrored(t)
	}
	switch how {
	case "closing its windows":
		for _, w := range l.Truth(t).Windows[1:] {
			l.Chrome(t, nil, `await chrome.windows.remove(%s)`, w.ID)
		}
		fallthrough
	case "a quit":
		restores = l.random.IntN(2) == 0
		browsertest.Must(t, l.Browser.Close())
	default:
		l.Browser.Kill()
	}
	clear(l.typed)

	usual := l.Launch.Args
	if restores {
		l.note("it restores its own session")
		l.Launch.Args = append(slices.Clone(usual), "--restore-last-session")
	} else if l.random.IntN(2) == 0 {
		l.note("it starts and ends once more")
		l.starts()
		l.Browser.Kill()
	}
	l.starts()
	l.Launch.Args = usual
	l.bringBack("layout", "restore", "--backup")
	l.Chrome(t, nil, `await chrome.tabs.remove((await chrome.tabs.query({url: "about:blank"})).map((tab) => tab.id))`)
}

// starts starts the browser. It opens by itself the tabs that were pinned when it
// last quit, and the person closes again those that they had closed since.
func (l *life) starts() {
	l.Connected(l.t, 0).Start(l.t).Connected(l.t, 1).Loaded(l.t)
	for name, tabs := range l.open() {
		if l.gone[name] && tabs[0].Pinned {
			l.Chrome(l.t, nil, `await chrome.tabs.remove(%s)`, tabs[0].ID)
		}
	}
	l.Mirrored(l.t)
}
