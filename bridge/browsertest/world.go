// Package browsertest runs the real binary, its hub and its extension in a real
// browser with a clean profile, and lets tests ask Chrome itself what is so.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// Patience is how long a test waits for a condition. Machines that run tests are busy.
const Patience = 45 * time.Second

// World is one user: a home folder with a set-up, and a browser.
type World struct {
	*Site
	Paths settings.Paths
	Setup settings.Setup
	// Client starts the hub when it is first used, as any command does.
	Client  *bridge.Client
	Browser *launch.Browser
	// Launch is how Start starts the browser. Tests may change it first.
	Launch launch.Options

	binary string
}

var shared struct {
	sync.Mutex
	world *World
}

// Main runs a package's tests, and ends the browser that they shared.
func Main(m *testing.M) {
	code := m.Run()
	if shared.world != nil {
		if err := shared.world.close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	removeBinary()
	os.Exit(code)
}

// Shared returns the package's one world, connected. Tests that use it start with
// Arrange and do not run in parallel. The package's TestMain must call Main.
func Shared(tb testing.TB) *World {
	tb.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.world == nil {
		shared.world = newWorld(tb, nil)
		shared.world.Start(tb)
	}
	shared.world.Connected(tb, 1)
	return shared.world
}

// New returns a world of the test's own that is set up, with no hub and no
// browser running yet. Choose may be nil.
func New(tb testing.TB, choose func(*settings.Setup)) *World {
	tb.Helper()
	w := newWorld(tb, choose)
	tb.Cleanup(func() {
		if err := w.close(); err != nil {
			tb.Error(err)
		}
	})
	return w
}

func newWorld(tb testing.TB, choose func(*settings.Setup)) *World {
	tb.Helper()
	home, err := launch.MkdirTemp("tabtiller-test-")
	Must(tb, err)
	w := &World{Paths: settings.Under(home), binary: Binary(tb), Site: newSite()}
	w.Setup, err = extension.Install(w.Paths, choose)
	Must(tb, err)
	w.Client = w.NewClient()
	w.Launch = launch.Options{
		ProfileDir: filepath.Join(home, "profile"), Extensions: []string{w.Setup.ExtensionDir},
		Headless: true, Args: []string{"--process-per-site"},
	}
	return w
}

// NewClient returns another connection to the world's hub, for the caller to close.
func (w *World) NewClient() *bridge.Client {
	return bridge.New(bridge.Options{Paths: w.Paths, Binary: w.binary})
}

// Start starts the browser, or starts it again on the same profile.
func (w *World) Start(tb testing.TB) *World {
	tb.Helper()
	var err error
	w.Browser, err = launch.Start(Context(tb), w.Launch)
	Must(tb, err)
	return w
}

// KeepStorage has Start load the extension so that it keeps its storage, and so
// the browser its id, across a restart, as one loaded by hand does.
func (w *World) KeepStorage() *World {
	w.Launch.Extensions = nil
	w.Launch.Args = append(w.Launch.Args, "--load-extension="+w.Setup.ExtensionDir)
	return w
}

// Another starts a second profile that is paired with the same hub.
func (w *World) Another(tb testing.TB) *World {
	tb.Helper()
	other := *w
	profile, err := os.MkdirTemp(w.Paths.Home, "profile-")
	Must(tb, err)
	other.Launch.ProfileDir = profile
	other.Start(tb)
	tb.Cleanup(func() { other.Browser.Kill() })
	return &other
}

// Connected waits until the hub has this many browsers, starting it if need be.
func (w *World) Connected(tb testing.TB, browsers int) *World {
	tb.Helper()
	Eventually(tb, func() error {
		// A new client, unlike an old one, starts a hub that was stopped.
		client := w.NewClient()
		defer client.Close()
		status, err := client.Status(Context(tb), false)
		if err == nil && len(status.Browsers) != browsers {
			err = fmt.Errorf("%d browsers are connected, not %d", len(status.Browsers), browsers)
		}
		return err
	})
	return w
}

// KillHub ends the hub with SIGKILL, and waits until it is gone.
func (w *World) KillHub(tb testing.TB) {
	tb.Helper()
	looker := bridge.New(bridge.Options{Paths: w.Paths, NoStart: true})
	defer looker.Close()
	status, err := looker.Status(Context(tb), false)
	Must(tb, err)
	process, err := os.FindProcess(status.PID)
	Must(tb, err)
	Must(tb, process.Kill())
	Eventually(tb, func() error {
		if now, err := looker.Status(Context(tb), false); err == nil && now.PID == status.PID {
			return fmt.Errorf("the hub, process %d, still answers", now.PID)
		}
		return nil
	})
}

func (w *World) close() error {
	w.Client.Close()
	if w.Browser != nil {
		w.Browser.Kill()
	}
	ctx, stop := context.WithTimeout(context.Background(), Patience)
	defer stop()
	looker := bridge.New(bridge.Options{Paths: w.Paths, NoStart: true})
	_ = looker.Stop(ctx, true) // There may be none.
	looker.Close()
	w.shut()
	fault := faults(w.Paths)
	// The hub may still be writing its last lines.
	for os.RemoveAll(w.Paths.Home) != nil && ctx.Err() == nil {
		time.Sleep(pollTime)
	}
	return fault
}

// Must fails the test at an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Context ends with the test, or when patience runs out.
func Context(tb testing.TB) context.Context {
	ctx, stop := context.WithTimeout(tb.Context(), Patience)
	tb.Cleanup(stop)
	return ctx
}

const pollTime = 10 * time.Millisecond

// Eventually waits until check returns nil, or fails the test with its last error.
func Eventually(tb testing.TB, check func() error) {
	tb.Helper()
	deadline := time.Now().Add(Patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			tb.Fatal(err)
		}
		time.Sleep(pollTime)
	}
}
