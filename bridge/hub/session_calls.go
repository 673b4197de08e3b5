package hub

import (
	"context"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// creation is what matters here of the properties of tabs.create and windows.create.
type creation struct {
	URL   json.RawMessage `json:"url"`
	TabID model.TabID     `json:"tabId"`
	Index *int            `json:"index"`
}

// tabs counts the tabs that the call will open.
func (c creation) tabs() int {
	var urls []string
	if json.Unmarshal(c.URL, &urls) == nil && len(urls) > 0 {
		return len(urls)
	}
	if c.TabID != 0 && c.URL == nil {
		return 0
	}
	return 1
}

// call gives a session the tabs that its native calls open. They keep the
// settings that the call gave them.
func (s *sessions) call(r request, req wire.CallRequest, next func(wire.CallRequest) (json.RawMessage, error)) (json.RawMessage, error) {
	method := strings.TrimPrefix(req.Method, "chrome.")
	if method == "tabs.update" && len(req.Args) == 2 {
		s.mutedOnPurpose(model.Event{Args: req.Args})
	}
	if req.Session != "" && (strings.HasPrefix(method, "tab") || method == "sessions.restore") {
		defer s.calling(r, req.Browser)()
	}
	if req.Session == "" || !slices.Contains([]string{"tabs.create", "tabs.duplicate", "windows.create"}, method) {
		return next(req)
	}
	var asked creation
	if len(req.Args) > 0 {
		_ = json.Unmarshal(req.Args[0], &asked) // Chrome says what is wrong with them.
	}
	limit, err := s.limit()
	if err != nil {
		return nil, err
	}
	b, err := s.hub.one(r, req.Browser)
	if err != nil {
		return nil, err
	}
	done, err := s.hold(r, req.Session)
	if err != nil {
		return nil, err
	}
	defer done()
	if b.View(func(m *model.Browser) { err = own.Room(m, req.Session, asked.tabs(), limit) }); err != nil {
		return nil, err
	}
	result, err := next(req)
	var made struct {
		model.Tab
		Tabs []*model.Tab `json:"tabs"`
	}
	if err != nil || json.Unmarshal(result, &made) != nil {
		return result, err
	}
	tabs := []model.TabID{made.ID}
	if method == "windows.create" {
		// A tab that was moved into the new window is still whose it was.
		tabs = slices.DeleteFunc(model.IDs(made.Tabs), func(id model.TabID) bool { return id == asked.TabID })
	}
	b.catchUp(r)
	err = b.note(func(m *model.Browser) {
		for _, id := range tabs {
			s.claim(b, id, model.Claim{Session: req.Session})
		}
	})
	if method != "windows.create" && asked.Index == nil {
		_ = s.gather(r, b, req.Session, tabs) // The call has worked, and the tab is the session's wherever it stands.
	}
	return result, err
}

// calling keeps what a session's native call does from passing for the person's own
// act, until the function returned is called.
func (s *sessions) calling(r request, ref string) (done func()) {
	b, err := s.hub.one(r, ref)
	if err != nil {
		return func() {} // The call fails alike.
	}
	s.hub.locked(func() { b.sessionCalls++ })
	return func() {
		waiting := false
		if s.hub.locked(func() { waiting = len(s.guides) > 0 }); waiting {
			b.catchUp(r)
		}
		s.hub.locked(func() { b.sessionCalls-- })
	}
}

// catchUp waits for the events of the calls that have been answered.
func (b *browser) catchUp(ctx context.Context) {
	_, _ = b.call(context.WithoutCancel(ctx), "runtime.getPlatformInfo") // A browser that has gone sends none.
}

// mutedOnPurpose takes the arguments of tabs.update. Muting a muted tab fires no event.
func (s *sessions) mutedOnPurpose(update model.Event) {
	var id model.TabID
	var change struct{ Muted bool }
	if update.Decode(&id, &change) != nil || !change.Muted {
		return
	}
	s.hub.locked(func() {
		for _, b := range s.hub.connected() {
			if own.Unhush(b.mirror, id) {
				s.changed(b)
			}
		}
	})
}
