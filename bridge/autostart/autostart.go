// Package autostart has the hub started at login, in each system's usual way.
package autostart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/adrg/xdg"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
)

// Install writes the login entry and returns its path.
func Install(paths settings.Paths) (string, error) {
	self, err := Program()
	if err != nil {
		return "", err
	}
	path := Path(paths)
	return path, store.WriteFile(path, []byte(Entry(runtime.GOOS, self, paths)))
}

// Program returns the full path by which other programs should start this one.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A package manager's link on PATH outlives the version that it points to.
	if onPath, err := exec.LookPath("tabtiller"); err == nil && sameFile(onPath, self) {
		return filepath.Abs(onPath)
	}
	return self, nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// Remove removes the login entry, if there is one.
func Remove(paths settings.Paths) error {
	if err := os.Remove(Path(paths)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// name differs for each home, so that one does not replace another's entry.
func name(home string) string {
	if home == "" {
		return "tabtiller"
	}
	return fmt.Sprintf("tabtiller-%.4x", sha256.Sum256([]byte(home)))
}

// Path is where this system looks for the login entry.
func Path(paths settings.Paths) string {
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(xdg.Home, "Library", "LaunchAgents", name(paths.Home)+".plist")
	case "windows":
		return filepath.Join(os.Getenv("APPDATA"), "Microsoft", "Windows", "Start Menu", "Programs", "Startup", name(paths.Home)+".cmd")
	}
	return filepath.Join(xdg.ConfigHome, "autostart", name(paths.Home)+".desktop")
}

// Entry is the text of the login entry on a system: a launchd agent, a script in
// the Startup folder, or an XDG autostart entry.
func Entry(system, binary string, paths settings.Paths) string {
	variables := paths.Variables()
	each := func(format string, escape func(string) string) (text string) {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			text += fmt.Sprintf(format, name, escape(variables[name]))
		}
		return text
	}
	switch system {
	case "darwin":
		environment := each("<key>%s</key><string>%s</string>", html.EscapeString)
		return fmt.Sprintf(agent, name(paths.Home), html.EscapeString(binary), environment)
	case "windows":
		literal := strings.NewReplacer("%", "%%").Replace
		return "@chcp 65001 >nul\r\n" + each("@set \"%s=%s\"\r\n", literal) + `@"` + literal(binary) + "\" bridge start\r\n"
	}
	// An argument is escaped once for its quotes and once more as a desktop string.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).Replace
	command := `"` + quoted(binary) + `" bridge start`
	if len(variables) > 0 {
		command = "env " + each(`"%s=%s" `, quoted) + command
	}
	return "[Desktop Entry]\nType=Application\nName=tabtiller\nComment=Backs up your browser's tabs\nNoDisplay=true\nExec=" + command + "\n"
}

const agent = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array><string>%s</string><string>bridge</string><string>start</string></array>
	<key>EnvironmentVariables</key><dict>%s</dict>
	<key>RunAtLoad</key><true/>
	<key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`
