package agent

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/session"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// MCP clients give up on a call after a minute, so a call waits no longer than this for the person.
const (
	tabWait = 50 * time.Second
	// siteWait leaves time for the page to load afterwards.
	siteWait = 25 * time.Second
)

// question is something that the person is asked. It outlasts the calls that wait for it.
type question struct {
	// about is the site, or the reason for a tab.
	about string
	// done is closed once tab and err are set.
	done chan struct{}
	tab  model.TabID
	err  error
}

// ask starts a question, which stays open until it is answered or the agent leaves.
func (a *Agent) ask(about string, put func(context.Context) (model.TabID, error)) *question {
	q := &question{about: about, done: make(chan struct{})}
	a.asking.Go(func() {
		defer close(q.done)
		q.tab, q.err = put(a.life)
	})
	return q
}

// open reports whether there is a question, and it has no answer yet.
func (q *question) open() bool {
	if q == nil {
		return false
	}
	select {
	case <-q.done:
		return false
	default:
		return true
	}
}

// await returns nil once the question has ended. Wanted words what was asked for.
func (q *question) await(ctx context.Context, until time.Time, wanted string) error {
	select {
	case <-q.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(until)):
		return model.Errorf(model.StillWaiting,
			"still waiting for the person to %s; the question stays open in their browser: make the same call again", wanted)
	}
}

// asker says who asks the person.
func (a *Agent) asker(name string) string {
	if a.client == "" {
		return "the agent “" + name + "”"
	}
	return "the agent “" + name + "” in " + a.client
}

// requestTab asks the person to lend a tab, or goes on waiting for the one that was asked for.
func (a *Agent) requestTab(ctx context.Context, b *browsers.Browser, target wire.Target, reason string) (model.TabID, error) {
	reason, err := session.CleanReason(reason)
	if err != nil {
		return 0, err
	}
	var q *question
	a.service.registry.Do(func(tx *browsers.Tx) {
		state := a.state.In(tx)
		if !state.awaitsTab(b.Mirror(tx), reason) {
			state.forTab = a.ask(reason, func(ctx context.Context) (model.TabID, error) {
				// How the adoption stands names the person's tabs, so the agent is not told.
				asked := wire.GuideRequest{Target: target, Reason: reason}
				return a.service.sessions.AskForTab(ctx, asked, a.asker(target.Session), func(model.Adoption) {})
			})
		}
		q = state.forTab
	})
	if err := q.await(ctx, time.Now().Add(tabWait), "lend a tab"); err != nil {
		return 0, err
	}
	a.service.registry.Do(func(tx *browsers.Tx) {
		if state := a.state.In(tx); state.forTab == q {
			state.forTab = nil
		}
	})
	if model.CodeOf(q.err) == model.Cancelled {
		return 0, errNotLent
	}
	return q.tab, q.err
}

var errNotLent = model.Errorf(model.Cancelled, "the person refused to lend a tab, or the session was finished")

// awaitsTab reports whether a request for a tab repeats the last one, which is open or was
// answered between two calls.
func (state *agentState) awaitsTab(m *model.Browser, reason string) bool {
	switch q := state.forTab; {
	case q == nil:
		return false
	case q.open():
		return true
	case q.err != nil:
		return q.about == reason
	default:
		return own.Holds(m, state.session, q.tab) && (q.about == reason || !state.known[q.tab])
	}
}
