// Package hub is the one process between browsers and clients. It keeps the
// mirror, runs plans and holds the undo history and the sessions.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabtiller/tabtiller/bridge/history"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
)

// lockTime is how long a hub that is leaving may take to make way.
const lockTime = 3 * time.Second

// Options configures a hub.
type Options struct {
	Paths settings.Paths
	Log   *slog.Logger
	// Linger is how long the hub lives with nobody connected; for ever if zero.
	Linger time.Duration
	// Ready, if set, is called once the hub listens.
	Ready func()
}

// Hub is a running hub.
type Hub struct {
	Options
	setup   settings.Setup
	started time.Time
	ctx     context.Context // ends when the hub does
	stop    context.CancelFunc
	tasks   sync.WaitGroup
	routes  map[string]route
	hooks   hooks
	history *history.Log
	backups *backups
	// turn is held by the one job that may change tabs.
	turn chan struct{}
	// saving keeps files in the order of the changes that they record.
	saving sync.Mutex

	// mu guards all below, and every browser, mirror and client.
	mu       sync.Mutex
	browsers map[string]*browser // by id, connected or not
	clients  map[*client]bool
	roster   roster
	greeting int // browsers that have proved themselves and are being read
	// When a browser last began its greeting, and when anyone last went.
	lastGreeted, lastLeft time.Time
	seq                   int64
	changed               chan struct{} // closed at the next change; nil if nobody waits
	// running holds the history steps that are being carried out, each with its request.
	running map[int]context.Context
	holder  *turn // of the turn
	// greetingFailures counts the greetings that have failed since a browser last joined.
	greetingFailures int
	problems         map[string]string
	watching         watching
}

// hooks let features follow what the core does. All are called with mu held.
type hooks struct {
	// before and after surround each event's Apply.
	before, after []func(*browser, model.Event)
	// synced follows each fresh reading of a browser, and left the end of its connection.
	synced, left []func(*browser)
	// named follows the naming of a window, for which Chrome has no event.
	named []func(*browser)
	// clientLeft follows the end of a client's connection.
	clientLeft []func(*client)
}

// Run serves until ctx ends, a client stops the hub, or it has lingered.
func Run(ctx context.Context, options Options) error {
	setup, err := options.Paths.ReadSetup()
	if err != nil {
		return err
	}
	lock := flock.New(options.Paths.InState("hub.lock"))
	defer lock.Close()
	brief, stop := context.WithTimeout(ctx, lockTime)
	defer stop()
	if _, err := lock.TryLockContext(brief, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return errors.New("a hub is running already: `tabtiller bridge stop` ends it")
	} else if err != nil {
		return fmt.Errorf("locking the state folder: %w", err)
	}
	listener, err := net.Listen("tcp", setup.Address())
	if err != nil {
		return model.Errorf(model.NoBrowser, "%v: end the program that has the port, or choose another with `tabtiller setup --port`", err)
	}
	_ = os.Remove(options.Paths.Stopped()) // It is seldom there.

	h := &Hub{
		Options: options, setup: setup, started: time.Now(), turn: make(chan struct{}, 1), routes: map[string]route{},
		browsers: map[string]*browser{}, clients: map[*client]bool{}, running: map[int]context.Context{}, problems: map[string]string{},
		seq: time.Now().UnixMicro(),
	}
	h.ctx, h.stop = context.WithCancel(ctx)
	h.history, err = history.Open(options.Paths.InState("history.jsonl"))
	defer h.history.Close()
	h.report("history", err)
	h.report("roster", h.loadRoster())
	h.installFeatures()
	h.tasks.Go(h.linger)
	h.Log.Info("listening", "port", setup.Port, "pid", os.Getpid())
	if h.Ready != nil {
		h.Ready()
	}
	err = h.serve(listener)
	h.stop()
	h.tasks.Wait()
	h.Log.Info("stopped")
	return err
}

// linger ends the hub when nobody has been connected for a while, or when its
// pairing has been replaced or removed, so that nobody can connect any more.
func (h *Hub) linger() {
	defer h.stop()
	tick := time.NewTicker(lockTime / 2)
	defer tick.Stop()
	for needed := time.Now(); h.Linger == 0 || time.Since(needed) < h.Linger; {
		select {
		case <-h.ctx.Done():
			return
		case <-tick.C:
		}
		setup, err := h.Paths.ReadSetup()
		if errors.Is(err, settings.ErrNotSetUp) || err == nil && (setup.Port != h.setup.Port || setup.Secret != h.setup.Secret) {
			return
		}
		h.locked(func() {
			if len(h.clients)+len(h.connected()) > 0 {
				needed = time.Now()
			} else if h.lastLeft.After(needed) {
				needed = h.lastLeft
			}
		})
	}
}

// report keeps a problem for `doctor` and `bridge status`, or with nil clears it.
// The caller holds mu, or is starting the hub.
func (h *Hub) report(topic string, err error) {
	if err == nil {
		delete(h.problems, topic)
	} else if text := model.Clean(err.Error()); h.problems[topic] != text {
		h.problems[topic] = text
		h.Log.Warn("problem", "topic", topic, "error", err)
	}
}

// signal wakes all who await a change. The caller holds mu.
func (h *Hub) signal() {
	if h.changed != nil {
		close(h.changed)
		h.changed = nil
	}
}

// await returns once test, which runs with mu held, is true, or ctx ends.
func (h *Hub) await(ctx context.Context, test func() bool) error {
	for {
		changed := h.unless(test)
		if changed == nil {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (h *Hub) unless(test func() bool) <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	if test() {
		return nil
	}
	if h.changed == nil {
		h.changed = make(chan struct{})
	}
	return h.changed
}

// locked runs f with mu held.
func (h *Hub) locked(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f()
}

// rouse wakes the goroutine that waits on a channel of capacity 1, without
// waiting for it. Any number of calls before it looks count as one.
func rouse(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
