package bridge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// ErrNoHub is the error of a client that found no hub and was not to start one.
var ErrNoHub = model.Errorf(model.NoBrowser, "the hub is not running: `tabtiller bridge start` starts it, as any command on tabs does")

// connect returns a live connection, making one if need be.
func (c *connection) connect(ctx context.Context) (*wire.Peer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, wire.ErrClosed
	}
	mayStart := !c.options.NoStart
	if c.peer != nil {
		select {
		case <-c.peer.Done():
		default:
			return c.peer, nil
		}
		// A client that was already running respects `bridge stop`.
		if _, err := os.Stat(c.options.Paths.Stopped()); err == nil {
			mayStart = false
		}
	}
	setup, err := c.options.Paths.ReadSetup()
	if err != nil {
		return nil, err
	}
	peer, hub, err := c.dial(ctx, setup)
	if err == nil && hub.Outdated() && mayStart && c.options.Binary != "" {
		peer.Ask(string(wire.OpStop), wire.StopRequest{}, nil)
		awaitEnd(ctx, peer)
		err = ErrNoHub
	}
	if errors.Is(err, ErrNoHub) && mayStart {
		peer, hub, err = c.start(ctx, setup)
	}
	if err != nil {
		return nil, err
	}
	if hub.Protocol != wire.Protocol {
		peer.Close()
		return nil, fmt.Errorf("the hub is tabtiller %s and this is %s, and they cannot talk: use the newer one for both", hub.Version, wire.Version())
	}
	if err := c.declare(ctx, peer); err != nil {
		peer.Close()
		return nil, err
	}
	c.peer = peer
	return peer, nil
}

// awaitEnd waits for a hub that was asked to stop to hang up.
func awaitEnd(ctx context.Context, peer *wire.Peer) {
	defer peer.Close()
	select {
	case <-peer.Done():
	case <-ctx.Done():
	case <-time.After(startTime):
	}
}

func (c *connection) dial(ctx context.Context, setup settings.Setup) (*wire.Peer, wire.Greeting, error) {
	conn, hub, err := wire.Dial(ctx, setup.URL(), setup.Secret, nil)
	for deadline := time.Now().Add(startTime); errors.Is(err, wire.ErrYoung) && time.Now().Before(deadline); {
		conn, hub, err = wire.Dial(ctx, setup.URL(), setup.Secret, nil)
	}
	// A hub that is leaving hangs up on those that it has just let in. Another program goes on doing so.
	for deadline := time.Now().Add(leavingTime); errors.Is(err, io.ErrUnexpectedEOF) && time.Now().Before(deadline); {
		time.Sleep(startPoll)
		conn, hub, err = wire.Dial(ctx, setup.URL(), setup.Secret, nil)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ctx.Err() != nil && err != nil {
		return nil, hub, ctx.Err()
	} else if ok && !failure.Timeout() || websocket.IsUnexpectedCloseError(err, websocket.CloseTryAgainLater) {
		// Nobody listens, or a hub is just leaving. Starting one tells which.
		return nil, hub, ErrNoHub
	} else if err != nil {
		return nil, hub, model.Errorf(model.NoBrowser, "what listens on port %d does not answer as your hub (%v): end that program, or choose another port with `tabtiller setup --port`", setup.Port, err)
	}
	peer := wire.NewPeer(conn)
	c.serving.Go(func() {
		_ = peer.Serve(0, func(wire.Header, []byte) {}) // Requests in flight report the break.
	})
	return peer, hub, nil
}
