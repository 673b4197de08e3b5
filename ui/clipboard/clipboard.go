// Package clipboard copies text with the system's own tool, for the terminals
// that ignore OSC 52. Unlike the usual library, it can be cancelled, and times out.
package clipboard

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hostenv"
)

// Copy reports whether a tool took the text. Over SSH it does nothing, since the
// clipboard that it could reach is not the person's.
func Copy(ctx context.Context, text string) bool {
	if hostenv.OverSSH() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, tool := range tools() {
		words := strings.Fields(tool)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Stdin = strings.NewReader(text)
		if cmd.Run() == nil {
			return true
		}
	}
	return false
}

func tools() (tools []string) {
	switch {
	case runtime.GOOS == "darwin":
		return []string{"pbcopy"}
	case runtime.GOOS == "windows", os.Getenv("WSL_DISTRO_NAME") != "":
		return []string{"clip.exe"}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		tools = []string{"wl-copy"}
	}
	if os.Getenv("DISPLAY") != "" {
		tools = append(tools, "xclip -selection clipboard", "xsel --clipboard --input")
	}
	return tools
}
