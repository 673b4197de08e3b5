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

func TestOnlyAMistakeThatMayHideAWishForPrivacyIsUnsure(t *testing.T) {
	const never = "never_record = [\n'site:a', # [one]\n'site:b',\n]\n"
	for text, unsure := range map[string]bool{
		never + "them = 'dark'":             false,
		"theme = dark\n" + never:            false,
		"mouse = 3\r\n" + never + "[keys":   false,
		never + "archive_day = 3":           true,
		never + "archive_days = -1":         true,
		never + "page-text = 'off'":         true,
		never + "page_text = off":           true,
		never + never:                       true,
		"[keys]\n" + never + "mouse = true": true,
		"nevr_record = ['site:a']":          true,
		"never_record = ['site:a'":          true,
		"never_record = ['stie:a']":         true,
	} {
		paths := settings.Under(t.TempDir())
		if err := os.WriteFile(paths.Config, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := config.NewSource(paths).Get()
		if err == nil || c.Unsure != unsure || !unsure && len(c.NeverRecord) != 2 {
			t.Errorf("%q gives %+v, %v", text, c, err)
		}
	}
}
