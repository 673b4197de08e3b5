// Package requests shows what waits for the person's answer: guided adoptions, and agents
// asking for a site. They appear in a banner, which never has the focus. A request from
// outside this UI accepts no key until typing has paused, and grants nothing without a
// confirmation.
package requests

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// readDelay is how long a request must have been in view, with no key pressed,
// before a key is taken to be meant for it.
const readDelay = 800 * time.Millisecond

// Requests is the pending requests.
type Requests struct {
	app *state.App
	// adoption is the one that keys apply to, and browser is its browser. prompt is the oldest
	// site request.
	adoption *model.Adoption
	browser  *model.Browser
	prompt   *model.SitePrompt
	// more counts the requests that are not shown.
	more                     int
	adoptionSeen, promptSeen visibility
	// started is the guided adoption that this UI began, while that lasts.
	started *startedAdoption
}

type startedAdoption struct {
	session string
	cancel  context.CancelFunc
}

// visibility tracks whether a request has been on the screen long enough to accept keys.
type visibility struct {
	id          string
	since       time.Time
	acceptsKeys bool
}

// New returns the requests, which keep themselves up to date.
func New(app *state.App) *Requests {
	r := &Requests{app: app}
	app.OnUpdate = append(app.OnUpdate, r.track)
	app.Interrupt = func() keymap.Action {
		if r.Waiting() {
			return "cancel_adoption"
		}
		return ""
	}
	return r
}

func (r *Requests) startedHere(a *model.Adoption) bool {
	return r.started != nil && a.Session == r.started.session
}

func (r *Requests) track() {
	r.adoption = nil
	r.prompt = nil
	r.more = 0
	for _, b := range r.app.Mirror.State.Browsers {
		if r.app.Mirror.Err != nil {
			break // They ended with the hub.
		}
		for i := range b.Notes.Adoptions {
			if a := &b.Notes.Adoptions[i]; r.adoption == nil || r.startedHere(a) {
				r.adoption = a
				r.browser = b
			}
		}
		if r.prompt == nil && len(b.Notes.Prompts) > 0 {
			r.prompt = &b.Notes.Prompts[0]
		}
		r.more += len(b.Notes.Adoptions) + len(b.Notes.Prompts)
	}
	if r.adoption != nil {
		r.more--
		r.updateVisibility(&r.adoptionSeen, r.adoption.ID)
		r.adoptionSeen.acceptsKeys = r.adoptionSeen.acceptsKeys || r.startedHere(r.adoption)
	}
	if r.prompt != nil {
		r.more--
		r.updateVisibility(&r.promptSeen, r.prompt.ID)
	}
}

func (r *Requests) updateVisibility(n *visibility, id string) {
	if n.id != id {
		*n = visibility{id: id, since: time.Now()}
	}
	if r.app.Mode().Keys()&keymap.Panes == 0 {
		n.since = time.Now() // Something may be covering it.
		return
	}
	left := readDelay - min(time.Since(n.since), time.Since(r.app.LastKey))
	n.acceptsKeys = n.acceptsKeys || left <= 0
	if !n.acceptsKeys {
		r.app.After("requests", left, func() {})
	}
}

// Waiting reports whether there is a guided adoption that keys apply to.
func (r *Requests) Waiting() bool {
	return r.started != nil || r.adoption != nil && r.adoptionSeen.acceptsKeys
}
