// Package hub is the one process between browsers and clients. This package starts its
// parts, takes connections, and routes each request to the part that answers it. The
// parts are under internal.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/agent"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/archive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/autotidy"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/backup"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/drive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/find"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/list"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/project"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/script"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/session"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watch"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	// lockTime is how long a hub that is leaving may take to make way.
	lockTime = 3 * time.Second
	// maxClients is far above real use.
	maxClients = 256
)

// Options configures a hub.
type Options struct {
	Paths settings.Paths
	Log   *slog.Logger
	// Linger is how long the hub lives with nobody connected; for ever if zero.
	Linger time.Duration
	// Ready, if set, is called once the hub listens.
	Ready func()
}

// hub is a running hub.
type hub struct {
	Options
	setup settings.Setup
	// ctx ends, through stop, when the hub does.
	ctx     context.Context
	stop    context.CancelFunc
	server  rpc.Server
	clients browsers.Guarded[clients]

	registry *browsers.Registry
	texts    *pagetext.Service
	lists    *list.Service
	calls    *native.Service
	pages    *page.Service
	watches  *watch.Service
	backups  *backup.Service
	actions  *act.Service
	projects *project.Service
	finder   *find.Service
	sessions *session.Service
	scripts  *script.Service
	agents   *agent.Service
}

type clients struct {
	count    int
	lastLeft time.Time
}

// Run serves until ctx ends, a client stops the hub, or it has lingered.
func Run(ctx context.Context, options Options) error {
	setup, err := options.Paths.ReadSetup()
	if err != nil {
		return err
	}
	lock := flock.New(options.Paths.InState("hub.lock"))
	defer lock.Close()
	if err := lockOutOthers(ctx, lock); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", setup.Address())
	if err != nil {
		const advice = "end the program that has the port, or choose another with `tabtiller setup --port`"
		return model.Errorf(model.NoBrowser, "%v: %s", err, advice)
	}
	_ = os.Remove(options.Paths.Stopped()) // It is seldom there.

	h := &hub{Options: options, setup: setup}
	h.ctx, h.stop = context.WithCancel(ctx)
	h.startParts()
	defer h.actions.Close()
	h.registry.Go(h.linger)
	h.Log.Info("listening", "port", setup.Port, "pid", os.Getpid())
	if h.Ready != nil {
		h.Ready()
	}
	err = h.serve(listener)
	h.stop()
	h.registry.Wait()
	h.Log.Info("stopped")
	return err
}

func lockOutOthers(ctx context.Context, lock *flock.Flock) error {
	ctx, stop := context.WithTimeout(ctx, lockTime)
	defer stop()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("a hub is running already: `tabtiller bridge stop` ends it")
	}
	if err != nil {
		return fmt.Errorf("locking the state folder: %w", err)
	}
	return nil
}

// startParts makes each part from those below it, and connects those that have to be
// told of something by one below.
func (h *hub) startParts() {
	config := config.NewSource(h.Paths)
	h.registry = browsers.New(h.ctx, h.Paths, h.Log)
	closed := archive.Start(h.registry, h.Paths, config)
	h.texts = pagetext.Start(h.registry, h.Paths, config)
	h.lists = list.New(h.registry, h.texts)
	h.calls = native.New(h.registry)
	h.pages = page.New(h.registry)
	h.watches = watch.New(h.registry, h.pages, config)
	h.backups = backup.Start(h.registry, h.Paths, config, closed)
	h.actions = act.New(h.registry, h.Paths, h.backups, h.texts)
	h.finder = find.New(h.registry, h.Paths, config, h.texts, closed, h.backups, h.actions)
	h.projects = project.Start(h.registry, h.Paths, h.actions, h.texts)
	driver := drive.New(h.registry, h.pages)
	h.sessions = session.Start(h.registry, h.actions, h.calls, h.pages, h.watches, driver, config)
	h.agents = agent.New(h.registry, h.actions, h.sessions, h.calls, h.pages, h.watches, h.texts, h.finder)
	h.scripts = script.Start(h.registry, h.Paths, h.sessions)
	tidier := autotidy.Start(h.registry, h.actions, config)

	h.actions.OnDone = h.sessions.ActionDone
	h.sessions.OnClaim = h.agents.TabClaimed
	h.registry.Observe(
		h.actions.Observer(), // It is first because it says which action an event comes of.
		h.texts.Observer(),
		closed.Observer(),
		tidier.Observer(),
		h.backups.Observer(),
		h.projects.Observer(),
		h.watches.Observer(),
		h.pages.Observer(),
		driver.Observer(),
		h.agents.Observer(),
		h.sessions.Observer(),
	)
	h.server = rpc.Server{Routes: h.routes(), Log: h.Log, LogPath: h.Paths.Log(), Seq: h.registry.Seq}
}

// serveClient runs a client's connection to its end.
func (h *hub) serveClient(peer *wire.Peer) {
	err := h.registry.Try(func(tx *browsers.Tx) error {
		if h.clients.In(tx).count == maxClients {
			return model.Errorf(model.LimitExceeded, "the hub has %d clients, which is its limit: close some", maxClients)
		}
		h.clients.In(tx).count++
		return nil
	})
	if err != nil {
		rpc.Refuse(peer, err)
		return
	}
	client := h.server.NewClient(peer)
	client.Serve(h.ctx)
	h.agents.CancelQuestions(client)
	h.registry.Do(func(tx *browsers.Tx) {
		h.clients.In(tx).count--
		h.clients.In(tx).lastLeft = time.Now()
		tx.Unfollow(client)
		h.scripts.ClientLeft(tx, client)
		h.watches.CloseAll(tx, client)
		h.agents.ClientLeft(tx, client)
	})
}
