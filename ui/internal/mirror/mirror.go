// Package mirror keeps the UI's copy of the browsers in step with the hub.
package mirror

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/model"
)

const (
	retryDelay = 500 * time.Millisecond
	// minInterval is the least time between reads, so that a flood arrives in batches.
	minInterval = 4 * time.Millisecond
)

// Batch is one update from the hub, with what it means for the screen.
type Batch struct {
	bridge.Update
	Err error
	// ChangesRows says that it adds, removes, moves or regroups rows.
	ChangesRows bool
	// External lists what was changed from outside tabtiller.
	External []Change
}

// Change names a tab or a group that changed.
type Change struct {
	Browser string
	Tab     model.TabID
	Group   model.GroupID
	// Updated is the group after an update, which may have changed nothing.
	Updated *model.Group
}

// Mirror is the UI's copy of the browsers.
type Mirror struct {
	State model.State
	// Only, if set, is the id or name of the one browser to keep.
	Only string
	// Seq is how far the state has got; see bridge.Client.Seen.
	Seq int64
	// Answered says that the hub has answered, or failed to, at least once.
	Answered bool
	// Err, while the hub cannot be reached, says why. The state is then stale.
	Err error
	// Observe, if set, is called with each event and its browser, before the event is applied.
	Observe func(model.Event, *model.Browser)

	outOfSync bool
	last      time.Time
}

// Next returns a function that waits for the next batch. Call it off the UI's goroutine.
func (m *Mirror) Next(ctx context.Context, client *bridge.Client) func() Batch {
	fresh := m.outOfSync || m.Err != nil
	pause := minInterval - time.Since(m.last)
	m.last = time.Now().Add(max(0, pause))
	if m.Err != nil {
		pause = retryDelay
	}
	return func() Batch {
		time.Sleep(pause)
		return Read(client.Next(ctx, fresh))
	}
}

// Read works out what an update means for the screen.
func Read(update bridge.Update, err error) Batch {
	batch := Batch{Update: update, Err: err, ChangesRows: update.State != nil}
	for _, e := range update.Events {
		change := Change{Browser: e.Browser}
		switch e.Name {
		case model.TabUpdated:
			var what model.Change
			_ = e.Decode(&change.Tab, &what) // Apply reports an event that cannot be read.
			if what.GroupID != nil || what.Pinned != nil {
				batch.ChangesRows = true
			} else if what.Title == nil && what.URL == nil && what.Audible == nil && what.MutedInfo == nil {
				continue
			}
		case model.TabCreated, model.TabMoved, model.TabAttached:
			change.Tab = e.Tab()
			batch.ChangesRows = true
		case model.GroupCreated, model.GroupUpdated, model.GroupMoved:
			var g model.Group
			_ = e.Decode(&g)
			change.Group = g.ID
			batch.ChangesRows = true
			if e.Name == model.GroupUpdated {
				change.Updated = &g
			}
		case model.TabDetached, model.TabRemoved, model.TabReplaced,
			model.GroupRemoved, model.WindowCreated, model.WindowRemoved:
			batch.ChangesRows = true
			continue
		default:
			continue
		}
		if e.By == "" {
			batch.External = append(batch.External, change)
		}
	}
	return batch
}

// Apply applies a batch. If that contradicts the state, Next asks for a snapshot.
func (m *Mirror) Apply(batch Batch) {
	m.Answered = true
	m.Err = batch.Err
	if m.Err != nil {
		return
	}
	m.Seq = batch.Seq
	if batch.State != nil {
		m.State = *batch.State
		m.outOfSync = false
		m.State.Browsers = slices.DeleteFunc(m.State.Browsers, func(b *model.Browser) bool {
			return m.Only != "" && b.ID != m.Only && !strings.EqualFold(b.Name, m.Only)
		})
	}
	for _, e := range batch.Events {
		if b := m.State.Browser(e.Browser); b != nil && m.Observe != nil {
			m.Observe(e, b)
		}
		if m.State.Apply(e) != nil {
			m.outOfSync = true
		}
	}
}

// Settled reports whether no browser is in the middle of a change, such as a move between
// windows.
func (m *Mirror) Settled() bool {
	for _, b := range m.State.Browsers {
		if !b.Settled() {
			return false
		}
	}
	return !m.outOfSync
}
