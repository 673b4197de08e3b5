package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestEdit(t *testing.T) {
	const scene = "a [R/red: b c] d | e"
	w, dir := browsertest.Shared(t).Arrange(t, scene), t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("VISUAL", "")
	edits := func(change string) {
		t.Setenv("EDITOR", `edit() { sed '`+change+`' "$1" > "$1.new" && mv "$1.new" "$1"; }; edit`)
	}
	left := func() []string {
		files, _ := filepath.Glob(filepath.Join(dir, "*.tabs"))
		return files
	}

	edits("d")
	w.Fails(t, 130, "emptied", "edit")
	t.Setenv("EDITOR", "false")
	w.Fails(t, 1, "the editor false failed", "edit")
	edits("/  a  </d; s/red: R/green: S/")
	w.Fails(t, 0, "close “a”", "edit", "--dry-run")

	term := termtest.Start(t, w.Command("edit"), 80, 24)
	term.Sees("close “a”", "make the group S green", "Apply the edit? [y/N]")
	term.Press("enter")
	if code := term.Wait(); code != 130 || len(left()) > 0 {
		t.Errorf("declined: exit %d, and left %v", code, left())
	}
	w.Is(t, scene)
	term = termtest.Start(t, w.Command("edit"), 80, 24)
	term.Sees("[y/N]")
	term.Press("y", "enter")
	w.Is(t, "[S/green: b c] d | e")

	// Tabs outside the query are not in the file, and so are not closed.
	edits("/  [de]  </d")
	w.Fails(t, 0, "close “d”", "edit", "--query", "window:1")
	w.Is(t, "[S: b c] | e")

	edits("s/green/gren/")
	r := w.Fails(t, 2, "line 10:", "edit")
	if len(left()) != 1 || !strings.Contains(r.Err, left()[0]) {
		t.Fatalf("the text is in %v, and the error says %s", left(), r.Err)
	}
	if text, _ := os.ReadFile(left()[0]); !strings.Contains(string(text), "gren") {
		t.Errorf("the text kept is:\n%s", text)
	}
}

func TestScreenNeedsATerminal(t *testing.T) {
	browsertest.Shared(t).Fails(t, 2, "needs a terminal")
}
