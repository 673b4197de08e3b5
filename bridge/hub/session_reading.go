package hub

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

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
		if err := g.pause(r, 0); err != nil {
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
