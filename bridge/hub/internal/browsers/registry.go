// Package browsers holds the connected browsers with their mirrors, and owns the
// hub's one lock. Whatever that lock guards, here or in another part of the hub, is
// reached through a Tx, so the compiler checks that it is held.
package browsers

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// Registry is every browser that has connected to this hub.
type Registry struct {
	// Log may be used only outside a transaction, since it writes to the disk.
	Log *slog.Logger
	// Started is when the hub began to listen.
	Started time.Time

	ctx       context.Context
	paths     settings.Paths
	tasks     sync.WaitGroup
	observers []Observer
	// saving keeps the files in the order of the changes that they record. It is
	// taken before mu.
	saving  sync.Mutex
	unsaved debounce.Debouncer
	seq     atomic.Int64

	mu sync.Mutex
	tx Tx
}

// New returns a registry that lives as long as ctx.
func New(ctx context.Context, paths settings.Paths, log *slog.Logger) *Registry {
	r := &Registry{Log: log, Started: time.Now(), ctx: ctx, paths: paths, unsaved: debounce.New()}
	r.seq.Store(time.Now().UnixMicro())
	r.tx = Tx{
		registry: r,
		browsers: map[string]*Browser{},
		feeds:    map[*rpc.Client]*feed{},
		problems: map[string]string{},
	}
	names, err := loadNames(paths)
	r.Do(func(tx *Tx) {
		tx.names = names
		tx.Report("browser names", err)
	})
	r.Go(func() {
		r.unsaved.Run(ctx, 0, r.saveChanged)
		r.saveChanged()
	})
	return r
}

// Observe sets the observers, in the order in which they are called. It must be
// called before any browser connects.
func (r *Registry) Observe(observers ...Observer) { r.observers = observers }

// Context ends when the hub does.
func (r *Registry) Context() context.Context { return r.ctx }

// Go runs a task that the hub waits for when it stops.
func (r *Registry) Go(task func()) { r.tasks.Go(task) }

// Wait returns when every task has.
func (r *Registry) Wait() { r.tasks.Wait() }

// Seq counts the changes that have been published. It never falls, even across hubs.
func (r *Registry) Seq() int64 { return r.seq.Load() }

// saveChanged writes the files whose contents have changed. Each reports its own failure.
func (r *Registry) saveChanged() {
	var names bool
	var notes []*Browser
	r.Do(func(tx *Tx) {
		names = tx.namesUnsaved
		for _, b := range tx.browsers {
			if b.notesUnsaved {
				notes = append(notes, b)
			}
		}
	})
	for _, b := range notes {
		_ = b.saveNotes()
	}
	if names {
		_ = r.saveNames()
	}
}
