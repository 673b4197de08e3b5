package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/tabtiller/tabtiller/bridge/hostenv"
)

const pathVariable = "TABTILLER_BROWSER_PATH"

// Find returns the path of a Chromium-family browser: the one that
// TABTILLER_BROWSER_PATH names, or else the first one installed.
func Find() (string, error) {
	if named := os.Getenv(pathVariable); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("%s must name a browser's executable: %w", pathVariable, err)
		}
		return path, nil
	}
	for _, candidate := range candidates() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chrome, Chromium, Brave or Edge (a Flatpak cannot serve as a throwaway browser): install one, or set " + pathVariable + " to its executable")
}

// candidates lists names to look for on PATH, then this system's usual places.
func candidates() []string {
	list := []string{
		"google-chrome", "google-chrome-stable", "chrome", "chromium",
		// Ubuntu's chromium-browser is a script that hides the Snap behind it.
		"/snap/bin/chromium", "chromium-browser",
		"brave-browser", "brave", "microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Brave Browser", "Microsoft Edge"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				list = append(list, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, exe := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if root := os.Getenv(variable); root != "" {
					list = append(list, filepath.Join(root, exe))
				}
			}
		}
	}
	return list
}

// HasDisplay reports whether a browser started now could show the user a window.
func HasDisplay() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return !hostenv.OverSSH()
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
