package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	// usualEntries keeps one read from filling a model's context.
	usualEntries = 100
	longestWait  = 50 * time.Second
)

type oneWatch struct {
	Watch string `json:"watchId"`
}

type watchSpec struct {
	Source wire.Source `json:"source,omitempty" jsonschema:"leave out for tab events; or console; or, if all is allowed, cdp or logs"`
	Events []string    `json:"events,omitempty" jsonschema:"such as tabs.onUpdated; by default all events of tabs"`
	Args   []any       `json:"args,omitempty" jsonschema:"Chrome's filter arguments for addListener, if all is allowed"`
	Tab    model.TabID `json:"tabId,omitempty" jsonschema:"the tab, for console and cdp"`
}

type watchRead struct {
	oneWatch
	Cursor string   `json:"cursor,omitempty" jsonschema:"read again from here; by default from the end of the last read"`
	Limit  int      `json:"limit,omitempty" jsonschema:"the most entries to return; 100 by default"`
	Levels []string `json:"levels,omitempty" jsonschema:"only these of debug, info, warning and error"`
	Filter string   `json:"filter,omitempty" jsonschema:"only entries that contain this text"`
	WaitMS int      `json:"waitMs,omitempty" jsonschema:"how long to wait if there is nothing yet; 50000 at most"`
}

func (s *server) watchTools() {
	add(s, "watch", reads, "Start recording the events of the session's tabs, or one tab's console.", s.watch)
	add(s, "read_watch", reads, "Read what a watch has recorded since the last read. dropped and reset tell of losses.",
		func(ctx context.Context, in watchRead) (bridge.Batch, error) {
			w, err := s.find(in.oneWatch, false)
			if err != nil {
				return bridge.Batch{}, err
			}
			wait := time.Duration(min(in.WaitMS, int(longestWait.Milliseconds()))) * time.Millisecond
			return w.Read(ctx, bridge.ReadOptions{Cursor: in.Cursor, Limit: cmp.Or(in.Limit, usualEntries), Levels: in.Levels, Filter: in.Filter, Wait: wait})
		})
	add(s, "close_watch", reads, "End a watch.", func(ctx context.Context, in oneWatch) (oneWatch, error) {
		w, err := s.find(in, true)
		if err != nil {
			return in, err
		}
		return in, w.Close(ctx)
	})
}

func (s *server) watch(ctx context.Context, in watchSpec) (oneWatch, error) {
	spec := bridge.WatchSpec{Source: in.Source, Events: in.Events, Tab: in.Tab}
	for _, arg := range in.Args {
		raw, err := json.Marshal(arg)
		if err != nil {
			return oneWatch{}, err
		}
		spec.Args = append(spec.Args, raw)
	}
	w, err := s.hub.Watch(ctx, spec)
	if err != nil {
		return oneWatch{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened++
	id := "w" + strconv.Itoa(s.opened)
	s.watches[id] = w
	return oneWatch{id}, nil
}

func (s *server) find(in oneWatch, forget bool) (*bridge.Watch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[in.Watch]
	if w == nil {
		return nil, model.Errorf(model.Usage, "there is no watch %.40q", in.Watch)
	}
	if forget {
		delete(s.watches, in.Watch)
	}
	return w, nil
}
