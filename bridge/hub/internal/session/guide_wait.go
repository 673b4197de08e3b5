package session

import (
	"context"
	"maps"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// The pauses between readings. Each look for a drag makes Chrome fire an event, so
// there is none without cause.
const (
	// busyPause is for while something is going on, and is also the shortest.
	busyPause = adoption.Dwell / 3
	// retryPause follows a refusal that may end without an event.
	retryPause = 3 * time.Second
	idlePause  = time.Hour
)

// absenceTime is how long a browser may be away: Chrome's alarm wakes a stopped worker
// within half a minute.
const absenceTime = 45 * time.Second

// pause waits for the next reading: until something changes, or for about this long.
func (g *guide) pause(ctx context.Context, longest time.Duration) error {
	g.changed.Wait(ctx.Done(), longest, busyPause)
	return ctx.Err()
}

// awaitTab reads the group until a tab is adopted. With nothing going on it makes no calls.
func (s *Service) awaitTab(ctx context.Context, g *guide, limit int, report func(model.Adoption)) (model.TabID, error) {
	var machine adoption.Machine
	var lastPlaces map[model.TabID]model.Place
	for {
		c, reading, err := s.read(ctx, g)
		if err != nil {
			return 0, err
		}
		var lent model.TabID
		s.registry.Do(func(tx *browsers.Tx) { lent = g.browser.Mirror(tx).Follow(g.state.In(tx).lent) })
		if lent != 0 {
			return lent, nil
		}
		verdict, pause := machine.Read(reading), idlePause
		switch {
		case verdict.Phase == adoption.Cancelled:
			return 0, model.Errorf(model.Cancelled, "%s", verdict.Text)
		case verdict.Phase == adoption.Probing:
			err := s.adoptCandidate(ctx, g, c, verdict.Candidate, limit)
			if err == nil {
				return verdict.Candidate, nil
			}
			if ctx.Err() != nil {
				return 0, err
			}
			verdict = machine.Refused(model.Reason(err), time.Now())
			pause = pauseAfterRefusal(c, verdict.Candidate)
		case verdict.Candidate != 0:
			pause = busyPause
		}
		s.registry.Do(func(tx *browsers.Tx) {
			places := own.Places(g.browser.Mirror(tx), g.adoption(tx).Group)
			if reading.Dragging || !maps.Equal(places, lastPlaces) {
				pause = busyPause
			} else {
				maps.Copy(g.state.In(tx).homes, places)
			}
			lastPlaces = places
			g.show(tx, verdict, report)
		})
		if err := g.pause(ctx, pause); err != nil {
			return 0, err
		}
	}
}

// pauseAfterRefusal is long if the mirror shows why a tab cannot be read, since an
// event will then say when that ends.
func pauseAfterRefusal(c *browsers.Conn, id model.TabID) time.Duration {
	pause := retryPause
	c.View(func(m *model.Browser) {
		if t := m.Tab(id); t != nil && page.CheckReadable(c, t) != nil {
			pause = idlePause
		}
	})
	return pause
}

// show puts a verdict in the notes and reports it, if it is news.
func (g *guide) show(tx *browsers.Tx, verdict adoption.Verdict, report func(model.Adoption)) {
	a := g.adoption(tx)
	if a.State == verdict.Text && a.Candidate == verdict.Candidate && a.Wakeable == verdict.Wakeable {
		return
	}
	a.State = verdict.Text
	a.Candidate = verdict.Candidate
	a.Wakeable = verdict.Wakeable
	g.browser.PublishNotes(tx)
	report(*a)
}

// read takes one reading, outlasting a restart of the extension's worker.
func (s *Service) read(ctx context.Context, g *guide) (c *browsers.Conn, reading adoption.Reading, err error) {
	for {
		ended := false
		err = s.registry.AwaitUntil(ctx, time.Now().Add(absenceTime), func(tx *browsers.Tx) bool {
			c = g.browser.Conn(tx)
			ended = g.browser.Ended(tx)
			return ended || g.browser.Connected(tx)
		})
		if err != nil || ended {
			return nil, reading, model.Errorf(model.NoBrowser, "the browser has gone, so the adoption is cancelled")
		}
		c.Settle(ctx)
		dragging, err := runner.Dragging(ctx, c)
		if err == nil {
			s.registry.Do(func(tx *browsers.Tx) { reading = g.reading(tx) })
			reading.Dragging = dragging
			return c, reading, nil
		}
		if err := g.pause(ctx, busyPause); err != nil {
			return nil, reading, err
		}
	}
}

// reading returns what the mirror says of the guide's group.
func (g *guide) reading(tx *browsers.Tx) adoption.Reading {
	m := g.browser.Mirror(tx)
	a := g.adoption(tx)
	state := g.state.In(tx)
	reading := adoption.Reading{At: time.Now()}
	switch anchor := m.Tab(a.Anchor); {
	case anchor == nil || askPageID(anchor) != g.id:
		reading.Anchor = adoption.Closed
		return reading
	case m.Groups[a.Group] == nil || anchor.GroupID != a.Group:
		reading.Anchor = adoption.Ungrouped
		return reading
	}
	if t := m.Tab(state.picked); t != nil {
		reading.Picked = new(*t)
	}
	ignored := plan.Set{}
	for id := range state.ignored {
		ignored[m.Follow(id)] = true
	}
	for _, t := range m.Members(m.Groups[a.Group]) {
		if askPageID(t) == "" && !ignored[t.ID] && !own.Holds(m, a.Session, t.ID) {
			reading.Newcomers = append(reading.Newcomers, *t)
		}
	}
	return reading
}

// adoptCandidate lends a tab if it answers the probe.
func (s *Service) adoptCandidate(ctx context.Context, g *guide, c *browsers.Conn, id model.TabID, limit int) error {
	if err := page.Probe(ctx, c, id); err != nil {
		return err
	}
	var claim model.Claim
	err := s.registry.Try(func(tx *browsers.Tx) error {
		m := g.browser.Mirror(tx)
		claim.Session = g.adoption(tx).Session
		claim.ReturnPlace = g.returnPlace(tx, id)
		if claim.ReturnPlace == nil && m.Follow(g.state.In(tx).picked) != m.Follow(id) {
			return model.Errorf(model.Failed, "it has left the group")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.lend(ctx, g.browser, id, claim, limit)
}
