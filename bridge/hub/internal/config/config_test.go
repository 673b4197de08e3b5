package config_test

import (
	"os"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

func TestTheLastGoodFileStaysInForce(t *testing.T) {
	paths := settings.Under(t.TempDir())
	source := config.NewSource(paths)
	get := func(text string) (config.Config, error) {
		t.Helper()
		if err := os.WriteFile(paths.Config, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return source.Get()
	}
	if _, err := get("session_tabs = "); err == nil {
		t.Error("a mistake with no good file before it is no error")
	}
	if c, err := get("session_tabs = 3\nbackups = false"); err != nil || c.Mistake != nil || c.SessionTabs != 3 {
		t.Errorf("a good file gives %+v, %v", c, err)
	}
	if c, err := get("session_tabs = "); err != nil || c.Mistake == nil || c.SessionTabs != 3 || c.Backups {
		t.Errorf("a mistake after it gives %+v, %v", c, err)
	}
	if c, err := get(""); err != nil || c.Mistake != nil || c.SessionTabs == 3 || !c.Backups {
		t.Errorf("once it is fixed, it gives %+v, %v", c, err)
	}
}
