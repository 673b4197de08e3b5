package hub

import (
	"cmp"
	"context"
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
	limit   int
	popups  []model.TabID
	// excess are the popups that were closed for passing the limit, and refusal says so.
	excess  []model.TabID
	refusal error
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
		if d.browser != b || d.tab != popup.SourceTabID && !slices.Contains(slices.Concat(d.popups, d.excess), popup.SourceTabID) {
			continue
		}
		_, owned := b.mirror.Notes.Claims[popup.TabID]
		if err := own.Room(b.mirror, d.session, 1, d.limit); err != nil && !owned {
			d.excess, d.refusal = append(d.excess, popup.TabID), err
			b.Send("tabs.remove", popup.TabID).Abandon()
			continue
		}
		d.popups = append(d.popups, popup.TabID)
		s.claim(b, popup.TabID, model.Claim{Session: d.session})
		s.changed(b)
	}
}

// driving runs an eval or cdp call. If that is a session's, the popups that the
// tab opens meanwhile are the session's own, as far as its limit goes.
func driving[Reply any](s *sessions, r request, target wire.Target, tab model.TabID, run func() (Reply, error)) (reply Reply, err error) {
	if target.Session == "" {
		return run()
	}
	d := &drive{session: target.Session}
	if d.limit, err = s.limit(); err != nil {
		return reply, err
	}
	d.browser, d.tab, err = s.hub.findTab(r, target.Browser, tab)
	if err = cmp.Or(own.CheckName(d.session), err); err != nil {
		return reply, err
	}
	s.hub.locked(func() { s.drives[d] = true })
	reply, err = run()
	d.browser.catchUp(r)
	s.hub.locked(func() { delete(s.drives, d) })
	if len(d.excess) > 0 {
		brief, stop := context.WithTimeout(r, pageTime)
		defer stop()
		_ = d.browser.Await(brief, func(m *model.Browser) bool { // One may be asking the person whether to close.
			return !slices.ContainsFunc(d.excess, func(id model.TabID) bool { return m.Tab(id) != nil })
		})
		err = model.Errorf(model.TabLimitExceeded, "the call ran, but had %s closed: %v", model.Count(len(d.excess), "popup"), d.refusal)
	}
	if len(d.popups) == 0 {
		return reply, err
	}
	if done, cancelled := s.hold(r, d.session); cancelled == nil {
		defer done()
		_ = s.gather(r, d.browser, d.session, d.popups) // They are the session's wherever they stand.
	}
	return reply, err
}
