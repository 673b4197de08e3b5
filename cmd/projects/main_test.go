package projects

import (
	"os"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

// configure writes config.toml until the test ends.
func configure(t *testing.T, w *bt.World, config string) {
	t.Helper()
	bt.Must(t, os.WriteFile(w.Paths.Config, []byte(config), 0o600))
	t.Cleanup(func() { bt.Must(t, os.RemoveAll(w.Paths.Config)) })
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}

// column returns a field of each line that a command printed.
func column(out string, field int) string {
	var values []string
	for line := range strings.Lines(out) {
		values = append(values, strings.Split(strings.TrimSuffix(line, "\n"), "\t")[field])
	}
	return strings.Join(values, ", ")
}
