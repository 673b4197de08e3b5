package browsertest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/settings"
)

// binaryDir holds the binary, and the reports of its race detector.
var binaryDir string

var build = sync.OnceValues(func() (path string, err error) {
	binaryDir, err = os.MkdirTemp("", "tabtiller-bin-")
	if err != nil {
		return "", err
	}
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(binaryDir, "race")); err != nil {
		return "", err
	}
	return BuildVersion(binaryDir, "")
})

// BuildVersion builds into a folder a tabtiller that takes itself for a version.
func BuildVersion(dir, version string) (path string, err error) {
	const module = "github.com/tabtiller/tabtiller"
	path = filepath.Join(dir, "tabtiller"+map[string]string{"windows": ".exe"}[runtime.GOOS])
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w -X "+module+"/bridge/wire.version="+version, "-o", path)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		cmd.Args = append(cmd.Args, "-race")
	} else {
		// As in a release, so that benchmarks time what users run.
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	cmd.Args = append(cmd.Args, module+"/cmd/tabtiller")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building tabtiller: %w\n%s", err, output)
	}
	return path, nil
}

// Binary builds tabtiller once, with the race detector if the tests have it.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	Must(tb, err)
	return path
}

func removeBinary() {
	if binaryDir != "" {
		_ = os.RemoveAll(binaryDir) // It is in the temporary folder.
	}
}

// faults returns the races and crashes that tabtiller's processes have reported.
func faults(paths settings.Paths) (err error) {
	races, _ := filepath.Glob(filepath.Join(binaryDir, "race.*"))
	for _, path := range append(races, paths.InState("crash.log")) {
		if report, _ := os.ReadFile(path); len(report) > 0 {
			err = errors.Join(err, fmt.Errorf("%s", report), os.Remove(path))
		}
	}
	if log, _ := os.ReadFile(paths.Log()); bytes.Contains(log, []byte("level=ERROR")) {
		err = errors.Join(err, fmt.Errorf("the hub logged an error:\n%s", log))
	}
	return err
}

// Command returns tabtiller with these arguments, in this world.
func (w *World) Command(args ...any) *exec.Cmd {
	cmd := exec.Command(w.binary)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, fmt.Sprint(arg))
	}
	cmd.Env = w.Paths.Environ()
	return cmd
}

// Result is how a command ended.
type Result struct {
	Out, Err string
	Code     int
}

// Try runs a command with some input, however it ends.
func (w *World) Try(tb testing.TB, stdin string, args ...any) Result {
	tb.Helper()
	var stdout, stderr strings.Builder
	cmd := w.Command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		tb.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a command that must succeed.
func (w *World) Run(tb testing.TB, args ...any) Result {
	tb.Helper()
	return w.Fails(tb, 0, "", args...)
}

// Fails runs a command that must end with this exit code, having printed some text.
func (w *World) Fails(tb testing.TB, code int, text string, args ...any) Result {
	tb.Helper()
	r := w.Try(tb, "", args...)
	if r.Code != code || !strings.Contains(r.Out+r.Err, text) {
		tb.Fatalf("tabtiller %v: want exit %d and %q, got exit %d\n%s%s", args, code, text, r.Code, r.Out, r.Err)
	}
	return r
}
