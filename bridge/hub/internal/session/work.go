package session

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// workTime is how long a tab is kept running after its session last used it.
const workTime = time.Minute

// work keeps the debugger on one of a session's tabs, and with it the page running as if in front.
type work struct {
	browser *browsers.Browser
	tab     model.TabID
	timer   *time.Timer
}

// KeepRunning has a tab draw and run its timers in the background for a while, if the session holds it.
func (s *Service) KeepRunning(ctx context.Context, c *browsers.Conn, name string, id model.TabID) {
	var a *page.Attachment
	s.registry.Do(func(tx *browsers.Tx) {
		m, working := c.Mirror(tx), s.state.In(tx).working
		if !own.Holds(m, name, id) {
			return
		}
		if claim := m.Notes.Claims[id]; !claim.Driven {
			claim.Driven = true
			m.Notes.Claim(id, claim)
			c.Browser.NotesChanged(tx)
		}
		// Whatever needs the debugger says why it cannot be had.
		if a, _ = s.pages.Attach(tx, c, id); a == nil {
			return
		}
		s.stopWork(tx, a)
		w := &work{browser: c.Browser, tab: id}
		w.timer = time.AfterFunc(workTime, func() {
			s.registry.Do(func(tx *browsers.Tx) {
				if working[a] == w {
					s.stopWork(tx, a)
				}
			})
		})
		working[a] = w
	})
	if a != nil {
		_ = a.Foreground(ctx) // The same goes for this.
	}
}

func (s *Service) stopWork(tx *browsers.Tx, a *page.Attachment) {
	if w := s.state.In(tx).working[a]; w != nil {
		w.timer.Stop()
		delete(s.state.In(tx).working, a)
		a.Release(tx)
	}
}

// endWork lets go of the tabs that no session holds any more.
func (s *Service) endWork(tx *browsers.Tx, b *browsers.Browser) {
	for a, w := range s.state.In(tx).working {
		if _, held := b.Mirror(tx).Notes.Claims[w.tab]; w.browser == b && !held {
			s.stopWork(tx, a)
		}
	}
}

// LetLeave has those of sessions' own tabs that pass a test close without their pages asking
// the person, until end is called. One that they have typed into still asks.
func (s *Service) LetLeave(
	ctx context.Context, b *browsers.Browser, test func(*browsers.Tx, model.TabID, model.Claim) bool,
) (end func()) {
	var c *browsers.Conn
	var tabs []model.TabID
	s.registry.Do(func(tx *browsers.Tx) {
		c = b.Conn(tx)
		for id, claim := range b.Mirror(tx).Notes.Claims {
			if t := b.Mirror(tx).Tab(id); c != nil && t != nil && claim.Driven && !claim.Adopted && !t.Edited && test(tx, id, claim) {
				tabs = append(tabs, id)
			}
		}
	})
	return s.pages.LetLeave(ctx, c, tabs)
}

// StartWork waits until the document of a session's new tab is whole, and keeps it running.
func (s *Service) StartWork(ctx context.Context, target wire.Target, id model.TabID, timeout time.Duration) error {
	c, id, err := s.registry.FindTab(ctx, target.Browser, id)
	if err != nil {
		return nil // It has closed itself, which the session's list of tabs shows.
	}
	if err := s.driver.AwaitParsed(ctx, c, id, timeout); err != nil {
		return err
	}
	s.KeepRunning(ctx, c, target.Session, id)
	return nil
}
