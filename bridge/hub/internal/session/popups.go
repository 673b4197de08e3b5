package session

import (
	"context"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// popupEvent says which page opened a tab, also when that tab is in a popup window.
const popupEvent = "webNavigation.onCreatedNavigationTarget"

// arrival is a new tab, and what the person was looking at as it opened.
type arrival struct {
	tab model.TabID
	// covered is the tab that its window showed, and front the window that had the focus; either may be 0.
	covered model.TabID
	front   model.WindowID
}

// noteArrival keeps what a popup may have to give back.
func (s *Service) noteArrival(tx *browsers.Tx, c *browsers.Conn, e *browsers.Event) {
	const kept = 64
	m, state := c.Mirror(tx), s.state.In(tx)
	if e.Name != model.TabCreated || len(m.Notes.Sessions) == 0 {
		return
	}
	a := arrival{tab: e.TabID}
	for _, w := range m.Windows {
		if w.Focused && len(w.Tabs) > 0 {
			a.front = w.ID
		}
		if at := slices.IndexFunc(w.Tabs, func(t *model.Tab) bool { return t.Active }); at >= 0 && w.ID == e.NewTab.WindowID {
			a.covered = w.Tabs[at].ID
		}
	}
	state.newest = append(state.newest[max(0, len(state.newest)-kept):], a)
}

// popupOpened takes a popupEvent. A popup is a session's own if one of its scripts or its own tabs opened it.
func (s *Service) popupOpened(tx *browsers.Tx, c *browsers.Conn, e wire.NativeEvent) {
	var popup struct{ SourceTabID, TabID model.TabID }
	if !c.Live(tx) || (model.Event{Args: e.Args}).Decode(&popup) != nil {
		return
	}
	m := c.Mirror(tx)
	if source := m.Tab(popup.SourceTabID); source != nil {
		// Chrome puts a popup in its opener's group, so a page could otherwise lend its
		// session a tab on any site that it likes.
		s.ignoreInGroup(tx, c.Browser, source.GroupID, popup.TabID)
	}
	claimed := false
	for sc := range s.state.In(tx).scripts {
		opened := sc.popups.In(tx)
		if sc.conn != c || !slices.Contains(slices.Concat([]model.TabID{sc.tab}, opened.kept, opened.excess), popup.SourceTabID) {
			continue
		}
		if sc.session == "" {
			opened.kept = append(opened.kept, popup.TabID)
			continue
		}
		claimed = true
		if err := s.claimPopup(tx, c, sc.session, popup.SourceTabID, popup.TabID); err != nil {
			opened.excess, opened.refusal = append(opened.excess, popup.TabID), err
			continue
		}
		opened.kept = append(opened.kept, popup.TabID)
		if own.Holds(m, sc.session, popup.TabID) {
			own.MakeCurrent(m, sc.session, popup.TabID)
		}
	}
	if claim, held := m.Notes.Claims[popup.SourceTabID]; held && !claim.Adopted && !claimed {
		if s.claimPopup(tx, c, claim.Session, popup.SourceTabID, popup.TabID) == nil {
			s.registry.Go(func() { s.gather(s.registry.Context(), c.Browser, claim.Session, []model.TabID{popup.TabID}) })
		}
	}
}

// claimPopup gives a session a popup, or closes that if the session is full.
func (s *Service) claimPopup(tx *browsers.Tx, c *browsers.Conn, name string, source, popup model.TabID) error {
	m, newest := c.Mirror(tx), s.state.In(tx).newest
	_, owned := m.Notes.Claims[popup]
	if err := own.Room(m, name, 1, int(s.tabLimit.Load())); err != nil && !owned {
		c.Send("tabs.remove", popup).Abandon()
		return err
	}
	s.claim(tx, c.Browser, popup, model.Claim{Session: name})
	c.Browser.NotesChanged(tx)

	// The person keeps the focus, unless they were looking at the page that opened it.
	at, from := slices.IndexFunc(newest, func(a arrival) bool { return a.tab == popup }), m.Tab(source)
	if at < 0 || from == nil {
		return nil
	}
	before := newest[at]
	if from.WindowID == before.front && (before.covered == source || before.covered == 0 && from.Active) {
		return nil
	}
	if before.covered != 0 && before.covered != source {
		c.Send("tabs.update", before.covered, map[string]bool{"active": true}).Abandon()
	}
	if t := m.Tab(popup); before.front != 0 && t != nil && t.WindowID != before.front {
		c.Send("windows.update", before.front, map[string]bool{"focused": true}).Abandon()
	}
	return nil
}

// gather puts a session's popups into its group.
func (s *Service) gather(ctx context.Context, b *browsers.Browser, name string, tabs []model.TabID) {
	unlock, err := s.lock(ctx, name)
	if err != nil {
		return
	}
	defer unlock()
	s.registry.Do(func(tx *browsers.Tx) {
		tabs = slices.DeleteFunc(slices.Clone(tabs), func(id model.TabID) bool { return !own.Holds(b.Mirror(tx), name, id) })
	})
	if len(tabs) > 0 {
		_ = s.addToGroup(ctx, b, name, tabs) // They are the session's wherever they stand.
	}
}
