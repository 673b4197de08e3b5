package safety_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/layout"
)

func TestMain(m *testing.M) { bt.Main(m) }

// pages returns the scene "p0 p1 ...".
func pages(prefix string, n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(names, " ")
}

func decode[T any](t *testing.T, r bt.Result) (value T) {
	t.Helper()
	bt.Must(t, json.Unmarshal([]byte(r.Out), &value))
	return value
}

func says(t *testing.T, r bt.Result, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Out+r.Err, text) {
			t.Errorf("%q is not in:\n%s%s", text, r.Out, r.Err)
		}
	}
}

// own starts a browser of the test's own that keeps its id across restarts.
func own(t *testing.T, scene string) *bt.World {
	t.Helper()
	return bt.New(t, nil).KeepStorage().Start(t).Connected(t, 1).Arrange(t, scene)
}

// relayed is own with a relay before the hub.
func relayed(t *testing.T, scene string) (*bt.World, *bt.Relay) {
	t.Helper()
	w := bt.New(t, nil)
	relay := w.Relay(t)
	return w.KeepStorage().Start(t).Connected(t, 1).Arrange(t, scene), relay
}

// crash kills the browser, once the hub has heard of all that it did, and starts it again.
func crash(t *testing.T, w *bt.World) {
	t.Helper()
	w.Mirrored(t)
	w.Browser.Kill()
	w.Connected(t, 0)
	w.Start(t).Connected(t, 1)
}

func hubProcess(t *testing.T, w *bt.World) *os.Process {
	t.Helper()
	process, err := os.FindProcess(decode[struct{ PID int }](t, w.Run(t, "bridge", "status", "--json")).PID)
	bt.Must(t, err)
	return process
}

// interrupt runs a command, and calls stop just as Chrome gets the nth call of a method.
func interrupt(t *testing.T, w *bt.World, relay *bt.Relay, method string, n int, stop func(*os.Process) bt.Fate, args ...any) {
	t.Helper()
	cmd, started, reached := w.Command(args...), make(chan struct{}), false
	relay.Judge(func(call wire.NativeCall) bt.Fate {
		if call.Method != method {
			return bt.Pass
		}
		if n--; n != 0 {
			return bt.Pass
		}
		<-started
		reached = true
		return stop(cmd.Process)
	})
	bt.Must(t, cmd.Start())
	close(started)
	_ = cmd.Wait() // However it ends.
	if relay.Judge(nil); !reached {
		t.Fatalf("%v ended before it could be interrupted", args)
	}
}

// interruptions are the ways in which a command is cut off in life.
func interruptions(t *testing.T, w *bt.World) map[string]func() func(*os.Process) bt.Fate {
	signal := func(target func(*os.Process) *os.Process, s os.Signal, fate bt.Fate) func(*os.Process) bt.Fate {
		return func(command *os.Process) bt.Fate {
			_ = target(command).Signal(s) // One that has ended needs none.
			return fate
		}
	}
	command := func(s os.Signal) func() func(*os.Process) bt.Fate {
		return func() func(*os.Process) bt.Fate {
			return signal(func(p *os.Process) *os.Process { return p }, s, bt.Pass)
		}
	}
	hub := func(s os.Signal) func() func(*os.Process) bt.Fate {
		return func() func(*os.Process) bt.Fate {
			process := hubProcess(t, w)
			return signal(func(*os.Process) *os.Process { return process }, s, bt.PassAndCut)
		}
	}
	return map[string]func() func(*os.Process) bt.Fate{
		"ctrl+c": command(os.Interrupt), "killed command": command(os.Kill), "stopped hub": hub(os.Interrupt), "killed hub": hub(os.Kill),
	}
}

// save stores a layout of one window with these pages, each titled "Saved NAME".
func save(t *testing.T, w *bt.World, name, names string) {
	t.Helper()
	var window layout.Window
	for page := range strings.FieldsSeq(names) {
		window.Tabs = append(window.Tabs, layout.Tab{URL: w.Address(page), Title: "Saved " + page})
	}
	bt.Must(t, w.Client.Library().Save(layout.Layout{Name: name, Windows: []layout.Window{window}}))
}

// saved returns the scene of a layout or of --backup.
func saved(t *testing.T, w *bt.World, name string) string {
	t.Helper()
	return bt.Scene(decode[layout.Layout](t, w.Run(t, "layout", "show", name, "--json")).Browser(), false, false)
}

func same(t *testing.T, what, have, want string) {
	t.Helper()
	if have != want {
		t.Errorf("%s is\n\t%s\nand should be\n\t%s", what, have, want)
	}
}

// meanwhile runs a command that must succeed, and holds back its nth call of a
// method until the person has acted.
func meanwhile(t *testing.T, w *bt.World, relay *bt.Relay, method string, n int, act func(), args ...any) {
	t.Helper()
	reached, acted, ended := make(chan struct{}), make(chan struct{}), make(chan bt.Result, 1)
	relay.Judge(func(call wire.NativeCall) bt.Fate {
		if call.Method == method {
			if n--; n == 0 {
				close(reached)
				<-acted
			}
		}
		return bt.Pass
	})
	go func() { ended <- w.Try(t, "", args...) }()
	select {
	case <-reached:
	case r := <-ended:
		t.Fatalf("%v ended too soon: %s", args, r.Err)
	}
	func() {
		defer close(acted)
		act()
	}()
	if r := <-ended; r.Code != 0 {
		t.Fatalf("%v: exit %d: %s", args, r.Code, r.Err)
	}
}
