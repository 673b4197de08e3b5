// Package project suggests groups by topic, switches between projects, and looks after the
// stashes: it tells clients which are put away, and brings back those that are due.
package project

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

const (
	// pollTime is how often the layouts and the clock are looked at. Layouts are saved without
	// the hub, even by other machines, and a timer would not count the time that this one slept.
	pollTime = 3 * time.Second
	// changeDelay makes one look of a burst of changes.
	changeDelay = 100 * time.Millisecond
	// retryTime is how long a stash that could not be brought back is left alone.
	retryTime = time.Minute
)

// Service is the projects.
type Service struct {
	registry *browsers.Registry
	actions  *act.Service
	texts    *pagetext.Service
	library  library.Library
	due      debounce.Debouncer

	// mu guards the fields below. It is taken before the hub's lock.
	mu    sync.Mutex
	cache library.Cache
	// tried says when each stash, by name, was last brought back.
	tried map[string]time.Time
	// left has the stashes, by name, that were opened and of which nothing is open any more.
	left map[string]bool
	// any says that there are stashes, so that tabs' changes matter.
	any atomic.Bool
}

// Start returns the service, which works until the hub stops.
func Start(registry *browsers.Registry, paths settings.Paths, actions *act.Service, texts *pagetext.Service) *Service {
	s := &Service{
		registry: registry, actions: actions, texts: texts, library: library.New(paths),
		due: debounce.New(), tried: map[string]time.Time{}, left: map[string]bool{},
	}
	s.cache.OnlyStashes = true
	registry.Go(func() {
		for s.due.Wait(registry.Context().Done(), pollTime, changeDelay) {
			for _, l := range s.look() {
				s.bringBack(l)
			}
		}
	})
	return s
}

// Observer notices the changes after which a stash may be open, or no longer.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{
		Greeted: func(*browsers.Conn) {
			s.look()
			s.due.Trigger()
		},
		After: func(_ *browsers.Tx, _ *browsers.Conn, e *browsers.Event) {
			if s.any.Load() && (e.Name == model.TabRemoved || e.Change.URL != nil || e.Name == model.GroupUpdated) {
				s.due.Trigger()
			}
		},
	}
}

// Stashes answers wire.OpStashes.
func (s *Service) Stashes(rpc.Request, wire.None) (stashes []model.Stash, err error) {
	s.look()
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range tx.Connected() {
			stashes = append(stashes, c.Mirror(tx).Notes.Stashes...)
		}
	})
	return stashes, nil
}

// look tells each browser's clients of its stashes, and returns those that are due.
func (s *Service) look() (due []layout.Layout) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stashes, _ := s.cache.Read(s.library)
	s.any.Store(len(stashes) > 0)
	s.registry.Do(func(tx *browsers.Tx) {
		conns := tx.Connected()
		if len(conns) == 0 {
			return
		}
		shown := map[*browsers.Conn][]model.Stash{}
		open := sync.OnceValue(func() openThings { return openIn(tx, conns) })
		for _, stash := range stashes {
			home := slices.IndexFunc(conns, func(c *browsers.Conn) bool { return c.Browser.ID == stash.Stash.Browser })
			until := stash.Stash.Until
			if home >= 0 && !stash.Opened && until != nil && time.Now().After(*until) && time.Since(s.tried[stash.Name]) > retryTime {
				due = append(due, stash.Layout)
			}
			s.left[stash.Name] = s.left[stash.Name] && stash.Opened
			if c := conns[max(0, home)]; !stash.Opened || !s.stillOpen(open(), stash) {
				shown[c] = append(shown[c], summarize(stash))
			}
		}
		for _, c := range conns {
			if notes := &c.Mirror(tx).Notes; !slices.Equal(notes.Stashes, shown[c]) {
				notes.Stashes = shown[c]
				c.Browser.PublishNotes(tx)
			}
		}
	})
	return due
}

func summarize(stash library.Saved) model.Stash {
	summary := model.Stash{Name: stash.Name, Tabs: stash.TabCount()}
	if len(stash.Windows) == 1 && stash.Windows[0].SoleGroup() != nil {
		summary.Color = stash.Windows[0].SoleGroup().Color
	}
	if until := stash.Stash.Until; until != nil && !stash.Opened {
		summary.Until = until.UnixMilli()
	}
	return summary
}

// openThings is the browsers, the keys of their pages, and the folded names of their projects.
type openThings struct {
	browsers     []*model.Browser
	pages, names map[string]bool
}

func openIn(tx *browsers.Tx, conns []*browsers.Conn) openThings {
	open := openThings{pages: map[string]bool{}, names: map[string]bool{}}
	for _, c := range conns {
		open.browsers = append(open.browsers, c.Mirror(tx))
		for t := range c.Mirror(tx).Tabs() {
			open.pages[t.Text().Key()] = true
		}
		for _, p := range intent.Projects(c.Mirror(tx)) {
			open.names[model.Fold(p.Name)] = true
		}
	}
	return open
}

// inPlace counts the tabs of a stash that are open as they were stashed.
func (open openThings) inPlace(stash layout.Layout) (most int) {
	isOpen := func(t layout.Tab) bool { return open.pages[model.KeyOf(t.URL)] }
	if !slices.ContainsFunc(stash.Windows, func(w layout.Window) bool { return slices.ContainsFunc(w.Tabs, isOpen) }) {
		return 0
	}
	for _, b := range open.browsers {
		most = max(most, len(slices.DeleteFunc(stash.Compare(b).Tabs, func(s layout.Standing) bool { return s != layout.Open })))
	}
	return most
}

// stillOpen reports whether anything is left of a stash that was opened. Its name is enough,
// unless all of it has been closed in between.
func (s *Service) stillOpen(open openThings, stash library.Saved) bool {
	named := open.names[model.Fold(stash.Name)]
	s.left[stash.Name] = (!named || s.left[stash.Name]) && open.inPlace(stash.Layout) == 0
	return !s.left[stash.Name]
}

// Undone follows an undo or a redo, which may have opened a stash or put one away again.
func (s *Service) Undone() {
	if !s.any.Load() {
		return
	}
	defer s.look()
	s.mu.Lock()
	defer s.mu.Unlock()
	stashes, _ := s.cache.Read(s.library)
	inPlace := make([]int, len(stashes))
	s.registry.Do(func(tx *browsers.Tx) {
		open := openIn(tx, tx.Connected())
		for i, stash := range stashes {
			inPlace[i] = open.inPlace(stash.Layout)
		}
	})
	for i, stash := range stashes {
		var err error
		if until := stash.Stash.Until; !stash.Opened && inPlace[i] == stash.TabCount() {
			err = s.library.MarkOpened(stash.Layout)
		} else if stash.Opened && inPlace[i] == 0 && until != nil && time.Now().Before(*until) {
			err = s.library.MarkStashed(stash.Name)
		}
		if err != nil {
			s.registry.Log.Info("a stash's state was not saved", "code", model.CodeOf(err))
		}
	}
}

// bringBack opens a stash that is due, behind what the person is doing.
func (s *Service) bringBack(l layout.Layout) {
	l = l.Normalized()
	for _, w := range l.Windows {
		for i := range w.Tabs {
			w.Tabs[i].Active = w.Tabs[i].Active && !w.Part
		}
	}
	request := wire.RestoreRequest{Target: wire.Target{Browser: l.Stash.Browser}, Layout: l}
	if _, err := s.actions.Restore(rpc.Internal(s.registry.Context()), request); err != nil {
		s.registry.Log.Info("a stash did not come back whole", "code", model.CodeOf(err))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tried[l.Name] = time.Now()
	}
	s.due.Trigger()
}
