package hub

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/ring"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// watching is the hub's watches and debugger attachments, guarded by mu.
type watching struct {
	watches     map[string]*watch // by id, until their client closes them or leaves
	attachments map[*browser]map[model.TabID]*attachment
	// sieve, if set, is asked with mu held about each new watch. What it returns,
	// unless nil, decides with mu held whether an entry is recorded, and may
	// change it. It sees the removal of a tab or window before the mirror does,
	// and all other events after.
	sieve func(*client, wire.WatchRequest) func(*browser, *wire.Entry) bool
}

// watch is one client's buffer of events, guarded by the hub's mu.
type watch struct {
	wire.WatchSpec
	wire.WatchInfo
	client  *client
	session string
	ring    *ring.Ring
	admits  func(*browser, *wire.Entry) bool
	taps    map[*browser]*tap
	// news is closed when there may be something to read; nil if nobody waits.
	news chan struct{}
}

func (h *Hub) installWatches() {
	h.watching.watches = map[string]*watch{}
	handle(h, wire.OpWatch, h.openWatch)
	handle(h, wire.OpReadWatch, h.readWatch)
	handle(h, wire.OpCloseWatch, func(r request, ref wire.WatchRef) (wire.None, error) {
		h.locked(func() {
			if w := h.watchOf(r, ref); w != nil {
				h.forgetWatch(w)
			}
		})
		return wire.None{}, nil
	})
	h.hooks.clientLeft = append(h.hooks.clientLeft, func(c *client) {
		for _, w := range h.watching.watches {
			if w.client == c {
				h.forgetWatch(w)
			}
		}
	})
	h.installTaps()
}

func (h *Hub) watchOf(r request, ref wire.WatchRef) *watch {
	if w := h.watching.watches[ref.Watch]; w != nil && w.client == r.client {
		return w
	}
	return nil
}

func (h *Hub) openWatch(r request, req wire.WatchRequest) (info wire.WatchInfo, err error) {
	if req.WatchSpec, err = h.completeSpec(req.WatchSpec); err != nil {
		return info, err
	}
	w := &watch{WatchSpec: req.WatchSpec, client: r.client, session: req.Session, ring: ring.New(req.Buffer), taps: map[*browser]*tap{}}
	w.ID, w.Cursor = w.ring.ID(), w.ring.Start()
	if err := h.aim(r, req, w); err != nil {
		return info, err
	}
	var starts []func(context.Context) error
	h.locked(func() {
		if err = h.roomFor(r.client); err != nil {
			return
		}
		if h.watching.sieve != nil {
			w.admits = h.watching.sieve(r.client, req)
		}
		h.watching.watches[w.ID] = w
		for _, b := range h.connected() {
			if w.wants(b) {
				starts = append(starts, w.tap(b))
			}
		}
	})
	for _, start := range starts {
		if err == nil {
			err = start(r)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if code := model.CodeOf(err); req.Resumes != nil && (code == model.NotReadable || code == model.TabNotFound || code == model.TabClosed) {
		w.end(err.Error())
	} else if err != nil {
		h.forgetWatch(w)
		return info, err
	}
	return w.WatchInfo, nil
}

// aim settles which browsers a new watch is for.
func (h *Hub) aim(r request, req wire.WatchRequest, w *watch) error {
	if req.Resumes != nil {
		w.Browser, w.Run = req.Resumes.Browser, req.Resumes.Run
		h.gather(r, true)
		return nil
	}
	if w.Tab != 0 {
		b, _, err := h.findTab(r, req.Browser, w.Tab)
		if err == nil {
			b.View(func(m *model.Browser) { w.Browser, w.Run = m.ID, m.Run })
		}
		return err
	}
	browsers, err := h.ready(r, req.Browser)
	if err == nil && req.Browser != "" {
		browsers[0].View(func(m *model.Browser) { w.Browser = m.ID })
	}
	return err
}

// roomFor says why a client can have no more watches. The caller holds mu.
func (h *Hub) roomFor(c *client) error {
	own := 0
	for _, w := range h.watching.watches {
		if w.client == c {
			own++
		}
	}
	switch {
	case own >= wire.MaxClientWatches:
		return model.Errorf(model.LimitExceeded, "this client has %d watches, which is the limit: close some", own)
	case len(h.watching.watches) >= wire.MaxWatches:
		return model.Errorf(model.LimitExceeded, "the hub has %d watches, which is the limit: close some", wire.MaxWatches)
	}
	return nil
}

func (h *Hub) readWatch(r request, req wire.ReadRequest) (batch wire.Batch, err error) {
	var w *watch
	h.locked(func() { w = h.watchOf(r, req.WatchRef) })
	if w == nil {
		return wire.Batch{Entries: []wire.Entry{}, Cursor: req.Cursor, Closed: true, Reason: "it was closed"}, nil
	}
	patience := time.NewTimer(req.Wait)
	defer patience.Stop()
	for {
		var news chan struct{}
		h.locked(func() {
			batch, err = w.ring.Read(req.ReadOptions)
			batch.Browsers = w.listening()
			if w.news == nil {
				w.news = make(chan struct{})
			}
			news = w.news
		})
		if err != nil || batch.Tells() {
			return batch, err
		}
		if req.Cursor = batch.Cursor; batch.HasMore {
			continue
		}
		select {
		case <-news:
		case <-patience.C:
			return batch, nil
		case <-r.Done():
			return batch, r.Err()
		}
	}
}

// record adds an entry, if the watch may see it. The caller holds mu.
func (w *watch) record(b *browser, e wire.Entry) {
	if e.Browser = b.mirror.Name; w.admits == nil || w.admits(b, &e) {
		w.ring.Add(e)
		w.wake()
	}
}

func (w *watch) reset(reason string) {
	w.ring.Reset(reason)
	w.wake()
}

func (w *watch) wake() {
	if w.news != nil {
		close(w.news)
		w.news = nil
	}
}

// end stops the watch listening. Its client can still read what it holds, and
// the reason. The caller holds mu.
func (w *watch) end(reason string) {
	w.ring.Close(reason)
	for b := range w.taps {
		w.untap(b)
	}
	w.wake()
}

func (h *Hub) forgetWatch(w *watch) {
	w.end("it was closed")
	delete(h.watching.watches, w.ID)
}

// endWatches ends the watches of a session. The caller holds mu.
func (h *Hub) endWatches(session, reason string) {
	for _, w := range h.watching.watches {
		if w.session == session {
			w.end(reason)
		}
	}
}
