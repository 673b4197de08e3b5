//go:build unix

package docs

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/cmd/demo"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/layout"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// blocks returns a page's fenced blocks of one language.
func blocks(t *testing.T, page, language string) (found []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	browsertest.Must(t, err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %s example", page, language)
	}
	return found
}

// Each line that runs tabtiller runs here on the demo's pages, with a real tab
// for the id 123, the tab opened last for 1234, and a sample page for example.com.
func TestShellExamples(t *testing.T) {
	w := browsertest.New(t, func(s *settings.Setup) { s.Permissions = []string{"bookmarks"} }).Start(t).Connected(t, 1)
	sites, err := demo.Serve()
	browsertest.Must(t, err)
	defer sites.Close()
	browsertest.Must(t, demo.Populate(t.Context(), w.Client, sites, 0, nil))
	browsertest.Must(t, os.WriteFile(w.Paths.Config, nil, 0o600))
	tab, opened := strings.TrimSpace(w.Run(t, "open", sites.URL("mail/inbox"), "--wait", "load").Out), ""

	// Someone picks the invoice in fzf, and the first line in rofi, which needs a desktop.
	bin, work := t.TempDir(), t.TempDir()
	browsertest.Must(t, os.WriteFile(filepath.Join(bin, "rofi"), []byte("#!/bin/sh\nsed -n 1p\n"), 0o700))
	env := append(w.Paths.Environ(), "FZF_DEFAULT_OPTS=--filter=\"'2291\"", "PATH="+bin+":"+filepath.Dir(browsertest.Binary(t))+":"+os.Getenv("PATH"))

	for _, page := range []string{"../README.md", "events.md", "sessions.md", "scripting.md", "organizing.md", "projects.md", "pages.md", "layouts.md", "finding.md"} {
		for line := range strings.Lines(strings.Join(blocks(t, page, "sh"), "")) {
			command, _, _ := strings.Cut(strings.TrimSpace(line), "   #")
			// The bare program, setup and demo wait for a person, and have tests of their own.
			if !regexp.MustCompile(`(^|\()tabtiller +[a-z]`).MatchString(command) || regexp.MustCompile(`^tabtiller (setup|demo)\s*$`).MatchString(command) {
				continue
			}
			command = strings.NewReplacer(" 1234", " "+opened, " 123", " "+tab, " example.com", " "+sites.URL("mail/inbox")).Replace(command)
			cmd := exec.Command("bash", "-o", "pipefail", "-c", command)
			cmd.Env, cmd.Dir = env, work
			if regexp.MustCompile(`^tabtiller (watch|console|logs)\b`).MatchString(command) {
				listens(t, cmd)
				continue
			}
			var complaint strings.Builder
			cmd.Stderr = &complaint
			printed, err := cmd.Output()
			if err != nil {
				t.Errorf("%s: %s: %v\n%s", page, command, err, &complaint)
			}
			if _, err := strconv.Atoi(strings.TrimSpace(string(printed))); err == nil && strings.HasPrefix(command, "tabtiller open") {
				opened = strings.TrimSpace(string(printed))
			}
		}
	}
	w.Fails(t, 0, "as Picked", "history")
	w.Fails(t, 0, "Trip again\t3\t", "layout", "list")
}

// listens runs a command that streams until it says that it listens.
func listens(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	browsertest.Must(t, err)
	browsertest.Must(t, cmd.Start())
	if said, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.HasPrefix(said, "watching") {
		t.Errorf("%s said %q", cmd, said)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_ = cmd.Wait()
}

func TestConfigExamples(t *testing.T) {
	for i, example := range blocks(t, "configuration.md", "toml") {
		paths := settings.Under(t.TempDir())
		browsertest.Must(t, os.WriteFile(paths.Config, []byte(example), 0o600))
		c, err := paths.ReadConfig()
		browsertest.Must(t, err)
		_, err = keymap.New(c.Keys)
		browsertest.Must(t, err)
		d := settings.Defaults()
		if i == 0 && (c.Theme != d.Theme || c.Mouse != d.Mouse || c.AutoTidy != d.AutoTidy || c.WatchBuffer != d.WatchBuffer || c.SessionTabs != d.SessionTabs || c.Backups != d.Backups || c.BackupMiB != d.BackupMiB ||
			c.ArchiveTime() != d.ArchiveTime() || c.PageText != d.PageText || c.PageTextMiB != d.PageTextMiB) {
			t.Errorf("the defaults are %+v", d)
		}
	}
}

func TestLayoutExample(t *testing.T) {
	if l, err := layout.Decode([]byte(blocks(t, "layouts.md", "json")[0])); err != nil || l.TabCount() != 1 {
		t.Errorf("%+v, %v", l, err)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		browsertest.Must(t, err)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			if heading := "# " + strings.ReplaceAll(link[2], "-", " ") + "\n"; err != nil || link[2] != "" && !strings.Contains(strings.ToLower(string(target)), heading) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}
