package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

const (
	startTime   = 15 * time.Second
	leavingTime = 250 * time.Millisecond
	startPoll   = 5 * time.Millisecond
)

// start runs a hub and connects to it. The lock makes one hub of any number of
// commands that find none, and the system frees it when its holder dies.
func (c *connection) start(ctx context.Context, setup settings.Setup) (*wire.Peer, wire.Greeting, error) {
	ctx, stop := context.WithTimeoutCause(ctx, startTime, fmt.Errorf("the hub did not start in %v: see %s", startTime, c.options.Paths.Log()))
	defer stop()
	lock := flock.New(c.options.Paths.InState("start.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, startPoll); err != nil {
		return nil, wire.Greeting{}, fmt.Errorf("starting the hub: %w", cmp.Or(context.Cause(ctx), err))
	}
	var failed <-chan error
	for {
		peer, hub, err := c.dial(ctx, setup)
		if !errors.Is(err, ErrNoHub) {
			return peer, hub, err
		}
		if failed == nil {
			failed = c.spawn()
		}
		select {
		case err := <-failed:
			return nil, hub, fmt.Errorf("starting the hub: %w", err)
		case <-ctx.Done():
			return nil, hub, context.Cause(ctx)
		case <-time.After(startPoll):
		}
	}
}

// spawn starts a hub that outlives this process, and reports why it ends.
func (c *connection) spawn() <-chan error {
	var complaint bytes.Buffer
	hub := exec.Command(cmp.Or(c.options.Binary, "tabtiller"), "bridge", "run", "--detached")
	hub.Env = c.options.Paths.Environ()
	hub.Dir = c.options.Paths.State
	hub.Stderr = &complaint
	hub.SysProcAttr = detached()
	failed := make(chan error, 1)
	go func() {
		err := hub.Run()
		if text := strings.TrimSpace(strings.TrimPrefix(complaint.String(), "tabtiller: ")); text != "" {
			err = errors.New(text)
		}
		failed <- cmp.Or(err, errors.New("it ended at once"))
	}()
	return failed
}
