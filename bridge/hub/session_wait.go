package hub

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/own"
)

// The pauses between readings. Each look for a drag makes Chrome fire an event,
// so there is none without cause.
const (
	readingTime = adoption.Dwell / 3 // while something is going on
	reprobeTime = 3 * time.Second    // after a refusal that may lapse without an event
	idleLull    = time.Hour
)

func (g *guide) stir() {
	rouse(g.stirred)
}

// observe takes an event about tabs or windows. The caller holds mu.
func (g *guide) observe(b *browser, e model.Event) {
	if b != g.browser.latest() {
		return
	}
	var id model.TabID
	var change model.Change
	a, m := g.noted()
	if t := m.Tab(e.Tab()); e.Name == model.TabCreated && t != nil && t.GroupID == a.Group {
		// A link, a duplicate or a reopened tab that starts in the group was not put there.
		g.ignored[t.ID] = true
	}
	if e.Name != model.TabUpdated || e.Decode(&id, &change) != nil {
		g.stir()
		return
	}
	if t := m.Tab(id); change.GroupID != nil || change.Pinned != nil || t != nil && (t.GroupID == a.Group || t == m.Tab(g.picked)) {
		g.stir()
	}
	switch {
	case change.GroupID == nil:
	case *change.GroupID != a.Group:
		delete(g.ignored, id)
	case !b.deliberate(id):
		g.ignored[id] = true
	case id != m.Follow(g.picked):
		g.picked = 0
	}
}

// deliberate reports whether the event being applied, by which a tab joins a group,
// is the person's own act on that tab: by hand in the browser, or by a move that
// names it. The caller holds mu.
func (b *browser) deliberate(id model.TabID) bool {
	if b.cause != nil {
		return b.mirror.Follow(b.cause.lends) == id
	}
	return b.sessionCalls == 0
}

// await reads the group until a tab is adopted. With nothing going on it sleeps
// until an event stirs it, and makes no calls.
func (s *sessions) await(r request, g *guide, limit int, report func(model.Adoption)) (model.TabID, error) {
	var machine adoption.Machine
	var resting map[model.TabID]model.Place
	for {
		b, reading, err := s.read(r, g)
		if err != nil {
			return 0, err
		}
		verdict, lull := machine.Read(reading), idleLull
		if verdict.Candidate != 0 {
			lull = 0
		}
		if verdict.Phase == adoption.Cancelled {
			return 0, model.Errorf(model.Cancelled, "%s", verdict.Text)
		}
		if verdict.Phase == adoption.Probing {
			err := s.take(r, g, b, verdict.Candidate, limit)
			if err == nil {
				return verdict.Candidate, nil
			} else if r.Err() != nil {
				return 0, err
			}
			verdict, lull = machine.Refused(untitled(err), time.Now()), reprobeTime
			b.View(func(m *model.Browser) {
				if t := m.Tab(verdict.Candidate); t != nil && b.readable(t) != nil {
					lull = idleLull
				}
			})
		}
		s.hub.locked(func() {
			a, m := g.noted()
			places := own.Places(m, a.Group)
			if reading.Dragging || !maps.Equal(places, resting) {
				lull = 0
			} else {
				maps.Copy(g.homes, places)
			}
			resting = places
			if a.State != verdict.Text || a.Candidate != verdict.Candidate || a.Wakeable != verdict.Wakeable {
				a.State, a.Candidate, a.Wakeable = verdict.Text, verdict.Candidate, verdict.Wakeable
				g.browser.latest().publishNotes()
				report(*a)
			}
		})
		if err := g.pause(r, lull); err != nil {
			return 0, err
		}
	}
}

// untitled returns why a tab cannot be read without the tab's title, which may
// be its whole URL.
func untitled(err error) string {
	const cut = " cannot be read: "
	reason := err.Error()
	if i := strings.LastIndex(reason, cut); i >= 0 {
		return reason[i+len(cut):]
	}
	return reason
}

// pause waits for the next reading: until the guide is stirred, or for a lull at most.
func (g *guide) pause(ctx context.Context, lull time.Duration) error {
	select {
	case <-g.stirred:
	case <-time.After(lull):
	case <-ctx.Done():
	}
	select {
	case <-time.After(readingTime):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// take adopts the candidate if it answers the probe.
func (s *sessions) take(r request, g *guide, b *browser, id model.TabID, limit int) error {
	if _, err := b.inPage(r, id, "probe"); err != nil {
		return err
	}
	var claim model.Claim
	var err error
	s.hub.locked(func() {
		a, m := g.noted()
		claim.Session = a.Session
		if t := m.Tab(id); t != nil && t.GroupID == a.Group {
			claim.Trip = &model.Trip{From: g.home(m, t.ID), Window: t.WindowID, Group: t.GroupID}
		} else if m.Follow(g.picked) != m.Follow(id) {
			err = model.Errorf(model.Failed, "it has left the group")
		}
	})
	if err != nil {
		return err
	}
	return s.lend(r, b, id, claim, limit)
}
