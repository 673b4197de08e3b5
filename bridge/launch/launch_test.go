package launch_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/launch"
)

func TestBrowser(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
	defer cancel()
	b, err := launch.Start(ctx, launch.Options{
		ProfileDir: t.TempDir(), Extensions: []string{"testdata/extension"}, Headless: true,
	})
	must(t, err)
	defer b.Kill()
	id := b.ExtensionIDs[0]

	var urls []string
	must(t, b.EvalInWorker(ctx, id, "chrome.tabs.query({}).then(all => all.map(t => t.url || t.pendingUrl))", &urls))
	if len(urls) != 1 || urls[0] != "about:blank" {
		t.Errorf("tabs at the start = %q, want one about:blank", urls)
	}
	if err := b.EvalInWorker(ctx, id, "chrome.tabs.get(1)", nil); err == nil || !strings.Contains(err.Error(), "No tab with id") {
		t.Errorf("a rejected promise gave %v", err)
	}

	must(t, b.EvalInWorker(ctx, id, "globalThis.mark = 1", nil))
	must(t, b.StopWorker(ctx, id))
	must(t, b.CDP(ctx, "", "Target.createTarget", map[string]any{"url": "about:blank"}, nil))
	var mark string
	must(t, b.EvalInWorker(ctx, id, "typeof mark", &mark))
	if mark != "undefined" {
		t.Error("the worker kept its state, so it was not stopped")
	}

	must(t, b.Close())
	<-b.Done()
	if err := b.CDP(ctx, "", "Browser.getVersion", nil, nil); !errors.Is(err, launch.ErrClosed) {
		t.Errorf("a call after Close gave %v", err)
	}
}

func TestFindSaysWhatToDo(t *testing.T) {
	t.Setenv("TABTILLER_BROWSER_PATH", filepath.Join(t.TempDir(), "missing"))
	if _, err := launch.Find(); err == nil || !strings.Contains(err.Error(), "TABTILLER_BROWSER_PATH") {
		t.Errorf("Find gave %v", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
