package launch_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"

	"github.com/tabtiller/tabtiller/bridge/launch"
)

func TestASnapGetsATemporaryFolderInItsOwn(t *testing.T) {
	home := t.TempDir()
	t.Cleanup(xdg.Reload)
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", home)
	xdg.Reload()
	bin := t.TempDir()
	for program, want := range map[string]string{"snap": filepath.Join(home, "snap", "chromium", "common"), "chrome": home} {
		link := filepath.Join(t.TempDir(), "chromium")
		must(t, os.WriteFile(filepath.Join(bin, program), nil, 0o700))
		must(t, os.Symlink(filepath.Join(bin, program), link))
		t.Setenv("TABTILLER_BROWSER_PATH", link)
		if dir, err := launch.MkdirTemp("test-"); err != nil || filepath.Dir(dir) != want {
			t.Errorf("for a link to %s it is %q, %v; want one in %s", program, dir, err, want)
		}
	}
}
