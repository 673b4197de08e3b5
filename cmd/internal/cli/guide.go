package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/tabtiller/tabtiller/bridge/hostenv"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/clipboard"
)

// firstFolder returns where a first set-up must put the extension for the browser
// to read it, or "" to leave it where it is. A folder that a browser may have
// loaded never moves unasked, and nothing leaves TABTILLER_HOME.
func (a *app) firstFolder(ctx context.Context) string {
	if _, err := a.paths.ReadSetup(); !errors.Is(err, settings.ErrNotSetUp) || a.paths.Home != "" {
		return ""
	}
	return hostenv.ExtensionDir(ctx)
}

// paragraph says some lines and an empty one.
func (a *app) paragraph(lines ...string) {
	for _, line := range append(lines, "") {
		fmt.Fprintln(a.stderr, model.Clean(line))
	}
}

func (a *app) explainLoading(ctx context.Context, setup settings.Setup) {
	folder := hostenv.AsBrowserSees(ctx, setup.ExtensionDir)
	choose := `Click "Load unpacked" and choose this folder:`
	if hostenv.OverSSH() {
		a.paragraph("This terminal came through SSH. If the browser is on your own computer, run",
			"these there, with HOST as you give it to ssh, and leave the second running:")
		a.paragraph("  "+copyCommand(setup), "  "+hostenv.Tunnel(setup.Port))
		choose = `Click "Load unpacked" and choose the copy of this folder:`
	}
	a.paragraph("Load the extension into Chrome, Chromium, Brave or Edge:")
	a.paragraph("  1. Type chrome://extensions in the address bar",
		`  2. Switch on "Developer mode", and leave it on`,
		"  3. "+choose)
	a.paragraph("     " + folder)
	if hostenv.OverSSH() {
		return
	}
	if a.interactive && clipboard.Copy(ctx, folder) {
		a.say("     That path is on your clipboard.")
	}
	a.paragraph("     In the dialog, " + dialogKeys())
	if hostenv.InWSL() {
		a.paragraph("A browser on Windows reaches WSL through localhost forwarding, which is on",
			"unless .wslconfig switches it off.")
	}
	for _, sandbox := range hostenv.Sandboxes() {
		if dir := sandbox.ExtensionDir(); dir == setup.ExtensionDir {
			a.paragraph("The folder is there so that " + sandbox.Name + " can read it.")
		} else {
			a.paragraph("If "+sandbox.Name+" cannot read that folder, use one that it can:", "  tabtiller setup --dir "+shellWord(dir))
		}
	}
}

// dialogKeys says how to reach a folder that the file dialog hides.
func dialogKeys() string {
	switch {
	case runtime.GOOS == "darwin":
		return "press cmd+shift+g, paste the path, press return, and click Select."
	case runtime.GOOS == "windows", hostenv.InWSL():
		return `paste the path beside "Folder:" and click "Select Folder".`
	}
	// In Chromium's GTK dialog, enter is Cancel.
	return "press ctrl+l, paste the path and click Open (enter may cancel)."
}

func (a *app) explainReloading(setup settings.Setup, browser string) {
	a.say("The extension has changed.")
	if hostenv.OverSSH() {
		a.say("If the browser has a copy of it, renew that first: %s", copyCommand(setup))
	}
	a.say("In %s, open chrome://extensions and click the reload arrow on tabtiller.", browser)
}

// explainWhatShows tells what the person will notice in the browser from now on.
func (a *app) explainWhatShows(setup settings.Setup) {
	a.paragraph()
	a.paragraph("Its button, under the browser's puzzle piece, shows whether it is connected.")
	if !setup.NoPages {
		a.paragraph("While a command such as `eval` drives a page, the browser shows a bar saying",
			"that tabtiller started debugging it. Arranging tabs never brings that up.")
	}
}

// copyCommand keeps the files' modes, as one of them holds the secret.
func copyCommand(setup settings.Setup) string {
	return "scp -rp HOST:" + shellWord(filepath.ToSlash(setup.ExtensionDir)) + " ."
}

// shellWord quotes a path for a shell, if it needs that.
func shellWord(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}) {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
