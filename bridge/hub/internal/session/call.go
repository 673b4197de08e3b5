package session

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Call answers wire.OpCall. A session gets the tabs that its calls open.
func (s *Service) Call(r rpc.Request, req wire.CallRequest) (json.RawMessage, error) {
	method := strings.TrimPrefix(req.Method, "chrome.")
	if method == "tabs.update" {
		s.noteMute(req.Args)
	}
	changesTabs := strings.HasPrefix(method, "tab") || method == "windows.create" || method == "sessions.restore"
	if req.Session == "" || !changesTabs {
		return s.calls.Call(r, req)
	}
	c, err := s.registry.FindOne(r, req.Browser)
	if err != nil {
		return nil, err
	}
	defer s.countCall(r, c)()
	if method == "tabs.create" || method == "tabs.duplicate" || method == "windows.create" {
		return s.callToOpen(r, c, req, method == "windows.create")
	}
	return s.calls.Call(r, req)
}

// countCall keeps what a session's call does from passing for the person's own act,
// until the function returned is called.
func (s *Service) countCall(ctx context.Context, c *browsers.Conn) (done func()) {
	s.registry.Do(func(tx *browsers.Tx) { s.state.In(tx).nativeCalls[c.Browser]++ })
	return func() {
		adopting := false
		s.registry.Do(func(tx *browsers.Tx) { adopting = len(s.state.In(tx).guides) > 0 })
		if adopting {
			c.CatchUp(ctx)
		}
		s.registry.Do(func(tx *browsers.Tx) {
			calls := s.state.In(tx).nativeCalls
			calls[c.Browser]--
			if calls[c.Browser] == 0 {
				delete(calls, c.Browser)
			}
		})
	}
}

// createProperties is what matters here of the argument of tabs.create and windows.create.
type createProperties struct {
	URL   json.RawMessage `json:"url"`
	TabID model.TabID     `json:"tabId"`
	Index *int            `json:"index"`
}

// tabs counts the tabs that the call will open.
func (p createProperties) tabs() int {
	var urls []string
	if json.Unmarshal(p.URL, &urls) == nil && len(urls) > 0 {
		return len(urls)
	}
	if p.TabID != 0 && p.URL == nil {
		return 0
	}
	return 1
}

// callToOpen makes a call that opens a tab or a window, and claims the new tabs. They
// keep the settings that the call gave them.
func (s *Service) callToOpen(r rpc.Request, c *browsers.Conn, req wire.CallRequest, window bool) (json.RawMessage, error) {
	var asked createProperties
	if len(req.Args) > 0 {
		_ = json.Unmarshal(req.Args[0], &asked) // Chrome says what is wrong with it.
	}
	limit, err := s.TabLimit()
	if err != nil {
		return nil, err
	}
	unlock, err := s.lock(r, req.Session)
	if err != nil {
		return nil, err
	}
	defer unlock()
	c.View(func(m *model.Browser) { err = own.Room(m, req.Session, asked.tabs(), limit) })
	if err != nil {
		return nil, err
	}
	result, err := s.calls.Call(r, req)
	var made struct {
		ID   model.TabID
		Tabs []*model.Tab
	}
	if err != nil || json.Unmarshal(result, &made) != nil {
		return result, err
	}
	tabs := []model.TabID{made.ID}
	if window {
		// A tab that was moved into the new window is still whose it was.
		tabs = slices.DeleteFunc(model.IDs(made.Tabs), func(id model.TabID) bool { return id == asked.TabID })
	}
	c.CatchUp(r)
	err = c.Browser.EditNotes(func(tx *browsers.Tx, _ *model.Browser) {
		for _, id := range tabs {
			s.claim(tx, c.Browser, id, model.Claim{Session: req.Session})
		}
	})
	if !window && asked.Index == nil {
		// The call has worked, and the tab is the session's wherever it stands.
		_ = s.addToGroup(r, c.Browser, req.Session, tabs)
	}
	return result, err
}

// noteMute takes the arguments of tabs.update, since muting a muted tab fires no event.
func (s *Service) noteMute(args []json.RawMessage) {
	var id model.TabID
	var change struct{ Muted bool }
	if (model.Event{Args: args}).Decode(&id, &change) != nil || !change.Muted {
		return
	}
	s.registry.Do(func(tx *browsers.Tx) {
		for _, c := range tx.Connected() {
			if own.ClearAutoMuted(c.Mirror(tx), id) {
				c.Browser.NotesChanged(tx)
			}
		}
	})
}
