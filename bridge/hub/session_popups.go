package hub

import (
	"cmp"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// drive is one eval or cdp call of a session, and the popups that it has opened.
type drive struct {
	browser *browser
	session string
	tab     model.TabID
	popups  []model.TabID
}

// popupEvent says which page opened a tab, also when that tab is in a popup window.
const popupEvent = "webNavigation.onCreatedNavigationTarget"

// popped takes a popupEvent. The caller holds mu.
func (s *sessions) popped(b *browser, native wire.NativeEvent) {
	var popup struct{ SourceTabID, TabID model.TabID }
	if !b.live || (model.Event{Args: native.Args}).Decode(&popup) != nil {
		return
	}
	for _, g := range s.guides {
		// Chrome puts a popup in its opener's group, so a page could otherwise lend
		// its session a tab on any site that it likes.
		if a, m := g.noted(); m.Tab(popup.SourceTabID) != nil && m.Tab(popup.SourceTabID).GroupID == a.Group {
			g.ignored[popup.TabID] = true
		}
	}
	for d := range s.drives {
		if d.browser == b && (d.tab == popup.SourceTabID || slices.Contains(d.popups, popup.SourceTabID)) {
			d.popups = append(d.popups, popup.TabID)
			s.claim(b, popup.TabID, model.Claim{Session: d.session})
			s.changed(b)
		}
	}
}

// driving runs an eval or cdp call. If that is a session's, the popups that the
// tab opens meanwhile are the session's own.
func driving[Reply any](s *sessions, r request, target wire.Target, tab model.TabID, run func() (Reply, error)) (reply Reply, err error) {
	if target.Session == "" {
		return run()
	}
	d := &drive{session: target.Session}
	d.browser, d.tab, err = s.hub.findTab(r, target.Browser, tab)
	if err = cmp.Or(own.CheckName(d.session), err); err != nil {
		return reply, err
	}
	s.hub.locked(func() { s.drives[d] = true })
	reply, err = run()
	d.browser.catchUp(r)
	s.hub.locked(func() { delete(s.drives, d) })
	if len(d.popups) == 0 {
		return reply, err
	}
	if done, cancelled := s.hold(r, d.session); cancelled == nil {
		defer done()
		_ = s.gather(r, d.browser, d.session, d.popups) // They are the session's wherever they stand.
	}
	return reply, err
}
