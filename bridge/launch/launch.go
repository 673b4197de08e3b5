// Package launch finds and starts a throwaway Chromium-family browser, and
// talks to it over its private debugging pipe.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// closeGrace is how long a browser may take to quit before it is killed.
	closeGrace = 10 * time.Second
	// childGrace is how long its children may take to go once they are killed.
	childGrace = 5 * time.Second
)

// Options says how to start a browser.
type Options struct {
	// ProfileDir is the user data folder. The caller makes and removes it.
	ProfileDir string
	// Extensions are the folders of unpacked extensions to load.
	Extensions []string
	Headless   bool
	// Incognito lets the extensions see incognito windows.
	Incognito bool
	// Env is added to this process's environment, and Args to the usual flags.
	Env, Args []string
}

// Browser is a running browser. It ends when this process does, however that happens.
type Browser struct {
	// ExtensionIDs holds the id of each of Options.Extensions, in order.
	ExtensionIDs []string

	profile string
	pipe    *pipe
	kill    func()
	stderr  tail
	done    chan struct{}
}

// Start starts a browser with one about:blank window and loads the extensions.
// The context bounds the start only.
func Start(ctx context.Context, opts Options) (*Browser, error) {
	if opts.ProfileDir == "" {
		return nil, errors.New("start a browser: no profile folder given")
	}
	path, err := Find()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, flags(opts)...)
	// Crash reports would otherwise go to the folder of the user's own browser.
	crashes := "BREAKPAD_DUMP_LOCATION=" + filepath.Join(opts.ProfileDir, "Crash Reports")
	cmd.Env = append(append(os.Environ(), crashes), opts.Env...)
	b := &Browser{profile: opts.ProfileDir, done: make(chan struct{})}
	if err := b.run(cmd); err != nil {
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	if err := b.prepare(ctx, opts); err != nil {
		b.Kill()
		if errors.Is(err, ErrClosed) && len(b.stderr) > 0 {
			err = fmt.Errorf("%w, saying:\n%s", err, b.stderr)
		}
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	return b, nil
}

func flags(opts Options) []string {
	list := []string{
		"--user-data-dir=" + opts.ProfileDir,
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-breakpad", "--disable-domain-reliability", "--disable-quic", "--no-pings",
		"--disable-client-side-phishing-detection", "--metrics-recording-only",
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying",
		"--password-store=basic", "--use-mock-keychain", "--hide-crash-restore-bubble",
	}
	if opts.Headless {
		list = append(list, "--headless=new", "--disable-gpu", "--disable-audio-output")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chromium refuses to run as root otherwise
	}
	return append(append(list, opts.Args...), "about:blank")
}

// prepare waits for the first window, then loads the extensions.
func (b *Browser) prepare(ctx context.Context, opts Options) error {
	if _, err := b.awaitTarget(ctx, "page", ""); err != nil {
		return err
	}
	for _, dir := range opts.Extensions {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		var loaded struct{ ID string }
		if err := b.CDP(ctx, "", "Extensions.loadUnpacked", object{"path": abs, "enableInIncognito": opts.Incognito}, &loaded); err != nil {
			return fmt.Errorf("load the extension in %s: %w", dir, err)
		}
		b.ExtensionIDs = append(b.ExtensionIDs, loaded.ID)
	}
	return nil
}

// Done is closed once the browser and all its child processes have ended.
func (b *Browser) Done() <-chan struct{} { return b.done }

// Close asks the browser to quit, and kills it if it does not. When Close
// returns, nothing writes to the profile any more. It may be called again.
func (b *Browser) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = b.CDP(ctx, "", "Browser.close", nil, nil) // it often quits before it replies
	select {
	case <-b.done:
		return nil
	case <-ctx.Done():
	}
	b.Kill()
	return nil
}

// Kill ends the browser at once, as a crash would, and waits until it is gone.
func (b *Browser) Kill() {
	select {
	case <-b.done:
	default:
		b.kill()
		<-b.done
	}
}
