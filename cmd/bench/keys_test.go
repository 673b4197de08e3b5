package bench

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

// screen is a program under a 120x40 pty.
type screen struct {
	*termtest.Term
	cmd *exec.Cmd
	// restTime is how long the screen may take to come to rest after a key.
	restTime time.Duration
}

func open(b *testing.B, cmd *exec.Cmd, sees ...string) screen {
	b.Helper()
	s := screen{termtest.Start(b, cmd, 120, 40), cmd, 3 * typing}
	s.Sees(sees...)
	return s
}

func openUI(b *testing.B, w *browsertest.World) screen {
	b.Helper()
	cmd := w.Command()
	cmd.Env = append(cmd.Env, editor(b)...)
	s := open(b, cmd, "│›", "? help")
	// A first start has a notice, which would go by itself in the midst of the timing.
	s.rehearse([]string{"esc"})
	return s
}

// typing is the time between keys: that of a key held down.
const typing = 30 * time.Millisecond

// key times a key until the screen passes a test.
func (s screen) key(key string, shows func(before, now string) bool) time.Duration {
	time.Sleep(typing)
	before := s.Screen()
	return timed(func() {
		s.Press(key)
		s.Until("the effect of "+key, func(now string) bool { return shows(before, now) })
	})
}

func showing(text string) func(_, now string) bool {
	return func(_, now string) bool { return strings.Contains(now, text) }
}

// rehearse returns the screen that each key comes to rest at.
func (s screen) rehearse(keys []string) (atRest []string) {
	for _, key := range keys {
		s.Press(key)
		time.Sleep(s.restTime)
		atRest = append(atRest, s.Screen())
	}
	return atRest
}

// perform times each key until its screen is the rehearsed one. Clearing the
// line between words does not count.
func (s screen) perform(keys, atRest []string) (t times) {
	for i, key := range keys {
		if took := s.key(key, func(_, now string) bool { return now == atRest[i] }); key != "ctrl+w" {
			t = append(t, took)
		}
	}
	return t
}

// repeat times two keys, of which the second takes back the first.
func (s screen) repeat(there, back string) times {
	atRest := s.rehearse([]string{there, back, there, back})[2:]
	return s.perform(slices.Repeat([]string{there, back}, 100), slices.Repeat(atRest, 100))
}

// search times the typing of words. It rehearses in another process, because fzf
// remembers the answer to each query.
func search(start func() screen) times {
	return searchFor("report kernel invoice docs garden weekly budget travel archive notes mail shop thread pull how video design", start)
}

func searchFor(words string, start func() screen) times {
	var keys []string
	for word := range strings.FieldsSeq(words) {
		keys = append(append(keys, strings.Split(word, "")...), "ctrl+w")
	}
	understudy := start()
	atRest := understudy.rehearse(keys)
	understudy.kill()
	s := start()
	defer s.kill()
	return s.perform(keys, atRest)
}

func (s screen) kill() {
	s.Signal(os.Kill)
	s.Wait()
}

func (s screen) quit() {
	s.Press("ctrl+c")
	s.Wait()
}

func (s stage) firstFrame(b *testing.B) {
	first := s.Truth(b).Windows[0].Tabs[1].Text().Host
	ours := func(args ...any) func() time.Duration {
		return func() time.Duration {
			var ui screen
			defer func() { ui.quit() }()
			return timed(func() { ui = open(b, s.Command(args...), first) })
		}
	}
	t := sample(21, ours(), ours("pick"), func() time.Duration {
		cmd := exec.Command("sh", "-c", `"$0" call tabs.query '[{}]' | tr '}' '\n' | grep -F '"url"' | fzf`, browsertest.Binary(b))
		cmd.Env = s.Paths.Environ()
		var fzf screen
		defer func() { fzf.quit() }()
		return timed(func() { fzf = open(b, cmd, fmt.Sprintf("%d/%[1]d", s.size), "pinned") })
	})
	if s.size < 1000 {
		row(s.name("first frame"), ms(t[0].median()), "pick "+ms(t[1].median())+"; asking the browser, piped into fzf, "+ms(t[2].median()))
		return
	}
	faster(s.name("first frame"), t[0], t[2], "asking the browser, piped into fzf", 3)
	row(s.name("first frame of pick"), ms(t[1].median()), "")
}

// idle watches a hub and a UI that have nothing to do.
func (s stage) idle(b *testing.B) {
	const span = 20 * time.Second
	ui, hub := openUI(b, s.World), hubPID(b, s.World)
	defer ui.quit()
	time.Sleep(3 * time.Second)
	_, uiBefore := usage(b, ui.cmd.Process.Pid)
	_, hubBefore := usage(b, hub)
	time.Sleep(span)
	_, uiAfter := usage(b, ui.cmd.Process.Pid)
	mib, hubAfter := usage(b, hub)
	share := 100 * float64(uiAfter-uiBefore+hubAfter-hubBefore) / float64(span)
	target(s.name("idle UI and hub"), fmt.Sprintf("%.2f%%", share), "of a core; target 1%", share < 1)
	target(s.name("hub memory"), fmt.Sprintf("%.1f MiB", mib), "target 25 MiB", mib < 25)
}

// keys times the last key of each change until the screen says that it is done.
func (s stage) keys(b *testing.B) {
	ui := openUI(b, s.World)
	defer ui.quit()
	for _, c := range []struct{ name, keys, asks, says string }{
		{"t", "g j j t B e n c h enter", "", "Grouped"}, {"T", "g ] T", "", "Ungrouped"}, {"r", "g ] r X enter", "", "Renamed"}, {"z", "g ] z", "", "Collapsed"},
		{"c", "g ] c l enter", "", "Made"}, {"J", "g j j J", "", "Moved"}, {"m", "g j j m G enter", "", "Moved"}, {"M", "g j j M enter", "", "Moved"},
		{"p", "g j j p", "", "Pinned"}, {"U", "g j j U", "", "Muted"}, {"D", "g j D", "", "Duplicated"}, {"x", "g j j x", "", "Closed"},
		{"s t", "g s t", "Sort by title:", "Sorted"}, {"s g", "g s g", "Group by site:", "Grouped"}, {"s a", "g s a", "Apply rules:", "Grouped"},
		{"d", "g ] d", "", "Stashed"}, {"s d", "g j s d", "Close duplicates:", "Closed"}, {"E", "g E", "Apply", "Edited"},
	} {
		t := sample(3, func() time.Duration {
			keys := strings.Fields(c.keys)
			if c.asks != "" {
				ui.Press(keys...)
				ui.Sees(c.asks)
				keys = []string{"y"}
			}
			ui.Press(keys[:len(keys)-1]...)
			s.calm(b)
			return ui.key(keys[len(keys)-1], showing("✓ "+c.says))
		}, func() time.Duration { return ui.key("u", showing("✓ Undid")) })
		row(s.name("key "+c.name), ms(t[0].median()), "u "+ms(t[1].median()))
	}
	ui.Press("g", "j")
	t := sample(5, func() time.Duration { return ui.key("a", showing("✓ Adopted")) }, func() time.Duration { return ui.key("R", showing("✓ Released")) },
		func() time.Duration { return ui.key("enter", showing("Showed")) })
	row(s.name("key a"), ms(t[0].median()), "R "+ms(t[1].median())+"; enter "+ms(t[2].median()))
	for _, c := range [][2]string{{"H", "History"}, {"L", "Layouts"}, {"S", "Sessions"}} {
		t := sample(5, func() time.Duration {
			defer ui.Lacks("─ " + c[1])
			defer ui.Press("esc")
			return ui.key(c[0], showing("─ "+c[1]))
		})
		row(s.name("key "+c[0]), ms(t[0].median()), "")
	}
}
