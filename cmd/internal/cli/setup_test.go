package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestNoBrowserIsExit3WithAdvice(t *testing.T) {
	w := browsertest.New(t, nil)
	for _, args := range [][]any{{"list"}, {"groups"}, {"close", 5}, {"call", "tabs.query", "[{}]"}} {
		if r := w.Fails(t, 3, "tabtiller setup", args...); r.Out != "" {
			t.Errorf("%v printed %q", args, r.Out)
		}
	}
	browsertest.Must(t, os.Remove(w.Paths.SetupFile()))
	w.Fails(t, 3, `"code":"NO_BROWSER"`, "list", "--json")
}

func TestSetupAgainKeepsThePairingAndTheChoices(t *testing.T) {
	w, dir := browsertest.New(t, nil), filepath.Join(t.TempDir(), "my extension")
	w.Run(t, "setup", "--dir", dir, "--no-pages", "--permission", "bookmarks")
	if got := decode[map[string]string](t, w.Run(t, "setup", "--json")); got["extensionDir"] != dir {
		t.Errorf("setup printed %v", got)
	}
	var manifest struct{ Permissions []string }
	data, _ := os.ReadFile(filepath.Join(dir, "manifest.json"))
	browsertest.Must(t, json.Unmarshal(data, &manifest))
	setup, _ := w.Paths.ReadSetup()
	if setup.Secret != w.Setup.Secret || setup.Port != w.Setup.Port || !slices.Contains(manifest.Permissions, "bookmarks") || slices.Contains(manifest.Permissions, "scripting") {
		t.Errorf("the set-up is %+v, with %v", setup, manifest)
	}
	w.Fails(t, 1, "holds other files", "setup", "--dir", filepath.Dir(write(t, "manifest.json", "{}")))
	w.Fails(t, 2, "not an extension permission", "setup", "--permission", "bookmark")
}

func TestSetupOnATerminalWaitsAndConfirms(t *testing.T) {
	w := browsertest.New(t, nil)
	cmd, copied := w.Command("setup"), filepath.Join(t.TempDir(), "clipboard")
	tool := "/bin/cat >" + copied
	cmd.Env = append(cmd.Env, "SSH_CONNECTION=", "WSL_DISTRO_NAME=", "WAYLAND_DISPLAY=test", "PATH="+tools(t, map[string]string{"wl-copy": tool, "pbcopy": tool}))
	term := termtest.Start(t, cmd, 120, 40)
	term.Sees("Load unpacked", w.Setup.ExtensionDir, "on your clipboard", "Waiting for the browser")
	if path, _ := os.ReadFile(copied); string(path) != w.Setup.ExtensionDir {
		t.Errorf("the clipboard has %q", path)
	}
	w.Start(t)
	term.Sees("Chromium is connected", "at login")
	term.Type("n\n")
	if code := term.Wait(); code != 0 {
		t.Errorf("exit %d\n%s", code, term.Screen())
	}

	// A new port needs no reload.
	moved, err := w.Paths.NewSetup()
	browsertest.Must(t, err)
	w.Run(t, "setup", "--port", moved.Port)
	w.Connected(t, 1)
	if status := decode[wire.Status](t, w.Run(t, "bridge", "status", "--json")); status.Port != moved.Port || status.URL != moved.URL() || status.PID == 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestTheDemoLeavesNothingBehind(t *testing.T) {
	w := browsertest.New(t, nil)
	for name, leave := range map[string]func(*termtest.Term){
		"q":       func(term *termtest.Term) { term.Press("q") },
		"SIGKILL": func(term *termtest.Term) { term.Signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			temp, err := launch.MkdirTemp("d") // Short, for the browser's socket.
			browsertest.Must(t, err)
			defer os.RemoveAll(temp) //nolint:errcheck // It is in the temporary folder.
			cmd := w.Command("demo", "--headless", "--tabs", 12)
			cmd.Env = append(cmd.Env, "TMPDIR="+temp)
			term := termtest.Start(t, cmd, 130, 40)
			term.Sees("12 tabs", "Window 1")
			_, home, _ := strings.Cut(term.Line("TABTILLER_HOME="), "TABTILLER_HOME=")
			stop := w.Command("bridge", "stop")
			stop.Env = append(stop.Env, "TABTILLER_HOME="+strings.TrimSpace(home))
			if said, _ := stop.CombinedOutput(); !strings.Contains(string(said), "Stopped") {
				t.Errorf("stopping the demo's hub said %s", said)
			}
			browsertest.Eventually(t, func() error {
				looker := w.Command("bridge", "status")
				looker.Env = stop.Env
				return looker.Run()
			})
			leave(term)
			term.Wait()
			browsertest.Eventually(t, func() error {
				left, _ := filepath.Glob(filepath.Join(temp, "*"))
				commands, _ := filepath.Glob("/proc/*/cmdline")
				for _, path := range commands {
					if line, _ := os.ReadFile(path); strings.Contains(string(line), temp) {
						left = append(left, path)
					}
				}
				if len(left) > 0 {
					return fmt.Errorf("the demo left %v", left)
				}
				return nil
			})
		})
	}
	w.Fails(t, 3, "not running", "bridge", "status")
}

func TestListOnATerminalAndInJSON(t *testing.T) {
	const icon = "data:image/svg+xml,%3Csvg%20xmlns='http://www.w3.org/2000/svg'%20width='16'%20height='16'/%3E"
	w := browsertest.Shared(t)
	w.Page("iconic", `<title>iconic</title><link rel="icon" href="`+icon+`">`)
	w.Arrange(t, "^iconic [Research: 東京 b] | c")
	browsertest.Eventually(t, func() error {
		if first := decode[[]map[string]any](t, w.Run(t, "list", "--json"))[0]; first["favIconUrl"] != icon {
			return fmt.Errorf("the first tab is %v", first)
		}
		return nil
	})
	w.Run(t, "adopt", w.ID(t, "b"), "--session", "task")
	rows := decode[[]map[string]any](t, w.Run(t, "list", "--json"))
	var chromes map[string]any
	w.Chrome(t, &chromes, `return chrome.tabs.get(%s)`, w.ID(t, "b"))
	for _, field := range []string{"id", "index", "windowId", "groupId", "title", "url", "active", "pinned", "status", "discarded", "mutedInfo", "incognito"} {
		if fmt.Sprint(rows[2][field]) != fmt.Sprint(chromes[field]) {
			t.Errorf("%s is %v, and in Chrome %v", field, rows[2][field], chromes[field])
		}
	}
	if len(rows) != 4 || rows[2]["groupTitle"] != "Research" || rows[2]["session"] != "task" || rows[2]["browser"] != "Chromium" {
		t.Errorf("list printed %v", rows)
	}

	term := termtest.Start(t, w.Command("list"), 100, 10)
	term.Wait()
	heading, _ := term.Find("SITE")
	if x, y := term.Find(model.HostPort(w.Address("")) + "  Research"); x != heading || y != 2 {
		t.Errorf("the columns are crooked:\n%s", term.Screen())
	}
	w.Fails(t, 0, fmt.Sprintf("%d\tResearch\tblue\t2\t", w.Tab(t, "b").GroupID), "groups")
	w.Fails(t, 0, fmt.Sprintf("%d\tWindow 2\t1\t0\t", w.Tab(t, "c").WindowID), "windows")
	w.Fails(t, 0, fmt.Sprintf("%d\t東京 · %s\n", w.ID(t, "東京"), model.HostPort(w.Address(""))), "__complete", "close", "")
	w.Fails(t, 0, "Research\tblue", "__complete", "move", "--group", "")
}
