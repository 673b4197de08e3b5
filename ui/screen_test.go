package ui_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestCursorFoldsAndMouse(t *testing.T) {
	u := start(t, "a [R: b c] d | e [T/green/collapsed: hid]")
	for _, c := range [][2]string{
		{"", "a"}, {"j j", "b"}, {"up", "R"}, {"]", "Window 2"}, {"[", "R"}, {"G", "T"}, {"l l", "hid"}, {"h", "T"},
		{"ctrl+u", "Window 1"}, {"down", "a"}, {"ctrl+d", "T"}, {"g ] j h j", "d"}, {"+ k", "c"}, {"- -", "Window 1"}, {"j", "Window 2"}, {"+ g", "Window 1"},
	} {
		u.keys(c[0]).at(c[1])
	}
	u.is("a [R/blue: b c] d | e [T/green/collapsed: hid]")

	x, y := u.Find("hid")
	u.Click(x, y)
	u.at("hid")
	u.Click(u.Find("▾  T"))
	u.Lacks("hid")
	u.Wheel(x, y, -1)
	u.at("d")
	x, y = u.Find("┃   c")
	u.Click(x, y)
	u.Click(x, y)
	u.is("a [R: b *c] d | *e [T: hid]")
}

func TestFilterJumpAndPick(t *testing.T) {
	u := start(t, "apple Émile@docs [R/red/collapsed: banana] | cherry@docs")
	u.keys("/ 'emi'").Sees("/ emi", "1 tab", "1 of 3")
	u.at("Émile")
	x, y := u.Find("Émile")
	if cells := u.Snapshot().Cells[y]; cells[x+2].Style.Underline == 0 || cells[x+3].Style.Underline != 0 {
		t.Error("the match is not what is highlighted")
	}
	u.keys("ctrl+u 'is:bogus' enter").Sees("follow is: with active")
	u.keys("ctrl+u 'si' tab 'd' tab enter").Sees("/site:docs.localhost", "cherry")
	u.Lacks("apple")
	u.keys("/ 'nothing'").Sees("No tab matches")
	u.keys("esc").Sees("cherry")

	u.keys("f 'bnn' enter").is("apple Émile@docs [R/red: *banana] | *cherry@docs")
	u.at("banana")
	u.keys("f down tab").at("apple")

	pick := launch(t, u.w, nil, "pick")
	pick.keys("'emle' enter")
	if code := pick.Wait(); code != 0 || pick.Sane() != nil {
		t.Errorf("pick: exit %d, terminal: %v", code, pick.Sane())
	}
	u.is("apple *Émile@docs [R: banana] | *cherry@docs")
	pick = launch(t, u.w, nil, "pick")
	pick.Sees("found", "cherry")
	if code := pick.keys("esc").Wait(); code != 130 {
		t.Errorf("a cancelled pick: exit %d", code)
	}
}

func TestColumnsStayStraightAtAnySize(t *testing.T) {
	w := browsertest.Shared(t)
	w.Page("wide", "<title>"+strings.Repeat("日本語 ❤️ 👨‍👩‍👧 👍🏽 é ", 30)+"</title>")
	w.Page("evil", "<title>evil\u009b2J\u202etitle</title>")
	u := start(t, "a [日本: wide evil]")
	u.Sees("evil�2Jtitle")
	for _, title := range []string{"日本語", "evil"} {
		line := u.Line(title)
		before, _, _ := strings.Cut(line, "localhost")
		if x, _ := u.Find("localhost"); ansi.StringWidth(before) != x || ansi.StringWidth(line) != 100 {
			t.Errorf("out of line:\n%s", u.Screen())
		}
	}
	w.Run(t, "layout", "save", "tiny")
	for _, size := range [][2]int{{1, 1}, {12, 4}, {30, 8}} {
		u.Resize(size[0], size[1])
		u.keys("? esc f 'w' esc s esc t esc m j esc / 'is:' tab esc : tab esc G c esc g x n")
		u.keys("L enter j space esc esc esc S esc e i tab k r esc tab G esc e i")
	}
	u.Resize(60, 12)
	u.keys(": 'list' enter").Sees(":list", "TITLE")
	u.keys("q").Until("a full redraw", func(screen string) bool {
		lines := strings.Split(screen, "\n")
		return len(lines) >= 12 && strings.HasPrefix(lines[9], "╰") && ansi.StringWidth(lines[9]) == 60 && !strings.Contains(screen, "TITLE")
	})
}

func TestLooks(t *testing.T) {
	u := start(t, "a b [R/red: c]")
	ground := func(term *termtest.Term, text string) (light, set bool) {
		x, y := term.Find(text)
		if bg := term.Snapshot().Cells[y][x].Style.Bg; bg != nil {
			r, _, _, _ := bg.RGBA()
			return r > 0x8000, true
		}
		return false, false
	}
	if light, set := ground(u.Term, "›"); light || !set {
		t.Error("the cursor's row is not dark on a dark terminal")
	}
	u.w.Chrome(t, nil, "await chrome.tabs.update(%s, {muted: true})", u.w.ID(t, "b"))
	u.Until("a tint", func(string) bool { _, set := ground(u.Term, "b muted"); return set })
	u.Until("the tint to end", func(string) bool { _, set := ground(u.Term, "b muted"); return !set })

	bright := termtest.Start(t, u.w.Command(), 80, 24, termtest.Light())
	bright.Until("a light cursor row", func(string) bool { light, _ := ground(bright, "›"); return light })

	plain := launch(t, u.w, []string{"NO_COLOR=1"})
	plain.Sees("R   red", "›")
	for _, row := range plain.Snapshot().Cells {
		for _, cell := range row {
			if cell.Style.Fg != nil || cell.Style.Bg != nil {
				t.Fatalf("%q has a colour under NO_COLOR", cell.Content)
			}
		}
	}
}

func TestRebinding(t *testing.T) {
	configure(t, "[keys]\nclose = [\"d\", \"ctrl+w\"]\n")
	u := start(t, "a b c")
	u.Sees("d close")
	u.keys("x j ctrl+w").is("a c")
	for text, want := range map[string]string{
		"[keys]\nclose = \"d\"\npin = \"t\"\n": `line 3: "t" is the key of both pin and group`,
		"\n[keys]\nclsoe = \"d\"\n":            `line 3: "clsoe" is not an action`,
	} {
		browsertest.Must(t, os.WriteFile(u.w.Paths.Config, []byte(text), 0o600))
		bad := launch(t, u.w, nil)
		if code := bad.Wait(); code != 2 || !strings.Contains(string(bad.Raw()), want) {
			t.Errorf("exit %d, and %s", code, bad.Raw())
		}
	}
}

func TestSuspend(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b")
	// A shell with job control goes on when its job stops.
	shell := exec.Command("sh", "-mc", `"$0"; echo stopped here; read line; fg`, browsertest.Binary(t))
	shell.Env = w.Paths.Environ()
	u := &user{termtest.Start(t, shell, 80, 24), t, w}
	u.at("a")
	u.keys("ctrl+z").Sees("stopped here")
	if err := u.Sane(); err != nil {
		t.Error(err)
	}
	u.keys("enter").at("a")
	if code := u.keys("j p ctrl+c").Wait(); code != 0 {
		t.Errorf("exit %d", code)
	}
	u.is("^b a")
}
