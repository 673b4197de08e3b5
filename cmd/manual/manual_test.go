package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheGeneratedPagesAreFresh(t *testing.T) {
	for name, want := range docs() {
		have, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
		if err != nil || !bytes.Equal(bytes.ReplaceAll(have, []byte("\r"), nil), want) {
			t.Errorf("docs/%s is stale: run `make docs`", name)
		}
	}
}

func TestTheManPageHasSubcommandsAndFlagsButNothingHidden(t *testing.T) {
	files, err := share()
	if err != nil {
		t.Fatal(err)
	}
	page := string(files["man/tabtiller.1"])
	for text, want := range map[string]bool{".TH tabtiller 1": true, "tabtiller bridge stop": true, "--no-pages": true, "demo sweep": false} {
		if strings.Contains(page, text) != want {
			t.Errorf("the man page has %q: %t", text, !want)
		}
	}
}
