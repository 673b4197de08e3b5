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
	retry = 500 * time.Millisecond
	// breath is the least time between updates, so a flood arrives in batches.
	breath = 4 * time.Millisecond
)

// News is one answer from the hub.
type News struct {
	bridge.Update
	Err error
	// Reshapes says that it adds, removes, moves or regroups rows.
	Reshapes bool
	// Outside lists what was changed from outside tabtiller.
	Outside []Change
}

// Change names a tab or a group that changed.
type Change struct {
	Browser string
	Tab     model.TabID
	Group   model.GroupID
	// Updated is the group after an update, which may have changed nothing.
	Updated *model.Group
}

// Mirror is the browsers as last heard of.
type Mirror struct {
	State model.State
	// Only, if set, is the id or name of the one browser to keep.
	Only string
	// Seq is how far the state has got; see bridge.Client.Seen.
	Seq int64
	// Heard says that the hub has answered, or failed to, at least once.
	Heard bool
	// Err, while the hub cannot be reached, says why. The state is then stale.
	Err error
	// Observe, if set, sees each event beside its browser as that was just before.
	Observe func(model.Event, *model.Browser)

	wrong bool
	last  time.Time
}

// Next returns the wait for the next news, to be run off the UI's goroutine.
func (m *Mirror) Next(ctx context.Context, client *bridge.Client) func() News {
	fresh, pause := m.wrong || m.Err != nil, breath-time.Since(m.last)
	if m.last = time.Now().Add(max(0, pause)); m.Err != nil {
		pause = retry
	}
	return func() News {
		time.Sleep(pause)
		return Read(client.Next(ctx, fresh))
	}
}

// Read works out what an update means for the screen.
func Read(update bridge.Update, err error) News {
	news := News{Update: update, Err: err, Reshapes: update.State != nil}
	for _, e := range update.Events {
		change := Change{Browser: e.Browser}
		switch e.Name {
		case model.TabUpdated:
			var what model.Change
			_ = e.Decode(&change.Tab, &what) // Apply reports an event that cannot be read.
			if what.GroupID != nil || what.Pinned != nil {
				news.Reshapes = true
			} else if what.Title == nil && what.URL == nil && what.Audible == nil && what.MutedInfo == nil {
				continue
			}
		case model.TabCreated, model.TabMoved, model.TabAttached:
			change.Tab, news.Reshapes = e.Tab(), true
		case model.GroupCreated, model.GroupUpdated, model.GroupMoved:
			var g model.Group
			_ = e.Decode(&g)
			if change.Group, news.Reshapes = g.ID, true; e.Name == model.GroupUpdated {
				change.Updated = &g
			}
		case model.TabDetached, model.TabRemoved, model.TabReplaced, model.GroupRemoved, model.WindowCreated, model.WindowRemoved:
			news.Reshapes = true
			continue
		default:
			continue
		}
		if e.By == "" {
			news.Outside = append(news.Outside, change)
		}
	}
	return news
}

// Apply takes in news. If it contradicts the state, the next is a snapshot.
func (m *Mirror) Apply(news News) {
	if m.Heard, m.Err = true, news.Err; m.Err != nil {
		return
	}
	if m.Seq = news.Seq; news.State != nil {
		m.State, m.wrong = *news.State, false
		m.State.Browsers = slices.DeleteFunc(m.State.Browsers, func(b *model.Browser) bool {
			return m.Only != "" && b.ID != m.Only && !strings.EqualFold(b.Name, m.Only)
		})
	}
	for _, e := range news.Events {
		if b := m.State.Browser(e.Browser); b != nil && m.Observe != nil {
			m.Observe(e, b)
		}
		if m.State.Apply(e) != nil {
			m.wrong = true
		}
	}
}

// Settled reports whether every browser is in a state fit to draw.
func (m *Mirror) Settled() bool {
	for _, b := range m.State.Browsers {
		if !b.Settled() {
			return false
		}
	}
	return !m.wrong
}
