// Package hostenv tells where the browser is, when it does not share this
// program's files: in a sandbox, on the Windows around WSL, or across SSH.
package hostenv

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Sandbox is a browser that has a /tmp of its own, and may not read the hidden
// folders in the user's home.
type Sandbox struct {
	// Name is as in "the chromium Snap".
	Name string
	// Dir is a folder that it can always read, as can any browser with no sandbox.
	Dir string
}

// ExtensionDir is where the extension goes for this browser.
func (s Sandbox) ExtensionDir() string { return filepath.Join(s.Dir, extensionFolder) }

// extensionFolder is the extension's name among files that are not tabtiller's.
const extensionFolder = "tabtiller-extension"

// Snap returns the sandbox of a program, if it is a Snap: those are links to snap itself.
func Snap(program string) (Sandbox, bool) {
	if target, err := filepath.EvalSymlinks(program); err != nil || filepath.Base(target) != "snap" {
		return Sandbox{}, false
	}
	name := filepath.Base(program)
	return Sandbox{"the " + name + " Snap", filepath.Join(xdg.Home, "snap", name, "common")}, true
}

// Sandboxes lists the sandboxed browsers that are installed.
func Sandboxes() (found []Sandbox) {
	for _, name := range []string{"chromium", "brave"} {
		program, err := exec.LookPath(name)
		if err != nil {
			program = filepath.Join("/snap/bin", name)
		}
		if sandbox, ok := Snap(program); ok {
			found = append(found, sandbox)
		}
	}
	for _, id := range []string{"com.google.Chrome", "org.chromium.Chromium", "com.brave.Browser", "com.microsoft.Edge"} {
		for _, root := range []string{xdg.DataHome, "/var/lib"} {
			if _, err := os.Stat(filepath.Join(root, "flatpak", "app", id)); err == nil {
				found = append(found, Sandbox{"the " + id + " Flatpak", filepath.Join(xdg.Home, ".var", "app", id, "data")})
				break
			}
		}
	}
	return found
}
