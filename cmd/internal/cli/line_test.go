package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

func TestCompletingAMistakeWritesNothingOverTheScreen(t *testing.T) {
	paths := settings.Under(t.TempDir())
	a := &app{paths: paths, hub: bridge.New(bridge.Options{Paths: paths, NoStart: true}), width: 80}
	terminal, err := os.Create(filepath.Join(paths.Home, "terminal"))
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = terminal
	for _, line := range []string{"clsoe 1", "close --bogus 1", "close --bogus=x -z -- 1", "group --color mauve --title -q x", "layout nope --x y", "--bogus a", "close -qx -q= --query - 1", "help nope x"} {
		for end := range len(line) + 1 {
			a.completeLine(line[:end])
			if written, _ := os.ReadFile(terminal.Name()); len(written) > 0 {
				t.Fatalf("%q wrote %s", line[:end], written)
			}
		}
	}
	if got := a.completeLine("group --color gree"); !slices.Equal(got, []string{"green"}) {
		t.Errorf("a colour completes to %q", got)
	}
}
