//go:build linux

package hub_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

// mouse moves the real pointer of an X server of the test's own.
type mouse struct {
	t       *testing.T
	display string
	x       int
}

// Where the tab strip is in a window at the screen's corner, and how wide its
// tabs are while there is room.
const stripY, tabWidth = 20, 238

func (m *mouse) do(format string, args ...any) {
	cmd := exec.Command("xdotool", strings.Fields(fmt.Sprintf(format, args...))...)
	cmd.Env = append(os.Environ(), m.display)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("xdotool: %v: %s", err, out)
	}
}

// grab starts to drag the tab at an index. Chrome starts no drag while the strip
// is animating, so it tries until it has.
func (m *mouse) grab(index int, dragging func() bool) {
	m.t.Helper()
	m.x = tabWidth*index + tabWidth/2 + 50
	bt.Eventually(m.t, func() error {
		m.do("mousemove %d %d sleep 0.2 mousedown 1 sleep 0.05 mousemove %d %[2]d sleep 0.1", m.x-20, stripY, m.x)
		if !dragging() {
			m.do("mouseup 1 sleep 0.5") // Any sooner, the next press would be a double click.
			return errors.New("no drag has begun")
		}
		return nil
	})
}

// dragUntil moves in small steps, as a hand does, until there holds.
func (m *mouse) dragUntil(step int, there func() bool) {
	m.t.Helper()
	for !there() {
		if m.x += step; m.x < 0 || m.x > 1700 {
			m.t.Fatal("the drag has left the strip")
		}
		m.do("mousemove %d %d sleep 0.02", m.x, stripY)
	}
}

// prober lets runner.Dragging make its call through the hub.
type prober struct {
	runner.Browser
	t *testing.T
	w *bt.World
}

func (p prober) View(read func(*model.Browser)) { read(p.w.Truth(p.t)) }

func (p prober) Send(method string, args ...any) *wire.Pending {
	_, err := p.w.Client.Call(context.Background(), method, args...)
	if err == nil {
		err = model.Errorf(model.BrowserError, "it worked")
	}
	return wire.Refused(err)
}

func TestRealMouseDrag(t *testing.T) {
	m, w := &mouse{t: t, display: bt.Display(t, 1800, 600)}, bt.New(t, nil)
	w.Launch.Headless, w.Launch.Env = false, []string{m.display}
	w.Launch.Args = append(w.Launch.Args, "--ozone-platform=x11")
	w.Start(t).Connected(t, 1).Arrange(t, "a b")
	w.Run(t, "call", "windows.update", fmt.Sprintf(`[%d, {"left": 0, "top": 0, "width": 1790, "height": 590}]`, w.Tab(t, "a").WindowID))
	dragging := func() bool {
		is, err := runner.Dragging(bt.Context(t), prober{t: t, w: w})
		bt.Must(t, err)
		return is
	}
	isDragging := func(want bool) {
		t.Helper()
		bt.Eventually(t, func() error {
			if dragging() != want {
				return fmt.Errorf("runner.Dragging should be %t", want)
			}
			return nil
		})
	}
	index := func(name string) int { return w.Truth(t).Windows[0].Index(w.ID(t, name)) }

	// With no group, a move waits for the drag, and holds nothing else up.
	isDragging(false)
	m.grab(0, dragging)
	m.dragUntil(30, func() bool { return index("a") == 1 })
	isDragging(true)
	move := termtest.Start(t, w.Command("move", w.ID(t, "a"), "--index", 0), 100, 10)
	move.Sees("waiting for the tab drag")
	if titles := w.Run(t, "list", "--columns", "title").Out; titles != "b\na\n" {
		t.Errorf("during the drag, list says %q", titles)
	}
	m.do("mouseup 1")
	exits(t, move, 0, "Moved")
	w.Is(t, "a b")

	term, a := guided(t, w)
	w.Run(t, "open", "--background", w.Address("c"))
	inGroup := func() bool { return w.Tab(t, "b").GroupID == a.Group }
	isDragging(false)
	m.grab(1, dragging)
	m.dragUntil(15, inGroup)
	isDragging(true)
	term.Sees("A tab is being dragged")
	time.Sleep(2 * adoption.Dwell) // Time alone must not adopt a tab that is still in the hand.
	m.dragUntil(30, func() bool { return index("b") == 3 })
	m.do("mouseup 1")
	isDragging(false)
	term.Until("the wait going on", func(screen string) bool { return strings.HasSuffix(strings.TrimSpace(screen), "Waiting for a tab") })
	holding(t, w, "s", "")

	m.grab(3, dragging)
	m.dragUntil(-15, inGroup)
	m.do("mouseup 1")
	exits(t, term, 0, "Adopted")
	w.Is(t, "a [s: b] c")
	w.Run(t, "release", w.ID(t, "b"))
	w.Is(t, "a c b")

	// A lent tab is released when it is dropped outside the group, and not before.
	term, a = guided(t, w)
	addToGroup(t, w, a, "c")
	exits(t, term, 0, "Adopted")
	term, a = guided(t, w)
	addToGroup(t, w, a, "b")
	exits(t, term, 0, "Adopted")
	w.Is(t, "a [s: b c]")
	m.grab(1, dragging)
	m.dragUntil(-30, func() bool { return !inGroup() })
	time.Sleep(2 * adoption.Dwell) // Nor may time alone release it.
	holding(t, w, "s", "b c")
	m.do("mouseup 1")
	holding(t, w, "s", "c")
	w.Run(t, "release", w.ID(t, "c"))
	w.Run(t, "move", w.ID(t, "b"), "--index", 2)
	w.Is(t, "a c b")

	// The hub's looking does not keep the person from dragging a refused tab out.
	w.Chrome(t, nil, "await chrome.tabs.update(%s, {url: 'chrome://version/'})", w.ID(t, "c"))
	w.Is(t, "a chrome://version/ b")
	term, a = guided(t, w)
	addToGroup(t, w, a, "chrome://version/")
	term.Sees("cannot be adopted")
	m.grab(2, dragging)
	m.dragUntil(-30, func() bool { return index("chrome://version/") == 0 })
	m.do("mouseup 1")
	term.Press("ctrl+c")
	exits(t, term, 130, "cancelled")
	w.Is(t, "chrome://version/ a b")
}
