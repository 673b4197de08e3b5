package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

// tools returns a folder of shell scripts, to stand in PATH.
func tools(t *testing.T, scripts map[string]string) string {
	dir := t.TempDir()
	for name, body := range scripts {
		browsertest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	}
	return dir
}

// newcomer is someone who has never run setup, on a machine with nothing installed.
type newcomer struct {
	*testing.T
	home string
	env  []string
}

func newNewcomer(t *testing.T, env ...string) newcomer {
	home := t.TempDir()
	return newcomer{t, home, append([]string{"HOME=" + home, "XDG_DATA_HOME=" + filepath.Join(home, ".data"), "PATH=" + home}, env...)}
}

// setup checks that the extension lands in a folder of the home, and that some texts are said.
func (n newcomer) setup(folder string, texts ...string) {
	n.Helper()
	cmd := exec.Command(browsertest.Binary(n), "setup")
	cmd.Env = n.env
	said, err := cmd.CombinedOutput()
	browsertest.Must(n, err)
	if _, err := os.Stat(filepath.Join(n.home, folder, "manifest.json")); err != nil {
		n.Errorf("%v, after:\n%s", err, said)
	}
	for _, text := range texts {
		if !strings.Contains(string(said), text) {
			n.Errorf("setup did not say %q:\n%s", text, said)
		}
	}
}

func TestSetupChoosesAFolderThatASnapCanRead(t *testing.T) {
	bin := tools(t, map[string]string{"snap": ""})
	browsertest.Must(t, os.Symlink("snap", filepath.Join(bin, "chromium")))
	newNewcomer(t, "PATH="+bin).setup("snap/chromium/common/tabtiller-extension", "so that the chromium Snap can read it")
}

func TestSetupAdvisesAFolderForALaterFlatpakButMovesNothing(t *testing.T) {
	n := newNewcomer(t, "SSH_CONNECTION=first")
	n.setup(".data/tabtiller/tabtiller-extension")
	n.env = append(n.env, "SSH_CONNECTION=")
	browsertest.Must(t, os.MkdirAll(filepath.Join(n.home, ".data/flatpak/app/com.brave.Browser"), 0o700))
	n.setup(".data/tabtiller/tabtiller-extension", "If the com.brave.Browser Flatpak cannot", "--dir "+n.home+"/.var/app/com.brave.Browser/data/tabtiller-extension")
}

func TestSetupInWSLUsesWindowsOwnDisk(t *testing.T) {
	newNewcomer(t, "WSL_DISTRO_NAME=Debian", "PATH="+tools(t, map[string]string{
		"cmd.exe": `printf 'C\0:\0\\\0\351\0\r\0\n\0'`, // C:\é in UTF-16
		"wslpath": `case "$1 $2" in '-u C:\é') echo "$HOME/c/é" ;; "-w $HOME/c/é/"*) printf '%s\n' 'C:\é\there' ;; esac`,
	})).setup("c/é/tabtiller/extension-Debian", `C:\é\there`, "Select Folder", "localhost forwarding")
}

func TestSetupAndDoctorOverSSHGiveTheTunnel(t *testing.T) {
	w := browsertest.New(t, nil)
	t.Setenv("SSH_CONNECTION", "test")
	tunnel := fmt.Sprintf("ssh -N -o LogLevel=error -L %d:127.0.0.1:%[1]d HOST", w.Setup.Port)
	w.Fails(t, 0, tunnel, "setup")
	w.Fails(t, 1, tunnel, "doctor")
	dir := filepath.Join(t.TempDir(), "it's here")
	w.Fails(t, 0, "scp -rp HOST:'"+filepath.Dir(dir)+`/it'\''s here' .`, "setup", "--dir", dir)
}

func TestTheButtonAndItsOpenPopupFollowTheConnection(t *testing.T) {
	w := browsertest.New(t, nil).Start(t)
	var popup struct{ TargetID, SessionID string }
	var address string
	w.Chrome(t, &address, `return chrome.runtime.getURL("popup.html")`)
	browsertest.Must(t, w.Browser.CDP(browsertest.Context(t), "", "Target.createTarget", map[string]any{"url": address}, &popup))
	browsertest.Must(t, w.Browser.CDP(browsertest.Context(t), "", "Target.attachToTarget", map[string]any{"targetId": popup.TargetID, "flatten": true}, &popup))
	shows := func(want string) {
		t.Helper()
		browsertest.Eventually(t, func() error {
			var got struct{ Result struct{ Value string } }
			err := w.Browser.CDP(browsertest.Context(t), popup.SessionID, "Runtime.evaluate", map[string]any{"awaitPromise": true, "expression": `Promise.all([
				chrome.action.getBadgeText({}), chrome.action.getTitle({}), document.body.innerText]).then((all) => all.join("|"))`}, &got)
			if err == nil && !strings.HasPrefix(got.Result.Value, want) {
				err = fmt.Errorf("the button shows %q, not %q", got.Result.Value, want)
			}
			return err
		})
	}
	shows("off|tabtiller: not connected|tabtiller is not connected")
	w.Connected(t, 1)
	shows("|tabtiller: connected|tabtiller is connected")
	w.Run(t, "bridge", "stop")
	shows("off|tabtiller: not connected|tabtiller is not connected")
	w.PairWith(t, func(*websocket.Conn, *http.Request) {}, func() bool { return true })
	shows("!|tabtiller: not paired|tabtiller is not paired")
}
