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
	Source wire.Source `json:"source,omitempty" jsonschema:"console or network; with --allow all, cdp or logs"`
	Events []string    `json:"events,omitempty" jsonschema:"such as tabs.onUpdated"`
	Args   []any       `json:"args,omitempty"`
	Tab    model.TabID `json:"tabId,omitempty"`
}

type watchRead struct {
	oneWatch
	Cursor string   `json:"cursor,omitempty"`
	Limit  int      `json:"limit,omitempty"`
	Levels []string `json:"levels,omitempty" jsonschema:"debug, info, warning, error"`
	Filter string   `json:"filter,omitempty"`
	WaitMS int      `json:"waitMs,omitempty"`
}

func (s *server) watchTools() {
	add(s, "watch", reads, "Record tab events, or a source of one tab.", s.watch)
	add(s, "read_watch", reads, "Read a watch's new entries.", s.readWatch)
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

type watched struct {
	bridge.Batch
	rest
}

// readWatch leaves the entries that the reply has no room for to the next read.
func (s *server) readWatch(ctx context.Context, in watchRead) (watched, error) {
	w, err := s.find(in.oneWatch, false)
	if err != nil {
		return watched{}, err
	}
	batch, err := w.Read(ctx, bridge.ReadOptions{
		Cursor: in.Cursor, Limit: cmp.Or(in.Limit, usualEntries), Levels: in.Levels, Filter: in.Filter,
		Wait: time.Duration(min(in.WaitMS, int(longestWait.Milliseconds()))) * time.Millisecond,
	})
	if err != nil {
		return watched{}, err
	}
	out := mostThatFit(ctx, len(batch.Entries), func(n int) watched {
		out := watched{Batch: batch}
		out.Entries = batch.Entries[:n]
		if n > 0 && n < len(batch.Entries) {
			out.Cursor = batch.Entries[n-1].Cursor
			out.HasMore = true
			out.Closed = false
			out.Omitted = "later entries: read again"
		}
		return out
	})
	if out.Omitted != "" && in.Cursor == "" {
		err = w.Rewind(ctx, out.Cursor)
	}
	return out, err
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
