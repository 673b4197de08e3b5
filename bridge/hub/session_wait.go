package hub

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// readingTime is the pause between readings while something is going on.
const readingTime = adoption.Dwell / 3

func (g *guide) stir() {
	select {
	case g.stirred <- struct{}{}:
	default:
	}
}

// observe takes an event about tabs or windows. The caller holds mu.
func (g *guide) observe(b *browser, e model.Event) {
	if b != g.browser.latest() {
		return
	}
	g.stir()
	var id model.TabID
	var change model.Change
	if e.Name != model.TabUpdated || e.Decode(&id, &change) != nil || change.GroupID == nil {
		return
	}
	if a, _ := g.noted(); *change.GroupID != a.Group {
		delete(g.ignored, id)
	} else if e.By == string(intent.Tidy) {
		// A rule that names the same group is not the person lending a tab.
		g.ignored[id] = true
	} else if id != b.mirror.Follow(g.picked) {
		g.picked = 0
	}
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
		verdict := machine.Read(reading)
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
			verdict = machine.Refused(untitled(err), time.Now())
		}
		moving := false
		s.hub.locked(func() {
			a, m := g.noted()
			places := own.Places(m, a.Group)
			if moving = reading.Dragging || !maps.Equal(places, resting); !moving {
				maps.Copy(g.homes, places)
			}
			resting = places
			if a.State != verdict.Text || a.Candidate != verdict.Candidate || a.Wakeable != verdict.Wakeable {
				a.State, a.Candidate, a.Wakeable = verdict.Text, verdict.Candidate, verdict.Wakeable
				g.browser.latest().publishNotes()
				report(*a)
			}
		})
		if err := g.pause(r, !moving && verdict.Candidate == 0); err != nil {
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

func (g *guide) pause(ctx context.Context, untilStirred bool) error {
	if untilStirred {
		select {
		case <-g.stirred:
		case <-ctx.Done():
		}
	}
	select {
	case <-time.After(readingTime):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// absenceTime is how long a browser may be away: Chrome's alarm wakes a stopped
// worker within half a minute.
const absenceTime = 45 * time.Second

// read takes one reading, outlasting a restart of the extension's worker.
func (s *sessions) read(r request, g *guide) (b *browser, reading adoption.Reading, err error) {
	for {
		brief, stop := context.WithTimeout(r, absenceTime)
		restarted := false
		err = s.hub.await(brief, func() bool {
			b = g.browser.latest()
			restarted = s.hub.browsers[b.mirror.ID] != b
			return b.live || restarted
		})
		stop()
		if err != nil || restarted {
			return nil, reading, model.Errorf(model.NoBrowser, "the browser has gone, so the adoption is cancelled")
		}
		b.settle(r)
		if reading.Dragging, err = runner.Dragging(r, b); err == nil {
			s.hub.locked(func() { g.look(&reading) })
			return b, reading, nil
		}
		if err := g.pause(r, false); err != nil {
			return nil, reading, err
		}
	}
}

// look fills in a reading from the mirror. The caller holds mu.
func (g *guide) look(reading *adoption.Reading) {
	a, m := g.noted()
	reading.At = time.Now()
	anchor := m.Tab(a.Anchor)
	if anchor == nil || pageID(anchor) != g.id {
		reading.Anchor = adoption.Closed
		return
	}
	if m.Groups[a.Group] == nil || anchor.GroupID != a.Group {
		reading.Anchor = adoption.Ungrouped
		return
	}
	if t := m.Tab(g.picked); t != nil {
		reading.Picked = new(*t)
	}
	ignored := plan.Set{}
	for id := range g.ignored {
		ignored[m.Follow(id)] = true
	}
	for _, t := range m.Members(m.Groups[a.Group]) {
		if pageID(t) == "" && !ignored[t.ID] && !own.Holds(m, a.Session, t.ID) {
			reading.Newcomers = append(reading.Newcomers, *t)
		}
	}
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
