// Package watch keeps clients' watches: bounded buffers of a browser's events, a
// tab's console or DevTools events, or the extension's log.
package watch

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Filter decides whether an entry goes into a watch, and may change it. It sees the
// removal of a tab or a window before the mirror does, and all other events after.
type Filter func(*browsers.Tx, *browsers.Conn, *wire.Entry) bool

// Service holds every watch.
type Service struct {
	registry *browsers.Registry
	pages    *page.Service
	config   *config.Source
	// watches are by id, and last until their client closes them or leaves.
	watches browsers.Guarded[map[string]*watch]
}

// New returns the service.
func New(registry *browsers.Registry, pages *page.Service, config *config.Source) *Service {
	return &Service{registry, pages, config, browsers.Guard(map[string]*watch{})}
}

// Open answers wire.OpWatch.
func (s *Service) Open(r rpc.Request, req wire.WatchRequest) (wire.WatchInfo, error) {
	return s.OpenFiltered(r, req, nil)
}

// OpenFiltered is Open for a client that may see only what passes a filter.
func (s *Service) OpenFiltered(r rpc.Request, req wire.WatchRequest, filter Filter) (info wire.WatchInfo, err error) {
	req.WatchSpec, err = s.completeSpec(req.WatchSpec)
	if err != nil {
		return info, err
	}
	w := newWatch(s, r.Client, req, filter)
	w.query, err = parseQuery(req.WatchSpec, filter)
	if err != nil {
		return info, err
	}
	w.Browser, w.Run, err = s.scope(r, req)
	if err != nil {
		return info, err
	}
	var subscribing []func(context.Context) error
	err = s.registry.Try(func(tx *browsers.Tx) error {
		if err := s.checkRoom(tx, r.Client); err != nil {
			return err
		}
		(*s.watches.In(tx))[w.ID] = w
		for _, c := range tx.Connected() {
			if w.wants(tx, c) {
				subscribing = append(subscribing, w.subscribe(tx, c))
			}
		}
		return nil
	})
	for _, wait := range subscribing {
		if err == nil {
			err = wait(r)
		}
	}
	code := model.CodeOf(err)
	tabGone := code == model.NotReadable || code == model.TabNotFound || code == model.TabClosed
	switch {
	case req.Resumes != nil && tabGone:
		s.registry.Do(func(tx *browsers.Tx) { w.end(tx, err.Error()) })
	case err != nil:
		s.registry.Do(func(tx *browsers.Tx) { s.remove(tx, w) })
		return info, err
	}
	return w.WatchInfo, nil
}

// scope returns the one browser that a new watch is for, or "" for all, and the run
// in which its tab's id has meaning.
func (s *Service) scope(r rpc.Request, req wire.WatchRequest) (browser, run string, err error) {
	if req.Resumes != nil {
		s.registry.AwaitAny(r)
		return req.Resumes.Browser, req.Resumes.Run, nil
	}
	if req.Tab != 0 {
		c, _, err := s.registry.FindTab(r, req.Browser, req.Tab)
		if err != nil {
			return "", "", err
		}
		return c.Browser.ID, c.Browser.Run, nil
	}
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil || req.Browser == "" {
		return "", "", err
	}
	return conns[0].Browser.ID, "", nil
}

// checkRoom says why a client can have no more watches.
func (s *Service) checkRoom(tx *browsers.Tx, client *rpc.Client) error {
	all, own := *s.watches.In(tx), 0
	for _, w := range all {
		if w.client == client {
			own++
		}
	}
	switch {
	case own >= wire.MaxClientWatches:
		return model.Errorf(model.LimitExceeded, "this client has %d watches, which is the limit: close some", own)
	case len(all) >= wire.MaxWatches:
		return model.Errorf(model.LimitExceeded, "the hub has %d watches, which is the limit: close some", wire.MaxWatches)
	}
	return nil
}

// find returns one of the client's own watches, or nil.
func (s *Service) find(tx *browsers.Tx, client *rpc.Client, ref wire.WatchRef) *watch {
	if w := (*s.watches.In(tx))[ref.Watch]; w != nil && w.client == client {
		return w
	}
	return nil
}

// Read answers wire.OpReadWatch.
func (s *Service) Read(r rpc.Request, req wire.ReadRequest) (batch wire.Batch, err error) {
	var w *watch
	s.registry.Do(func(tx *browsers.Tx) { w = s.find(tx, r.Client, req.WatchRef) })
	if w == nil {
		return wire.Batch{Entries: []wire.Entry{}, Cursor: req.Cursor, Closed: true, Reason: closedReason}, nil
	}
	// When the wait runs out, the empty batch is the answer.
	timedOut := s.registry.AwaitUntil(r, time.Now().Add(req.Wait), func(tx *browsers.Tx) bool {
		for {
			batch, err = w.read(tx, req.ReadOptions)
			if err != nil || batch.HasNews() {
				return true
			}
			req.Cursor = batch.Cursor
			if !batch.HasMore {
				return false
			}
		}
	})
	if timedOut != nil {
		return batch, r.Err()
	}
	return batch, err
}

// Close answers wire.OpCloseWatch.
func (s *Service) Close(r rpc.Request, ref wire.WatchRef) (wire.None, error) {
	s.registry.Do(func(tx *browsers.Tx) {
		if w := s.find(tx, r.Client, ref); w != nil {
			s.remove(tx, w)
		}
	})
	return wire.None{}, nil
}

const closedReason = "it was closed"

func (s *Service) remove(tx *browsers.Tx, w *watch) {
	w.end(tx, closedReason)
	delete(*s.watches.In(tx), w.ID)
}

// CloseAll closes the watches of a client that has left.
func (s *Service) CloseAll(tx *browsers.Tx, client *rpc.Client) {
	for _, w := range *s.watches.In(tx) {
		if w.client == client {
			s.remove(tx, w)
		}
	}
}

// List describes the watches that have not ended.
func (s *Service) List(tx *browsers.Tx) []wire.OpenWatch {
	list := []wire.OpenWatch{}
	for _, w := range *s.watches.In(tx) {
		if state := w.state.In(tx); !state.buffer.Closed() {
			list = append(list, wire.OpenWatch{WatchSpec: w.WatchSpec, Session: state.session})
		}
	}
	return list
}

// EndWhere ends the sessions' watches that pass a test. Tab is 0 for a watch on no tab.
func (s *Service) EndWhere(tx *browsers.Tx, reason string, test func(session string, tab model.TabID) bool) {
	for _, w := range *s.watches.In(tx) {
		if session := w.state.In(tx).session; session != "" && test(session, w.Tab) {
			w.end(tx, reason)
		}
	}
}

// RenameSession lets a session's watches follow it to a new name.
func (s *Service) RenameSession(tx *browsers.Tx, old, name string) {
	for _, w := range *s.watches.In(tx) {
		if state := w.state.In(tx); state.session == old {
			state.session = name
		}
	}
}

// Replay offers a client's watches one of the mirror's events again, which their
// filter may pass by now.
func (s *Service) Replay(tx *browsers.Tx, client *rpc.Client, c *browsers.Conn, e wire.Entry) {
	for _, w := range *s.watches.In(tx) {
		if w.client == client {
			w.offer(tx, c, e)
		}
	}
}
