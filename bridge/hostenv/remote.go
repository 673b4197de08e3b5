package hostenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"golang.org/x/text/encoding/unicode"
)

// OverSSH reports whether the person sits at another computer.
func OverSSH() bool { return os.Getenv("SSH_CONNECTION") != "" }

// Tunnel is the command that brings the hub's port to that computer. Its number
// must stay the same, since the hub refuses a request that names another. At
// its usual level, ssh logs every probe that the extension makes for a stopped hub.
func Tunnel(port int) string {
	return fmt.Sprintf("ssh -N -o LogLevel=error -L %d:127.0.0.1:%[1]d HOST", port)
}

// InWSL reports whether this is Linux inside Windows.
func InWSL() bool { return distribution() != "" }

func distribution() string { return os.Getenv("WSL_DISTRO_NAME") }

// ExtensionDir returns a folder from which the browser can load the extension,
// or "" if any will do.
func ExtensionDir(ctx context.Context) string {
	if OverSSH() {
		// Its copy keeps this name.
		return filepath.Join(xdg.DataHome, "tabtiller", extensionFolder)
	}
	if InWSL() {
		return onWindows(ctx)
	}
	if sandboxes := Sandboxes(); len(sandboxes) > 0 {
		return sandboxes[0].ExtensionDir()
	}
	return ""
}

// onWindows picks a folder on Windows' own disk, which is there while WSL is not running.
func onWindows(ctx context.Context) string {
	// Without /U, a user's name comes in a code page that may not hold it.
	wide := output(ctx, "cmd.exe", "/U", "/D", "/C", "echo", "%LOCALAPPDATA%")
	local, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().String(wide) // It replaces what it cannot decode.
	if !strings.Contains(local, `:\`) {
		return ""
	}
	dir := strings.TrimSpace(output(ctx, "wslpath", "-u", strings.TrimSpace(local)))
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "tabtiller", "extension-"+distribution())
}

// AsBrowserSees writes a folder's path as the browser's file dialog takes it.
func AsBrowserSees(ctx context.Context, dir string) string {
	if InWSL() {
		if path := strings.TrimSpace(output(ctx, "wslpath", "-w", dir)); path != "" {
			return path
		}
	}
	return dir
}

// output is what a program prints, or "" if it fails.
func output(ctx context.Context, program string, args ...string) string {
	ctx, stop := context.WithTimeout(ctx, 10*time.Second)
	defer stop()
	printed, err := exec.CommandContext(ctx, program, args...).Output()
	if err != nil {
		return ""
	}
	return string(printed)
}
