package settings_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabtiller/tabtiller/bridge/settings"
)

func read(t *testing.T, text string) (settings.Config, error) {
	t.Helper()
	paths := settings.Under(t.TempDir())
	if err := os.WriteFile(paths.Config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return paths.ReadConfig()
}

func TestConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = "theme = \"light\"\n[keys]\nclose = \"d\"\nundo = [\"u\", \"ctrl+z\"]\n\n[[rules]]\nquery = \"café\"\ngroup = \"Café\"\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		c, err := read(t, saved)
		if err != nil || c.Theme != "light" || !slices.Equal(c.Keys["close"], []string{"d"}) || len(c.Keys["undo"]) != 2 || c.Rules[0].Group != "Café" || c.SessionTabs != 50 {
			t.Errorf("%q: %+v, %v", saved, c, err)
		}
	}
}

func TestConfigMistakesNameTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"\nthem = \"dark\"": `line 2: "them" is not a setting`, "theme = \"blue\"": "line 1: theme is", "\n\nmouse = yes": "line 3", "\nmouse = \"no\"": "line 2",
		"[keys]\nclose = 3": "line 2", "session_tabs = 0": "line 1: session_tabs is", "[[rules]]\nquery = \"a\"\ngroup = \"A\"\ncolour = \"red\"": "line 4",
		"[[rules]]\nquery = \"a\"\ngroup = \"A\"\n[[rules]]\nquery = \"b\"": "line 4: rule 2: a rule needs",
		"\nsleep_after = \"soon\"": "line 2: sleep_after", "archive_after = \"0d\"": "line 1: archive_after",
		"[[commands]]\nkey = \"y\"": "line 1: command 1: it needs", "\n[[commands]]\nkey = \"y\"\nrun = \"cat\"\ninput = \"xml\"": "line 2: command 1: input is",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestAMistakeDoesNotSwitchBackupsOn(t *testing.T) {
	if c, err := read(t, "backups = false\nmouse = ="); err == nil || c.Backups {
		t.Errorf("%+v, %v", c, err)
	}
}
