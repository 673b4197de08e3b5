package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/launch"
)

// taskFigures is what task.js prints.
type taskFigures struct{ Calls, Tokens, ToolTokens, TaskMS, SnapshotMS, ClickMS float64 }

// BenchmarkFormTask has the official MCP client do one task through tabtiller and through both peers.
func BenchmarkFormTask(b *testing.B) {
	folder, err := filepath.Abs("../driving/testdata/task")
	browsertest.Must(b, err)
	browser, err := launch.Find()
	browsertest.Must(b, err)
	w := browsertest.New(b, nil).Start(b).Connected(b, 1)
	measure := func(name string, command ...string) (f taskFigures) {
		cmd := exec.Command("node", append([]string{filepath.Join(folder, "task.js"), name, "--measure"}, command...)...)
		cmd.Dir, cmd.Env, cmd.Stderr = b.TempDir(), append(w.Paths.Environ(), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"), os.Stderr
		out, err := cmd.Output()
		browsertest.Must(b, errors.Join(err, json.Unmarshal(out, &f)))
		row("form task, "+name, fmt.Sprintf("%.0f ms", f.TaskMS), fmt.Sprintf("%.0f calls, %.0f tokens; tool list %.0f tokens; snapshot %.1f ms; click %.0f ms",
			f.Calls, f.Tokens, f.ToolTokens, f.SnapshotMS, f.ClickMS))
		return f
	}
	ours := measure("tabtiller", browsertest.Binary(b), "mcp", "--allow-site", "localhost")
	programs := filepath.Join(folder, "node_modules", ".bin")
	x := measure("playwright", filepath.Join(programs, "playwright-mcp"), "--headless", "--isolated", "--no-sandbox", "--executable-path", browser)
	y := measure("devtools", filepath.Join(programs, "chrome-devtools-mcp"), "--headless", "--isolated", "--no-usage-statistics",
		"--no-performance-crux", "--executablePath", browser, "--chromeArg=--no-sandbox")
	better := func(work string, factor, ours, x, y float64) {
		ratio := min(x, y) / ours
		target(work, fmt.Sprintf("%.0f", ours), fmt.Sprintf("%.1fx better than the better peer; target %gx", ratio, factor), ratio >= factor)
	}
	better("form task, calls", 2, ours.Calls, x.Calls, y.Calls)
	better("form task, tokens", 2, ours.Tokens, x.Tokens, y.Tokens)
	better("snapshot, ms", 2, ours.SnapshotMS, x.SnapshotMS, y.SnapshotMS)
	better("click, ms", 3, ours.ClickMS, x.ClickMS, y.ClickMS)
	target("tool list, tokens", fmt.Sprint(ours.ToolTokens), "target 2300", ours.ToolTokens < 2300)
}
