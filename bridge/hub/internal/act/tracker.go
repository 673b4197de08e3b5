package act

import (
	"cmp"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// tracker follows what one part of an action has sent, so that its events can be
// told from the person's. With the action's write lock, it is the job's runner.Turn.
type tracker struct {
	*writeLock
	conn *browsers.Conn
	kind intent.Kind
	who  string
	// target is the one tab that the person has told the action to move, or 0.
	target model.TabID
	sent   browsers.Guarded[sent]
}

// sent is what a part's calls have named or made.
type sent struct {
	tabs   plan.Set
	groups map[model.GroupID]bool
	// opening counts, by page, the tabs that were asked for and have not appeared yet.
	opening map[string]int
}

func newTracker(lock *writeLock, a *Action, p *Part) *tracker {
	t := &tracker{writeLock: lock, conn: p.Conn, kind: a.Kind, who: a.who, target: a.target}
	t.sent = browsers.Guard(sent{plan.Set{}, map[model.GroupID]bool{}, map[string]int{}})
	return t
}

// Idle says whether the browser's events are now all other people's doing.
func (t *tracker) Idle(idle bool) {
	s := t.service
	s.registry.Do(func(tx *browsers.Tx) {
		if idle {
			delete(s.state.In(tx).tracked, t)
		} else {
			s.state.In(tx).tracked[t] = true
		}
	})
}

// Sending notes what a step is about.
func (t *tracker) Sending(step plan.Step) {
	t.service.registry.Do(func(tx *browsers.Tx) {
		m, sent := t.conn.Mirror(tx), t.sent.In(tx)
		if step.Opens() {
			sent.opening[model.PageKey(step.Page.URL)]++
		}
		tabs := m.Lookup(step.Tabs)
		if g := m.Groups[step.Group]; g != nil && step.Op == plan.MoveGroup {
			tabs = m.Members(g)
		}
		sent.groups[step.Group] = true
		for _, tab := range tabs {
			sent.tabs[tab.ID] = true
			sent.groups[tab.GroupID] = true
		}
	})
}

// caused reports whether an event, which has not been applied yet, comes of the part's calls.
func (t *tracker) caused(tx *browsers.Tx, e *browsers.Event) bool {
	sent := t.sent.In(tx)
	switch e.Name {
	case model.TabCreated:
		return sent.claim(e.NewTab)
	case model.TabReplaced:
		sent.tabs[e.TabID] = sent.tabs[e.OldID]
	case model.TabActivated, model.TabHighlighted, model.WindowCreated, model.WindowRemoved, model.WindowFocused:
		// These follow from many calls, and name nothing that the calls did.
		return sent.tabs[e.TabID] || t.service.state.In(tx).writer == t.writeLock
	case model.GroupCreated:
		members := t.conn.Mirror(tx).Members(&e.Group)
		if slices.ContainsFunc(members, func(tab *model.Tab) bool { return sent.tabs[tab.ID] }) {
			sent.groups[e.Group.ID] = true
		}
		return sent.groups[e.Group.ID]
	case model.GroupUpdated, model.GroupMoved, model.GroupRemoved:
		return sent.groups[e.Group.ID]
	}
	return sent.tabs[e.TabID]
}

// claim reports whether a new tab is one that was asked for, and if so notes it.
func (s *sent) claim(tab *model.Tab) bool {
	page := model.PageKey(cmp.Or(tab.PendingURL, tab.URL))
	// A tab that is made asleep starts blank, and a duplicate may have no address yet.
	blank := page == "" || page == "about:blank"
	if s.opening[page] == 0 && (!blank || len(s.opening) == 0) {
		return false
	}
	s.opening[page]--
	if s.opening[page] <= 0 {
		delete(s.opening, page)
	}
	s.tabs[tab.ID] = true
	return true
}
