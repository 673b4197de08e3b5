// Package session keeps sessions: the named owners of tabs, their groups, and the
// guided adoptions and site prompts by which the person lends to them. What lasts is
// in each browser's notes, under the rules of model/own.
package session

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/debounce"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/drive"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/watch"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// Service does the work on sessions.
type Service struct {
	// OnClaim, if set, is told of each tab that a session has opened, once it holds it.
	// It must be set before the first request.
	OnClaim func(*browsers.Tx, *browsers.Conn, model.TabID)

	registry *browsers.Registry
	actions  *act.Service
	calls    *native.Service
	pages    *page.Service
	watches  *watch.Service
	driver   *drive.Service
	config   *config.Source
	cleanup  debounce.Debouncer
	// tabLimit is the latest answer of TabLimit, for use where the config cannot be read.
	tabLimit atomic.Int64
	// busy locks the sessions whose tabs are changing ahead of their notes. The tab
	// limit and the group must not be judged in between.
	busy  browsers.NameLocks
	state browsers.Guarded[state]
}

type state struct {
	// guides and prompts wait for the person. They are by id.
	guides  map[string]*guide
	prompts map[string]*prompt
	scripts map[*script]bool
	// working has the tabs that are kept running for their sessions, and newest what was in front of each of the latest tabs when it opened.
	working map[*page.Attachment]*work
	newest  []arrival
	// nativeCalls counts the calls on tabs that sessions are making in each browser.
	nativeCalls map[*browsers.Browser]int
	// leaving holds the lent tabs that the person has taken out of their group, until they are at rest.
	leaving map[lentTab]bool
	// organizing counts the agents that are arranging the person's tabs.
	organizing int
}

// Start returns the service, which works until the hub stops.
func Start(
	registry *browsers.Registry, actions *act.Service, calls *native.Service,
	pages *page.Service, watches *watch.Service, driver *drive.Service, config *config.Source,
) *Service {
	s := &Service{registry: registry, actions: actions, calls: calls, pages: pages, watches: watches, driver: driver, config: config}
	_, _ = s.TabLimit() // A mistake is reported to whoever opens a tab.
	s.cleanup = debounce.New()
	s.state = browsers.Guard(state{
		guides:      map[string]*guide{},
		prompts:     map[string]*prompt{},
		scripts:     map[*script]bool{},
		working:     map[*page.Attachment]*work{},
		leaving:     map[lentTab]bool{},
		nativeCalls: map[*browsers.Browser]int{},
	})
	registry.Go(func() { s.cleanup.Run(registry.Context(), adoption.Dwell, s.cleanUp) })
	return s
}

// lock waits until nothing else is changing a session, and keeps it so until unlock.
func (s *Service) lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := own.CheckName(name); err != nil {
		return nil, err
	}
	release, err := s.busy.Lock(ctx, s.registry, name)
	return func() {
		release()
		s.cleanup.Trigger()
	}, err
}

// TabLimit is the most tabs that a session may hold.
func (s *Service) TabLimit() (int, error) {
	config, err := s.config.Get()
	s.tabLimit.Store(int64(config.SessionTabs))
	return config.SessionTabs, err
}

// arrange changes one browser's tabs for a session, outside the history. Edit is given
// a draft that changes nothing yet.
func (s *Service) arrange(
	ctx context.Context, b *browsers.Browser, edit func(*browsers.Tx, *model.Browser, *act.Part) error,
) (intent.Outcome, error) {
	a := &act.Action{Kind: act.SessionKind, Unrecorded: true}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*act.Part, error) {
		if conns[0].Browser != b {
			return nil, model.Errorf(model.NoBrowser, "the browser has restarted, and its sessions have ended")
		}
		p := act.Unchanged(tx, conns[0])
		return []*act.Part{p}, edit(tx, b.Mirror(tx), p)
	}
	return s.actions.Perform(rpc.Internal(ctx), b.ID, a)
}

// claim gives a session a tab that it has opened.
func (s *Service) claim(tx *browsers.Tx, b *browsers.Browser, id model.TabID, claim model.Claim) {
	if own.Take(b.Mirror(tx), id, claim) && s.OnClaim != nil {
		s.OnClaim(tx, b.Conn(tx), id)
	}
}

// Opening reports whether a session may be opening a tab that it does not hold yet.
func (s *Service) Opening(tx *browsers.Tx) bool {
	return s.busy.Any(tx) || len(s.state.In(tx).scripts) > 0
}

// List answers wire.OpSessions.
func (s *Service) List(r rpc.Request, target wire.Target) ([]own.Summary, error) {
	conns, err := s.registry.Find(r, target.Browser)
	list := []own.Summary{}
	for _, c := range conns {
		c.View(func(m *model.Browser) { list = append(list, own.Summaries(m)...) })
	}
	return list, err
}

// withSession returns those of conns whose browsers have a session.
func withSession(tx *browsers.Tx, conns []*browsers.Conn, name string) ([]*browsers.Conn, error) {
	lacks := func(c *browsers.Conn) bool { return c.Mirror(tx).Notes.Sessions[name] == nil }
	if found := slices.DeleteFunc(slices.Clone(conns), lacks); len(found) > 0 {
		return found, nil
	}
	for _, c := range conns {
		if err := c.Browser.NotesErr; err != nil {
			return nil, model.Errorf(model.Failed, "which tabs %q holds cannot be read, so nothing was changed: %v", name, err)
		}
	}
	return nil, own.NoSession(name)
}
