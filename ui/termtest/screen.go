package termtest

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Screen returns the text on the screen now, one line for each row.
func (t *Term) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.String()
}

// Raw returns every byte that the command has written.
func (t *Term) Raw() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.raw)
}

// Until waits until ok accepts the screen. It looks again on each output, not
// on a timer, so it can time a key. What names the condition in a failure.
func (t *Term) Until(what string, ok func(screen string) bool) {
	t.t.Helper()
	timeout := time.NewTimer(t.timeout)
	defer timeout.Stop()
	for ended := false; ; {
		t.mu.Lock()
		screen := t.emu.String()
		changed := t.changed
		t.mu.Unlock()
		if ok(screen) {
			return
		}
		if ended {
			t.fail("the command ended with code %d while waiting for %s", t.Wait(), what)
		}
		select {
		case <-changed:
		case <-t.drained:
			ended = true
		case <-timeout.C:
			t.fail("waited %v for %s", t.timeout, what)
		}
	}
}

// Sees waits until all the texts are on the screen together.
func (t *Term) Sees(texts ...string) {
	t.t.Helper()
	t.Until(fmt.Sprintf("%q", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// Lacks waits until the text is not on the screen.
func (t *Term) Lacks(text string) {
	t.t.Helper()
	t.Until(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// Line waits for the text, and returns the first line that contains it.
func (t *Term) Line(containing string) string {
	t.t.Helper()
	line, _ := t.find(containing)
	return line
}

// Find waits for the text, and returns the cell where it first starts.
func (t *Term) Find(text string) (x, y int) {
	t.t.Helper()
	line, y := t.find(text)
	before, _, _ := strings.Cut(line, text)
	return ansi.StringWidth(before), y
}

func (t *Term) find(text string) (line string, y int) {
	t.t.Helper()
	var lines []string
	t.Until(fmt.Sprintf("a line with %q", text), func(screen string) bool {
		lines = strings.Split(screen, "\n")
		y = slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
		return y >= 0
	})
	return lines[y], y
}

// Snapshot is a copy of the screen with its styles.
type Snapshot struct {
	// Cells is indexed by row, then column. A wide cell is followed by one of width 0.
	Cells [][]uv.Cell
	// Foreground and Background are the colours of cells that have none of their own.
	Foreground, Background color.Color
	Light                  bool
	Cursor                 image.Point
	CursorShown            bool
}

// Snapshot returns the screen as it is now.
func (t *Term) Snapshot() Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := Snapshot{
		Cells:      make([][]uv.Cell, t.emu.Height()),
		Foreground: t.emu.ForegroundColor(), Background: t.emu.BackgroundColor(), Light: t.light,
		Cursor: t.emu.CursorPosition(), CursorShown: !t.emu.CursorHidden(),
	}
	for y := range s.Cells {
		s.Cells[y] = make([]uv.Cell, t.emu.Width())
		for x := range s.Cells[y] {
			s.Cells[y][x] = *t.emu.CellAt(x, y)
		}
	}
	return s
}
