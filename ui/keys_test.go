package ui_test

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

// Each case is typed in one burst, so its later keys meet what the earlier ones
// did. Undo then brings the scene back for the next.
func TestKeysOrganize(t *testing.T) {
	const scene = "a b [R/red: c d] e | f [T/green: g h]"
	u := start(t, scene)
	for _, c := range []struct {
		name, keys, want string
		steps            int
	}{
		{"group marks, then recolour", "space j space t 'New_one' enter c 8", "[New one/cyan: a b] [R/red: c d] e | f [T/green: g h]", 2},
		{"join a picked group", "t 'T' down enter", "b [R: c d] e | f [T: g h a]", 1},
		{"a group in each window", "space G space t 'N' enter", "[N: a] b [R: c d] e | f [T: g] [N: h]", 1},
		{"rename and colour from a tab", "] j r 'Read' enter c l enter", "a b [Read/yellow: c d] e | f [T/green: g h]", 2},
		{"edit a name", "] r end 'ust' left backspace enter", "a b [Rut: c d] e | f [T: g h]", 1},
		{"collapse", "] j z", "a b [R/red/collapsed: c d] e | f [T/green: g h]", 1},
		{"ungroup one tab", "] j j T", "a b [R: c] d e | f [T: g h]", 1},
		{"ungroup a heading", "] T", "a b c d e | f [T: g h]", 1},
		{"dissolve", "] j ctrl+t", "a b c d e | f [T: g h]", 1},
		{"nudge into a group", "J J J", "b [R: c a d] e | f [T: g h]", 3},
		{"nudge through a group", "J J J J J J", "b [R: c d] e a | f [T: g h]", 6},
		{"nudge up and out", "G K K", "a b [R: c d] e | f h [T: g]", 2},
		{"nudge marks as a block", "v j v J J", "[R: c a b d] e | f [T: g h]", 2},
		{"nudge a group", "] K K", "[R: c d] a b e | f [T: g h]", 2},
		{"move mode", "m j j j enter", "b [R: c a d] e | f [T: g h]", 1},
		{"move mode across windows", "m ] ] enter", "b [R: c d] e | a f [T: g h]", 1},
		{"move a group", "] m G enter", "a b e | f [T/green: g h] [R/red: c d]", 1},
		{"move to a window", "] M enter", "a b e | f [T/green: g h] [R/red: c d]", 1},
		{"move to a new window", "space j space M 'new' enter", "[R: c d] e | f [T: g h] | a b", 1},
		{"move to a group", "M 'r' enter", "b [R: c d a] e | f [T: g h]", 1},
		{"pin and unpin", "p j p k p", "^b a [R: c d] e | f [T: g h]", 3},
		{"close twice", "x x", "[R: c d] e | f [T: g h]", 2},
		{"close a group", "] j X", "a b e | f [T: g h]", 1},
		{"duplicate", "] j D", "a b [R: c c d] e | f [T: g h]", 1},
		{"a heading stands for what the filter shows", "/ 'group:R_!/d' enter k T esc", "a b c [R: d] e | f [T: g h]", 1},
		{"mark all and invert", "/ 'is:ungrouped' enter ctrl+a esc space V p esc", "^b ^e a [R: c d] | ^f [T: g h]", 1},
		{"redo", "p u ctrl+r j p", "^a ^b [R: c d] e | f [T: g h]", 2},
		{"help runs its line", "? 'unpin' enter", "^a b [R: c d] e | f [T: g h]", 1},
		{"command line", ": 'ungr' tab '--group_T' enter", "a b [R: c d] e | f g h", 1},
		{"merge", "s m y", "a b [R: c d] e f [T: g h]", 1},
	} {
		t.Log(c.name)
		u.keys("esc esc g j " + c.keys).is(c.want)
		u.keys(strings.Repeat("u ", c.steps)).is(scene)
	}
}

func TestTidyMenu(t *testing.T) {
	configure(t, "[[rules]]\nquery = \"site:y.localhost\"\ngroup = \"Why\"\n")
	const scene = "c@x b@y a@x b@y"
	u := start(t, scene)
	u.keys("s d").Sees("Close duplicates: all windows?", "This closes 1 tab", "close “b”")
	u.keys("n").Sees("Nothing was changed")
	u.is(scene)
	for _, c := range [][2]string{
		{"s s y", "c@x a@x b@y b@y"},
		{"s t y", "a@x b@y b@y c@x"},
		{"s g y", "[x.localhost: c@x a@x] [y.localhost: b@y b@y]"},
		{"s a y", "c@x [Why: b@y b@y] a@x"},
		{"s 6 j enter y", "c@x a@x b@y"},
	} {
		u.keys(c[0]).is(c[1])
		u.keys("u").is(scene)
	}
	// The tab shown after the UI started is the one used last.
	u.keys("g j j j enter s r y").is("*a@x c@x b@y b@y")
	u.keys("s z y").Sees("Put 3 tabs to sleep", "☾")
	if !u.w.Tab(t, "c@x").Discarded {
		t.Error("c is awake")
	}
}

func TestTabKeys(t *testing.T) {
	u := start(t, "a b [R: c] | d")
	w := u.w
	u.keys("j enter").is("a *b [R: c] | *d")
	u.keys("k U").Sees("Muted “a”", "a muted")
	if !w.Tab(t, "a").MutedInfo.Muted {
		t.Error("a is not muted")
	}
	u.keys("U Z").Sees("a ☾")
	if tab := w.Tab(t, "a"); tab.MutedInfo.Muted || !tab.Discarded {
		t.Errorf("a should be unmuted and asleep: %+v", tab)
	}
	u.keys("a").Sees("✗", "asleep")
	u.keys(".").Sees("Reloaded")
	browsertest.Eventually(t, func() error {
		if w.Tab(t, "a").Status != "complete" {
			return errors.New("a has not loaded again")
		}
		return nil
	})

	u.keys("j a").Sees("Adopted “b” into main", "◆ main")
	if out := w.Run(t, "list", "session:main").Out; strings.Count(out, "\n") != 1 || !strings.Contains(out, w.Address("b")) {
		t.Errorf("the session holds:\n%s", out)
	}
	u.keys("R").Lacks("◆")
	u.keys("R").Sees("No session holds “b”")
	u.keys("c").Sees("This tab is not in a group")

	u.keys("W 'Work' enter").Sees("▾ Work")
	u.keys("g r 'Play' enter").Sees("▾ Play")
	u.keys("] O").Sees("Open in R")
	u.keys("'javascript:1' enter").Sees("scripts are not pages")
	u.keys("ctrl+u").Paste(w.Address("x") + "\r\n" + w.Address("y") + "\n")
	u.keys("enter").is("a *b [R: c x y] | *d")
	u.at("x")
	u.keys("G o '" + w.Address("z") + "' enter").is("a *b [R: c x y] | d *z")
	u.keys("q")
	if code := u.Wait(); code != 0 || u.Sane() != nil {
		t.Errorf("exit %d, terminal: %v", code, u.Sane())
	}
}

func TestCopy(t *testing.T) {
	copied := filepath.Join(t.TempDir(), "copied")
	tool := script(t, "wl-copy", "cat > "+copied)
	browsertest.Must(t, os.Link(tool, filepath.Join(filepath.Dir(tool), "pbcopy")))
	u := start(t, "a b", "SSH_CONNECTION=", "WSL_DISTRO_NAME=", "DISPLAY=", "WAYLAND_DISPLAY=test", "PATH="+filepath.Dir(tool)+":"+os.Getenv("PATH"))
	u.keys("ctrl+a y").Sees("Copied 2 URLs")
	want := u.w.Address("a") + "\n" + u.w.Address("b")
	if !strings.Contains(string(u.Raw()), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(want))) {
		t.Error("the URLs were not sent to the terminal's clipboard")
	}
	if got, _ := os.ReadFile(copied); string(got) != want {
		t.Errorf("the system's tool got %q", got)
	}
}

func TestClosingAsks(t *testing.T) {
	u := start(t, "a b c d e f g h i j k l | m n")
	u.keys("g j v j j j j j j j j j j x").Sees("Close 11 tabs?", "close “k”")
	u.keys("esc").Sees("11 marked", "Nothing was changed")
	u.keys("esc ] x").Sees("This closes all of Window 2")
	u.keys("y").is("a b c d e f g h i j k l")
	u.keys("g j space / '/b' enter space").Sees("2 marked, 1 hidden")
	u.keys("x").Sees("The filter hides 1 marked tab")
	u.keys("enter").is("c d e f g h i j k l")
	u.keys("esc ctrl+a x").Sees("quits")
	u.keys("n").Sees("Nothing was changed")
	u.is("c d e f g h i j k l")

	u.keys("esc O '" + u.w.Address("last") + "' enter").Sees("Opened")
	u.w.Chrome(t, nil, "await chrome.tabs.remove((await chrome.tabs.query({})).slice(0, -1).map((t) => t.id))")
	u.Sees("· 1 tab")
	u.keys("u").Sees("quits", "close “")
	u.keys("n").Sees("Nothing was changed")
	u.is("last")
}

func TestHistory(t *testing.T) {
	u := start(t, "a [R: b gone] d")
	u.w.Chrome(t, nil, "await chrome.tabs.remove(%s)", u.w.ID(t, "gone"))
	u.Lacks("gone")
	u.keys("H 'gone' enter").is("a [R: b gone] d")
	u.at("gone")
	u.keys("t 'Zed' enter G p H").Sees("undo", "Pinned “d”")
	u.keys("down enter").Sees("Undo 2 steps?")
	u.keys("y").is("a [R: b gone] d")
	u.keys("H 'Zed' enter").is("a [R: b] [Zed: gone] d")
}

func TestEditAsText(t *testing.T) {
	// The first edit has a mistake, and the second finds it still there.
	editor := script(t, "editor", `if grep -q purpel "$1"; then change='s/purpel/purple/'; else change='/  a  </d; s/red: R/purpel: Read/'; fi
sed "$change" "$1" > "$1.new" && mv "$1.new" "$1"`)
	u := start(t, "a [R/red: b c] d", "EDITOR="+editor)
	u.keys("E").Sees("line 10:", "purpel")
	u.keys("y").Sees("Apply the edit?", "close “a”", "Read purple")
	u.w.Run(t, "open", "--background", u.w.Address("new"))
	u.is("a [R/red: b c] d new")
	u.keys("y").is("[Read/purple: b c] d new")
	u.keys("u").is("a [R/red: b c] d new")
}
