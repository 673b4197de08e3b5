// Package requests is what waits for the person: guided adoptions, whoever began
// them, and agents' wishes for a site. They show in a banner, which never takes
// the keys. One that came unasked heeds no key until typing has paused, and then
// gives nothing away without a question.
package requests

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// pause is how long a request must have been in view, with no key pressed,
// before a key is taken to be meant for it.
const pause = 800 * time.Millisecond

// Requests is what waits now.
type Requests struct {
	desk *state.Desk
	// adoption is the one that keys go to, in browser, and prompt the oldest.
	adoption *model.Adoption
	browser  *model.Browser
	prompt   *model.SitePrompt
	// more counts those that wait behind them.
	more                     int
	adoptionSeen, promptSeen notice
	// mine is the guided adoption that this UI began, while that lasts.
	mine *guiding
}

type guiding struct {
	session string
	cancel  context.CancelFunc
}

// notice is whether the person has had time to see a request.
type notice struct {
	id    string
	since time.Time
	armed bool
}

// New returns the requests, which keep themselves up to date.
func New(d *state.Desk) *Requests {
	r := &Requests{desk: d}
	d.OnUpdate = append(d.OnUpdate, r.track)
	d.Interrupt = func() keymap.Action {
		if r.Waiting() {
			return "cancel_adoption"
		}
		return ""
	}
	return r
}

func (r *Requests) isMine(a *model.Adoption) bool {
	return r.mine != nil && a.Session == r.mine.session
}

func (r *Requests) track() {
	r.adoption, r.prompt, r.more = nil, nil, 0
	for _, b := range r.desk.Mirror.State.Browsers {
		if r.desk.Mirror.Err != nil {
			break // They ended with the hub.
		}
		for i := range b.Notes.Adoptions {
			if a := &b.Notes.Adoptions[i]; r.adoption == nil || r.isMine(a) {
				r.adoption, r.browser = a, b
			}
		}
		if r.prompt == nil && len(b.Notes.Prompts) > 0 {
			r.prompt = &b.Notes.Prompts[0]
		}
		r.more += len(b.Notes.Adoptions) + len(b.Notes.Prompts)
	}
	if r.adoption != nil {
		r.more--
		r.arm(&r.adoptionSeen, r.adoption.ID)
		r.adoptionSeen.armed = r.adoptionSeen.armed || r.isMine(r.adoption)
	}
	if r.prompt != nil {
		r.more--
		r.arm(&r.promptSeen, r.prompt.ID)
	}
}

func (r *Requests) arm(n *notice, id string) {
	if n.id != id {
		*n = notice{id: id, since: time.Now()}
	}
	if r.desk.Mode().Keys()&keymap.Panes == 0 {
		n.since = time.Now() // Something may be covering it.
		return
	}
	left := pause - min(time.Since(n.since), time.Since(r.desk.LastKey))
	if n.armed = n.armed || left <= 0; !n.armed {
		r.desk.After("notice", left, func() {})
	}
}

// Waiting reports whether there is a guided adoption that keys apply to.
func (r *Requests) Waiting() bool { return r.mine != nil || r.adoption != nil && r.adoptionSeen.armed }
