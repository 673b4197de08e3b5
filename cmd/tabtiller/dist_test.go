//go:build dist

// These tests try what `make dist` built, and the last commit. Run `make dist-check`.
package main

import (
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

var must = browsertest.Must

func run(t *testing.T, dir string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", words, err)
	}
	return strings.TrimSpace(string(out))
}

// withoutNode leaves on PATH every program but Node's.
func withoutNode(t *testing.T) {
	bin := t.TempDir()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, program := range programs {
			if name := filepath.Base(program); !slices.Contains([]string{"node", "nodejs", "npm", "npx"}, name) {
				_ = os.Symlink(program, filepath.Join(bin, name)) // The first of a name wins.
			}
		}
	}
	t.Setenv("PATH", bin)
}

// checkVersion wants the commit's tag, or else its hash, and returns the version.
func checkVersion(t *testing.T, binary string) string {
	t.Helper()
	version := strings.TrimPrefix(run(t, "", binary, "--version"), "tabtiller version ")
	clean := strings.TrimSuffix(version, "+dirty")
	if !slices.Contains(strings.Fields(run(t, "", "git", "tag", "--points-at")), clean) && !strings.HasSuffix(clean, "-"+run(t, "", "git", "rev-parse", "HEAD")[:12]) {
		t.Errorf("%s takes itself for %q", binary, version)
	}
	return version
}

// firstRun runs demo and setup in an empty folder, and connects a browser.
func firstRun(t *testing.T, binary string) {
	home, err := launch.MkdirTemp("tabtiller-test-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	t.Setenv("TABTILLER_HOME", home)
	t.Setenv("SSH_CONNECTION", "test") // Keeps setup off the clipboard.
	t.Chdir(home)

	term := termtest.Start(t, exec.Command(binary, "demo", "--headless", "--tabs", "12"), 100, 40, termtest.Timeout(browsertest.Patience))
	term.Sees("12 tabs", "Window 1")
	term.Press("q")
	if code := term.Wait(); code != 0 {
		t.Errorf("demo exits %d\n%s", code, term.Screen())
	}

	t.Cleanup(func() { run(t, "", binary, "bridge", "stop") })
	term = termtest.Start(t, exec.Command(binary, "setup"), 100, 40, termtest.Timeout(browsertest.Patience))
	term.Sees("Waiting for the browser")
	browser, err := launch.Start(browsertest.Context(t), launch.Options{
		ProfileDir: filepath.Join(home, "profile"), Extensions: []string{filepath.Join(home, "extension")}, Headless: true,
	})
	must(t, err)
	defer browser.Close()
	term.Sees("is connected, with 1 tab")
	if code := term.Wait(); code != 0 {
		t.Errorf("setup exits %d\n%s", code, term.Screen())
	}
}

func TestFromAnArchive(t *testing.T) {
	withoutNode(t)
	dist, err := filepath.Abs("../../dist")
	must(t, err)
	var release struct{ Version string }
	metadata, _ := os.ReadFile(filepath.Join(dist, "metadata.json"))
	must(t, json.Unmarshal(metadata, &release))
	sums, _ := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	for system, format := range map[string]string{"linux": "tar.gz", "darwin": "tar.gz", "windows": "zip"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name := fmt.Sprintf("tabtiller_%s_%s_%s.%s", release.Version, system, arch, format)
			archive, err := os.ReadFile(filepath.Join(dist, name))
			if err != nil || !strings.Contains(string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name)) {
				t.Errorf("%s is missing or has no right checksum: %v", name, err)
			}
		}
	}

	far, name := t.TempDir(), fmt.Sprintf("tabtiller_%s_%s_%s", release.Version, runtime.GOOS, runtime.GOARCH)
	run(t, far, "tar", "xzf", filepath.Join(dist, name+".tar.gz"))
	for _, file := range []string{"LICENSE", "NOTICES", "docs/install.md", "man/tabtiller.1", "completions/tabtiller.bash", "completions/_tabtiller", "completions/tabtiller.fish", "completions/tabtiller.ps1"} {
		if content, err := os.ReadFile(filepath.Join(far, name, file)); len(content) == 0 {
			t.Errorf("the archive lacks %s: %v", file, err)
		}
	}
	binary := filepath.Join(far, name, "tabtiller")
	if runtime.GOOS == "linux" {
		program, err := elf.Open(binary)
		must(t, err)
		defer program.Close()
		if program.Section(".interp") != nil {
			t.Error("the binary is not static")
		}
	}
	if version := checkVersion(t, binary); version != "v"+release.Version || version != checkVersion(t, "../../bin/tabtiller") {
		t.Errorf("the binary is %s, unlike its archive or that of `make build`", version)
	}
	firstRun(t, binary)
}

func TestFromAClone(t *testing.T) {
	withoutNode(t)
	clone, bin := t.TempDir(), t.TempDir()
	run(t, "", "git", "clone", "--quiet", "file://"+run(t, "", "git", "rev-parse", "--show-toplevel"), clone)
	t.Setenv("GOBIN", bin)
	t.Setenv("GOFLAGS", "-buildvcs=auto") // Go's default, whatever this machine sets.
	run(t, clone, "go", "install", "./cmd/tabtiller")
	must(t, os.RemoveAll(clone))
	checkVersion(t, filepath.Join(bin, "tabtiller"))
	firstRun(t, filepath.Join(bin, "tabtiller"))
}
