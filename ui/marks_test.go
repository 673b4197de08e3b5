package ui_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestOwnCommandsGetTheMarkedTabsAsData(t *testing.T) {
	dir := t.TempDir()
	configure(t, fmt.Sprintf(`
[[commands]]
key = "ctrl+e"
name = "Keep as JSON"
run = "cd %[1]s && cat > tabs.json && echo kept"
input = "json"

[[commands]]
key = "ctrl+o"
run = "cat > %[1]s/urls; echo broken >&2; exit 3"
`, dir))
	const title = "$(touch made) `touch made`; touch made [x]"
	w := browsertest.Shared(t)
	w.Page("sly", "<title>"+title+"</title>")
	u := start(t, "sly b c")
	u.keys("space j space Y").Sees("Copied")
	links := fmt.Sprintf("- [b](%s)", w.Address("b"))
	_, copied, _ := strings.Cut(string(u.Raw()), "\x1b]52;c;")
	text, _ := base64.StdEncoding.DecodeString(copied[:strings.IndexAny(copied, "\a\x1b")])
	if !strings.Contains(string(text), links) || !strings.Contains(string(text), `\[x\]](`+w.Address("sly")+")") {
		t.Errorf("copied %q", text)
	}

	u.keys("g j space j space ctrl+o").Sees("broken", "exit status 3")
	if urls, _ := os.ReadFile(filepath.Join(dir, "urls")); string(urls) != w.Address("sly")+"\n"+w.Address("b")+"\n" {
		t.Errorf("the command read %q", urls)
	}
	// A command that failed leaves the marks.
	u.keys("esc ctrl+e").Sees("Keep as JSON: kept")
	var tabs []struct{ Title, URL string }
	data, _ := os.ReadFile(filepath.Join(dir, "tabs.json"))
	browsertest.Must(t, json.Unmarshal(data, &tabs))
	if _, err := os.Stat(filepath.Join(dir, "made")); err == nil || len(tabs) != 2 || tabs[0].Title != title {
		t.Errorf("the command read %s, and the title ran: %v", data, err == nil)
	}
	u.keys("esc ? / 'JSON'").Sees("Keep as JSON")
}

func TestMarksCountForCollapseAndCommandsAndSurviveUndo(t *testing.T) {
	u := start(t, "a [One: b] [Two: c] [Three: d] e f")
	u.keys("2 j space 2 j space z").is("a [One/blue/collapsed: b] [Two/blue/collapsed: c] [Three/blue: d] e f")
	u.keys("esc G space k space : 'pin' enter").is("^e ^f a [One: b] [Two: c] [Three: d]")
	u.Lacks("marked")
	u.keys("u").Sees("Undid", "2 marked")
	u.keys(": 'adopt' enter").Sees("Adopted 2 tabs")
	u.w.Lists(t, "is:adopted", "e f")
}

func TestTheCursorRestsOnTheNextTabLeftInTheFilter(t *testing.T) {
	u := start(t, "a b c d e f g")
	u.keys("/ '!is:grouped' enter g 2 j").at("b")
	u.keys("space j space t 'One' enter").is("a [One: b c] d e f g")
	u.at("d")
}

func TestMovesTakeACount(t *testing.T) {
	u := start(t, "a b c d e f g h i j k l m")
	u.Sees("s tidy")
	u.keys("1 0 j").at("k")
	u.keys("7 k").at("d")
	u.keys("5 esc j").at("e")
}

func TestAConfirmationShowsPinAndSound(t *testing.T) {
	u := start(t, "^pinned song a")
	u.w.Play(t, "song")
	u.keys("g ctrl+a : 'close_--force_--dry-run' enter").Sees("(playing)", "(pinned)")
	u.keys("esc esc g x").Sees("close", "(playing)", "(pinned)")
}
