package hub

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// turn is one action's hold on the right to change tabs. Only the action's own
// goroutine uses it.
type turn struct {
	hub  *Hub
	kind intent.Kind
	held bool
	// on is the browser that the action is changing.
	on *browser
	// All below is guarded by the hub's mu.

	// closing holds the tabs that it closes there and undo can bring back.
	closing plan.Set
	// tabs and groups are those that its calls have named or made, and opening the
	// addresses of the tabs that it has asked for and not seen yet.
	tabs    plan.Set
	groups  map[model.GroupID]bool
	opening map[string]int
	// lends is the tab that the person has deliberately put into a group, or 0.
	lends model.TabID
}

// begin points the turn at a browser. The caller holds mu.
func (t *turn) begin(b *browser) {
	t.on, t.closing = b, nil
	t.tabs, t.groups, t.opening = plan.Set{}, map[model.GroupID]bool{}, map[string]int{}
}

// Sending notes what a step is about, so that its events can be told from the person's.
func (t *turn) Sending(s plan.Step) {
	t.on.View(func(m *model.Browser) {
		if s.Opens() {
			t.opening[model.PageKey(s.Page.URL)]++
		}
		tabs := s.Tabs
		if g := m.Groups[s.Group]; g != nil && s.Op == plan.MoveGroup {
			tabs = model.IDs(m.Members(g))
		}
		t.groups[s.Group] = true
		for _, id := range tabs {
			if tab := m.Tab(id); tab != nil {
				t.tabs[tab.ID], t.groups[tab.GroupID] = true, true
			}
		}
	})
}

// caused reports whether an event, which has not been applied yet, comes of the
// turn's calls. The caller holds mu.
func (t *turn) caused(e model.Event) bool {
	m, id := t.on.mirror, e.Tab()
	switch e.Name {
	case model.TabCreated:
		return t.created(e)
	case model.TabReplaced:
		var old model.TabID
		_ = e.Decode(&id, &old) // Apply deals with one that cannot be read.
		t.tabs[id] = t.tabs[old]
	case model.TabActivated, model.TabHighlighted, model.WindowCreated, model.WindowRemoved, model.WindowFocused:
		// These follow from many calls, and name nothing that the calls did.
		return t.tabs[id] || t.on.hub.holder == t
	case model.GroupCreated, model.GroupUpdated, model.GroupMoved, model.GroupRemoved:
		var g model.Group
		_ = e.Decode(&g)
		if e.Name == model.GroupCreated && slices.ContainsFunc(m.Members(&g), func(tab *model.Tab) bool { return t.tabs[tab.ID] }) {
			t.groups[g.ID] = true
		}
		return t.groups[g.ID]
	}
	return t.tabs[id]
}

// created reports whether a new tab is one that the turn asked for, and if so notes it.
func (t *turn) created(e model.Event) bool {
	var tab model.Tab
	if e.Decode(&tab) != nil {
		return false
	}
	key := model.PageKey(cmp.Or(tab.PendingURL, tab.URL))
	// A tab that is made asleep starts blank, and a duplicate may have no address yet.
	blank := key == "" || key == "about:blank"
	if t.opening[key] == 0 && (!blank || len(t.opening) == 0) {
		return false
	}
	if t.opening[key]--; t.opening[key] <= 0 {
		delete(t.opening, key)
	}
	t.tabs[tab.ID] = true
	return true
}

// Take waits for the turn, unless it is held already.
func (t *turn) Take(ctx context.Context) error {
	if !t.held {
		select {
		case t.hub.turn <- struct{}{}:
			t.held = true
			t.hub.locked(func() { t.hub.holder = t })
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Release lets others act.
func (t *turn) Release() {
	if t.held {
		t.held = false
		t.hub.locked(func() { t.hub.holder = nil })
		<-t.hub.turn
	}
}

// Idle says whether the browser's events are now other people's doing.
func (t *turn) Idle(idle bool) {
	t.hub.locked(func() {
		if idle {
			delete(t.on.acting, t)
		} else {
			t.on.acting[t] = true
		}
	})
}
