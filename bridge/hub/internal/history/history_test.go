package history_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/store"
)

func put(t *testing.T, log *history.Log, label string) history.Step {
	t.Helper()
	step := history.Step{ID: log.NewID(), Label: label}
	if err := log.Put(step, step, true); err != nil {
		t.Fatal(err)
	}
	return step
}

func labels(t *testing.T, path string, want error) (all string) {
	t.Helper()
	log, err := history.Open(path)
	if !errors.Is(err, want) {
		t.Fatalf("opening gave %v, want %v", err, want)
	}
	defer log.Close()
	for _, step := range log.Steps() {
		all += step.Label
	}
	return all
}

func TestJournal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.jsonl")
	log, _ := history.Open(path)
	put(t, log, "a")
	undone := put(t, log, "b")
	undone.Undone = true
	if err := log.Put(undone, undone, false); err != nil {
		t.Fatal(err)
	}
	put(t, log, "c")
	put(t, log, "d")
	log.Close()
	if got := labels(t, path, nil); got != "acd" {
		t.Errorf("a new step should end what could be redone, but the steps are %q", got)
	}

	whole, _ := os.ReadFile(path)
	rewrite := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rewrite(string(whole[:len(whole)-9]))
	log, _ = history.Open(path)
	put(t, log, "e")
	log.Close()
	if got := labels(t, path, nil); got != "ace" {
		t.Errorf("after a torn last record the steps are %q", got)
	}

	damaged := strings.Replace(string(whole), `"c"`, `c`, 1)
	rewrite(damaged)
	if got := labels(t, path, store.ErrDamaged); got != "ad" {
		t.Errorf("around a damaged record the steps are %q", got)
	}
	if kept, _ := os.ReadFile(path + ".damaged-1"); string(kept) != damaged {
		t.Error("the damaged journal was not kept")
	}

	rewrite("{\"version\":2}\n")
	log, _ = history.Open(path)
	defer log.Close()
	if err := log.Put(undone, undone, true); !errors.Is(err, store.ErrNewer) {
		t.Errorf("writing over a newer journal gave %v", err)
	}
}

func TestOldStepsAreForgotten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.jsonl")
	log, _ := history.Open(path)
	defer log.Close()
	for range 3000 {
		step := history.Step{ID: log.NewID(), Label: strings.Repeat("x", 20_000)}
		if err := log.Put(step, step, false); err != nil {
			t.Fatal(err)
		}
	}
	info, _ := os.Stat(path)
	if steps := log.Steps(); len(steps) < 100 || steps[len(steps)-1].ID != 3000 || info.Size() > 24<<20 {
		t.Errorf("%d steps take %d bytes", len(steps), info.Size())
	}
}
