package bridge

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

type (
	// WatchSpec says what to watch.
	WatchSpec = wire.WatchSpec
	// ReadOptions says what to read from a watch.
	ReadOptions = wire.ReadOptions
	// Batch is one read of a watch.
	Batch = wire.Batch
	// Entry is one thing that happened.
	Entry = wire.Entry
)

// Watch is a handle on a bounded buffer in the hub. It remembers how far it has
// read, and sets itself up again after a break. It is safe for concurrent use.
type Watch struct {
	client *Client
	spec   WatchSpec
	start  string
	// turn is held by the one read that may move cursor.
	turn   chan struct{}
	cursor string

	mu     sync.Mutex
	peer   *wire.Peer
	info   wire.WatchInfo
	closed bool
}

// Watch starts a watch, and returns once it listens. It ends with Close, with
// the client, or with the client's session.
func (c *Client) Watch(ctx context.Context, spec WatchSpec) (*Watch, error) {
	w := &Watch{client: c, spec: spec, turn: make(chan struct{}, 1)}
	_, _, err := w.open(ctx)
	if err != nil {
		return nil, err
	}
	w.start = w.info.Cursor
	w.cursor = w.info.Cursor
	return w, nil
}

// Start is the cursor of the watch's beginning.
func (w *Watch) Start() string { return w.start }

// open makes sure that the watch exists on the client's present connection.
func (w *Watch) open(ctx context.Context) (*wire.Peer, wire.WatchRef, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, wire.WatchRef{}, wire.ErrClosed
	}
	peer, err := w.client.connect(ctx)
	if err == nil && peer != w.peer {
		request := wire.WatchRequest{Target: w.client.target, WatchSpec: w.spec}
		if w.peer != nil {
			request.Resumes = &w.info
		}
		var info wire.WatchInfo
		info, err = exchange[wire.WatchRequest, wire.WatchInfo, wire.None](ctx, w.client, peer, wire.OpWatch, request, nil)
		if err == nil {
			w.peer = peer
			w.info = info
		}
	}
	return peer, wire.WatchRef{Target: w.client.target, Watch: w.info.ID}, err
}

// Read returns what has happened since the last read. With a cursor of its own
// it rereads what is retained, and the handle's cursor stays where it is. After
// an error nothing is lost, and Read may be called again.
func (w *Watch) Read(ctx context.Context, options ReadOptions) (Batch, error) {
	if options.Cursor != "" {
		return w.read(ctx, options)
	}
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return Batch{}, ctx.Err()
	}
	options.Cursor = w.cursor
	batch, err := w.read(ctx, options)
	if err == nil {
		w.cursor = batch.Cursor
	}
	return batch, err
}

// Rewind makes the next read begin after an entry's cursor, for a reader that could not use a whole batch.
func (w *Watch) Rewind(ctx context.Context, cursor string) error {
	select {
	case w.turn <- struct{}{}:
		w.cursor = cursor
		<-w.turn
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// maxBreaks is how many connections may break under one read.
const maxBreaks = 5

func (w *Watch) read(ctx context.Context, options ReadOptions) (batch Batch, err error) {
	for range maxBreaks {
		var peer *wire.Peer
		var ref wire.WatchRef
		peer, ref, err = w.open(ctx)
		if err == nil {
			batch, err = exchange[wire.ReadRequest, Batch, wire.None](ctx, w.client, peer, wire.OpReadWatch, wire.ReadRequest{WatchRef: ref, ReadOptions: options}, nil)
		}
		switch {
		case errors.Is(err, wire.ErrClosed):
			return Batch{Entries: []Entry{}, Cursor: options.Cursor, Closed: true, Reason: "it was closed"}, nil
		case err != nil && ctx.Err() != nil:
			return Batch{}, ctx.Err()
		case err == nil || peer == nil || !ended(peer):
			return batch, err
		}
	}
	return batch, err
}

func ended(peer *wire.Peer) bool {
	select {
	case <-peer.Done():
		return true
	default:
		return false
	}
}

// Follow yields each batch that has something to tell, until one is Closed or
// there is an error. It begins after options.Cursor, if there is one.
func (w *Watch) Follow(ctx context.Context, options ReadOptions) iter.Seq2[Batch, error] {
	options.Wait = time.Hour
	return func(yield func(Batch, error) bool) {
		for {
			batch, err := w.Read(ctx, options)
			if (err != nil || batch.HasNews()) && !yield(batch, err) || err != nil || batch.Closed {
				return
			}
			if options.Cursor != "" {
				options.Cursor = batch.Cursor
			}
		}
	}
}

// Close ends the watch, and takes its listeners out of the browser.
func (w *Watch) Close(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	_, err := exchange[wire.WatchRef, wire.None, wire.None](ctx, w.client, w.peer, wire.OpCloseWatch, wire.WatchRef{Target: w.client.target, Watch: w.info.ID}, nil)
	if code := model.CodeOf(err); code == model.NoBrowser || code == model.OutcomeUnknown {
		return nil // It has ended with its connection.
	}
	return err
}
