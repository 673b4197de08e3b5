package js

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
)

// watches are those that JavaScript has opened and not closed, by id.
type watches struct {
	mu     sync.Mutex
	open   map[int]*bridge.Watch
	lastID int
}

func (ws *watches) add(w *bridge.Watch) int {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.lastID++
	ws.open[ws.lastID] = w
	return ws.lastID
}

func (ws *watches) get(id int) *bridge.Watch {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.open[id]
}

func (ws *watches) ids() []int {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return slices.Collect(maps.Keys(ws.open))
}

// close ends a watch. One that stays open is kept, for a reset to try again.
func (ws *watches) close(ctx context.Context, id int) error {
	if w := ws.get(id); w != nil {
		if err := w.Close(ctx); err != nil {
			return err
		}
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	delete(ws.open, id)
	return nil
}

func (ws *watches) takeAll() []*bridge.Watch {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	defer clear(ws.open)
	return slices.Collect(maps.Values(ws.open))
}

func (a *api) watch(ctx context.Context, p params) (any, error) {
	w, err := a.client().Watch(ctx, p.Spec)
	if err != nil {
		return nil, err
	}
	return a.watches.add(w), nil
}

func (a *api) read(ctx context.Context, p params) (any, error) {
	w := a.watches.get(p.Watch)
	if w == nil {
		return bridge.Batch{Entries: []bridge.Entry{}, Closed: true, Reason: "it was closed"}, nil
	}
	wait := time.Duration(p.WaitMS) * time.Millisecond
	return w.Read(ctx, bridge.ReadOptions{Cursor: p.Cursor, Limit: p.Limit, Levels: p.Levels, Filter: p.Filter, Wait: wait})
}

// readOnce reads what a console or the log has kept, and leaves no watch behind.
func (a *api) readOnce(ctx context.Context, p params) (any, error) {
	w, err := a.client().Watch(ctx, p.Spec)
	if err != nil {
		return nil, err
	}
	p.Watch = a.watches.add(w)
	defer a.watches.close(context.WithoutCancel(ctx), p.Watch) //nolint:errcheck // A reset tries again.
	return a.read(ctx, p)
}

func (a *api) closeWatch(ctx context.Context, p params) (any, error) {
	return nil, a.watches.close(ctx, p.Watch)
}
